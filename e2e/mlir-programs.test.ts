// Programs in MLIR's own dialects, as compiler courses write them. Each carries its output and its exit status.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { output, runAsync, testAll } from "./support/tools.ts";

const cwd = join(import.meta.dirname, "mlir-programs");

const WAYS = [[], ["--lower", "mlir-opt-19"], ...(testAll ? [["-O0"], ["--lower", "mlir-opt-21"]] : [])];

describe.for(readdirSync(cwd).filter((file) => file.endsWith(".mlir")))("%s", (file) => {
  const text = readFileSync(join(cwd, file), "utf8");
  const said = (key) => Array.from(text.matchAll(new RegExp(`^// ${key}: (.*)`, "gm")), ([, value]) => value);

  test.concurrent.for(WAYS.map((flags) => ({ flags })))("runs with $flags", async ({ flags }) => {
    const { status, stdout, stderr } = await runAsync("mgc", ["run", file, "--link", "squares.c", ...flags], { cwd });
    expect({ status, stderr, lines: stdout.replace(/0x[\da-f]+/, "ADDRESS").split(/ ?\n/) }).toEqual({
      status: Number(said("status")[0] ?? 0),
      stderr: "",
      lines: [...said("out"), ""],
    });
  });

  test("is left alone by stage 2 at every level, but for the name of main", () => {
    const stdin = text.replace("@main", "@start");
    const untouched = output("mg-opt", [], { stdin });
    for (const level of ["-O0", "-O1", "-O2"]) expect(output("mg-opt", [level], { stdin })).toBe(untouched);
  });
});
