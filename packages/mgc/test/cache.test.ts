import { appendFileSync, readdirSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { run, tempFolder } from "../../../e2e/support/tools.ts";
import { Cache } from "../src/cache.ts";
import { printing, workplace } from "./stand-ins.ts";

test("a build is reused until something that affects it changes", () => {
  const { mgc, calls, cwd, bin } = workplace();
  const builds = (args = [], env = {}) => mgc(["run", "p.mg", ...args], { env }).status === 0 && calls().length > 0;
  expect(builds(["--no-cache"])).toBe(true);
  expect(builds()).toBe(true);
  expect(builds(["--print", "json", "an-argument"])).toBe(false);
  expect(builds(["--no-cache"])).toBe(true);
  expect(builds(["-O0"])).toBe(true);
  expect(builds([], { MGC_CFLAGS: "-g" })).toBe(true);
  appendFileSync(join(bin, "lower"), "# a new version");
  expect(builds()).toBe(true);
  writeFileSync(join(cwd, "p.mg"), printing("howdy"));
  expect(mgc(["run", "p.mg"]).stdout).toBe("howdy\n");
  expect(["one", "two"].map((text) => mgc(["run", "-"], { stdin: printing(text) }).stdout)).toEqual(["one\n", "two\n"]);
});

test("a source that changes during its build is not cached", () => {
  const front = '#!/bin/sh\nif [ -f next.mg ]; then mv next.mg p.mg; fi; cat "$1"';
  const { mgc, cwd } = workplace({ "next.mg": printing("next") }, { front });
  expect(mgc(["run", "p.mg"]).stdout).toBe("next\n");
  writeFileSync(join(cwd, "p.mg"), printing("hello"));
  expect(mgc(["run", "p.mg"]).stdout).toBe("hello\n");
});

test("a build is reused until one of its imports changes, or theirs", () => {
  const cwd = tempFolder({ "p.mg": 'import "a.mg"\nprint k\n', "a.mg": "let k = 1\n", "b.mg": "let k = 2\n" });
  const after = (files = {}) => {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
    const { stdout, stderr } = run("mgc", ["run", "p.mg", "-O0", "-v"], { cwd });
    return `${stdout.trim()} ${stderr.includes("built before") ? "reused" : "built"}`;
  };
  expect([after(), after()]).toEqual(["1 built", "1 reused"]);
  expect([after({ "a.mg": 'import "b.mg"\n' }), after()]).toEqual(["2 built", "2 reused"]);
  expect(after({ "b.mg": "let k = 3\n" })).toBe("3 built");
  expect(after({ "a.mg": "let k = 1\n" })).toBe("1 reused");
});

const keyOf = (digit) => String(digit).repeat(32);

/** Adds an entry that was last used `digit` seconds into 1970. */
const add = (cache, digit, bytes) =>
  cache.withDraft(async (draft) => {
    writeFileSync(join(draft, "file"), "x".repeat(bytes));
    const entry = cache.adopt(keyOf(digit), draft);
    utimesSync(entry, digit, digit);
    return entry;
  });

test("the least recently used entries go first, by count and by size", async () => {
  const folder = tempFolder({ "not-ours/file": "", "mgc-abandoned/file": "", "mgc-in-use/file": "" });
  for (const name of ["not-ours", "mgc-abandoned"]) utimesSync(join(folder, name), 0, 0);
  const cache = new Cache(folder, { entries: 3, bytes: 100 });
  for (const digit of [1, 2, 3]) await add(cache, digit, 10);
  cache.find(keyOf(1));
  await add(cache, 4, 10);
  expect(readdirSync(folder)).toEqual([keyOf(1), keyOf(3), keyOf(4), "mgc-in-use", "not-ours"]);
  await add(cache, 5, 200);
  expect(readdirSync(folder)).toEqual([keyOf(5), "mgc-in-use", "not-ours"]);
});

test("a damaged entry is not found, and is replaced", async () => {
  const cache = new Cache(tempFolder(), { entries: 3, bytes: 100 });
  const entry = await add(cache, 1, 10);
  truncateSync(join(entry, "file"), 5);
  expect(cache.find(keyOf(1))).toBeUndefined();
  await add(cache, 1, 10);
  expect(cache.find(keyOf(1))).toBe(entry);
});
