import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { run, tempFolder } from "../../../e2e/support/tools.ts";

test("check warns each time, succeeds, and neither builds nor runs", () => {
  const cwd = tempFolder({ "p.mg": "let spare = 1\nprint [[1], [2]] - [1, 2]\n" });
  const outcome = run("mgc", ["check", "p.mg"], { cwd });
  expect(outcome).toEqual({
    status: 0,
    stdout: "",
    stderr: expect.stringMatching(/^p.mg:1:5: warning: .*'spare' is never used.*^p.mg:2:18: warning: .*stretch/ms),
  });
  expect(run("mgc", ["check", "p.mg"], { cwd })).toEqual(outcome);
  expect(readdirSync(cwd)).toEqual(["p.mg"]);
});

test("check fails on an error", () => {
  expect(run("mgc", ["check", "-"], { stdin: "print x" })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^<stdin>:1:7: error: /),
  });
});
