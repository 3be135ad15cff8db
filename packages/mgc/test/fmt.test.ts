import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { run, tempFolder } from "../../../e2e/support/tools.ts";

const [UNTIDY, TIDY, BROKEN] = ["print 1+2 # sum", "print 1 + 2  # sum\n", "print  (1"];

test("fmt rewrites what parses, through a link and with its permissions, and leaves the rest", () => {
  const cwd = tempFolder({ "a.mg": UNTIDY, "bad.mg": BROKEN });
  chmodSync(join(cwd, "a.mg"), 0o600);
  symlinkSync("a.mg", join(cwd, "link.mg"));
  const { status, stderr } = run("mgc", ["fmt", "bad.mg", "missing.mg", "link.mg"], { cwd });
  expect(status).toBe(1);
  expect(stderr).toMatch(/^bad.mg:1:8: error.*'bad.mg' is left as it was.*cannot read 'missing.mg'/s);
  expect(readdirSync(cwd).map((name) => readFileSync(join(cwd, name), "utf8"))).toEqual([TIDY, BROKEN, TIDY]);
  expect(statSync(join(cwd, "a.mg")).mode & 0o777).toBe(0o600);
});

test("fmt --check lists what would change, and changes nothing", () => {
  const cwd = tempFolder({ "a.mg": UNTIDY, "b.mg": TIDY });
  expect(run("mgc", ["fmt", "--check", "a.mg", "b.mg"], { cwd })).toEqual({ status: 1, stdout: "a.mg\n", stderr: "" });
  expect(run("mgc", ["fmt", "--check", "b.mg"], { cwd }).status).toBe(0);
  expect(readFileSync(join(cwd, "a.mg"), "utf8")).toBe(UNTIDY);
});

test("fmt - is a filter", () => {
  expect(run("mgc", ["fmt", "-"], { stdin: UNTIDY })).toEqual({ status: 0, stdout: TIDY, stderr: "" });
});
