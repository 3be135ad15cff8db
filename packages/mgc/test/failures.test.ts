import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { environment } from "../../../e2e/support/tools.ts";
import { workplace } from "./stand-ins.ts";

test.for([
  ["rnu p.mg", 2, "unknown command 'rnu'; did you mean 'run'?"],
  ["p.mg", 2, "did you mean 'mgc run p.mg'?"],
  ["-O2 run p.mg", 2, "expected a command before '-O2'"],
  ["run", 2, "expected a program"],
  ["build p.mg q.mg", 2, "unexpected argument 'q.mg'"],
  ["run p.mg --kep k", 2, "unknown option '--kep'; did you mean '--keep'?"],
  ["run p.mg -O4", 2, "unknown option '-O4'"],
  ["build p.mg --print json", 2, "unknown option '--print'"],
  ["run p.mg --print jsno", 2, "did you mean 'json'?"],
  ["run p.mg --cpu", 2, "--cpu needs a value"],
  ["mlir p.mg --stage 5", 2, "--stage takes one of 1, 2, 3, 4"],
  ["flags", 2, "one of --lower, --link, --shared-lib"],
  ["build p.mg -o ./p.mg", 2, "would replace the input"],
  ["run q.mg", 1, "cannot read 'q.mg': no such file or directory"],
  ["run .", 1, "it is a folder"],
  ["build p.mg -o no/p", 1, "cannot write 'no/p': no such file or directory"],
  ["mlir p.mg -o /dev/full", 1, "no space left on device"],
  ["lib p.mg -o p.mg/out", 1, "cannot write 'p.mg/out'"],
  ["run p.mg --clang no-such-clang", 1, "cannot find the program 'no-such-clang' for stage 5"],
  ["build p.mg --clang false", 1, "stage 5 (false), compiling the runtime, failed with exit status 1"],
  ["doctor --clang no-such-clang", 1, "stage 5 is missing"],
])("mgc %s", ([words, status, message]) => {
  const { mgc, files } = workplace();
  expect(mgc(words.split(" "))).toMatchObject({ status, stderr: expect.stringContaining(message) });
  expect(files()).toEqual(["p.mg"]);
});

test("a cache that cannot be written is named, with the way out", () => {
  const { status, stderr } = workplace().mgc(["run", "p.mg"], { env: { MGC_CACHE: "p.mg" } });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/cannot write in '.*p\.mg.*set MGC_CACHE/)]);
});

test("with no clang anywhere, the message says what to install", () => {
  const script = `mkdir -p packages/mgc && cp -r "$(dirname "$(realpath "$(command -v mgc)")")"/../{bin,dist} packages/mgc
    PATH= "$node" packages/mgc/bin/mgc.cjs build p.mg`;
  const { status, stderr } = workplace().shell(script, { env: { node: process.execPath } });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/needs clang 18 or later.*apt-get install clang-18/)]);
});

test.for([
  ["front", 1],
  ["lower", 3],
])("when %s fails, only it is heard, and the old output stays", ([name, number]) => {
  const fails = "#!/bin/sh\necho partial; echo its message >&2; exit 3";
  const { mgc, files, cwd } = workplace({ old: "old" }, { [name]: fails });
  const stderr = `its message\nmgc: stage ${number} (${name}) failed with exit status 3\n`;
  expect(mgc(["build", "p.mg", "-o", "old"])).toEqual({ status: 1, stdout: "", stderr });
  expect(mgc(["mlir", "p.mg", "--stage", "4"])).toEqual({ status: 1, stdout: "", stderr });
  expect([files(), readFileSync(join(cwd, "old"), "utf8")]).toEqual([["old", "p.mg"], "old"]);
});

test("a stage is not blamed for losing its reader", () => {
  const { mgc } = workplace({ "p.mg": "\n".repeat(10_000_000) });
  expect(mgc(["build", "p.mg", "--translate", "false"]).stderr).toBe(
    "mgc: stage 4 (false) failed with exit status 1\n",
  );
});

test("clang's own message is shown", () => {
  const { status, stderr } = workplace({ "p.mg": "nonsense" }).mgc(["run", "p.mg"]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/expected top-level entity.*mgc: stage 5 \(clang/s)]);
});

test("a stage that cannot start is named", () => {
  const { status, stderr } = workplace({}, { opt: "#!/no/such/shell\n" }).mgc(["run", "p.mg"]);
  expect([status, stderr]).toEqual([1, "mgc: stage 2 (opt) could not be started (ENOENT)\n"]);
});

test.for([
  ["SIGINT", "its process group"],
  ["SIGTERM", "it alone"],
])("%s to %s ends the stages and leaves no file", async ([signal, target]) => {
  const front = '#!/bin/sh\ntouch "$TMPDIR/half-done"; echo $$ >&2; exec sleep 100';
  const { cwd, env, bin, files } = workplace({}, { front });
  const MGC_CACHE = join(bin, "cache");
  const mgc = spawn("mgc", ["build", "p.mg"], { cwd, env: { ...environment, ...env, MGC_CACHE }, detached: true });
  const [stage] = await once(mgc.stderr, "data");
  process.kill(target === "it alone" ? mgc.pid : -mgc.pid, signal);
  expect(await once(mgc, "close")).toEqual([null, signal]);
  expect(() => process.kill(Number(stage), 0)).toThrow("ESRCH");
  expect([files(), readdirSync(join(MGC_CACHE, "builds"))]).toEqual([["p.mg"], []]);
});

test("the children of a stage that is killed finish before its folder is removed", () => {
  const front = '#!/bin/sh\nuntil [ -e "$TMPDIR/started" ]; do sleep 0.01; done; exit 1';
  const opt = `#!/bin/sh
    sh -c 'touch "$TMPDIR/started"; while kill -0 $1; do sleep 0.01; done; sleep 0.2; touch "$TMPDIR/late" && touch wrote' - $$ &
    wait`;
  const { mgc, files } = workplace({}, { front, opt });
  expect(mgc(["build", "p.mg"]).status).toBe(1);
  expect(files()).toEqual(["p.mg", "wrote"]);
});
