// The conformance cases as executables for a GPU, whose PTX the stand-in for the driver runs.
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { faults, readCase } from "../conformance/case.ts";
import { JSON_FORMAT } from "../support/printed.ts";
import { standIn } from "../support/stand-in.ts";
import { runAsync, tempFolder, testAll } from "../support/tools.ts";

const conformance = join(import.meta.dirname, "../conformance");
const SAMPLE_EVERY = 25;

const cases = ["core", "full"]
  .flatMap((suite) => readdirSync(join(conformance, suite)).map((file) => `${suite}/${file}`))
  .filter((name) => name.endsWith(".mg"))
  .map((name) => ({ name, expected: readCase(readFileSync(join(conformance, name), "utf8")) }));
const sample = cases.filter(({ expected }) => expected.status !== 1).filter((_, i) => i % SAMPLE_EVERY === 2);

test.concurrent.for((testAll ? cases : sample).map((each) => [each.name, each]))("%s", async ([name, { expected }]) => {
  const [cwd, program] = [join(conformance, dirname(name)), join(tempFolder(), "case")];
  const build = await runAsync("mgc", ["build", basename(name), "--device", "cuda", "-o", program], { cwd });
  // Without the pool, the stand-in sees each buffer's exact size and lifetime.
  for (const MG_POOL of ["0", "1"]) {
    const options = { cwd, env: standIn({ ...JSON_FORMAT, MG_POOL }) };
    const outcome = build.status === 0 ? await runAsync(program, expected.args, options) : build;
    expect(faults(expected, outcome), `with MG_POOL=${MG_POOL}:\n${outcome.stderr}`).toEqual([]);
    expect(outcome.stderr).not.toContain("stand-in:");
  }
});
