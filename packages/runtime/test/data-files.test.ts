import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { output, run, shell, tempFolder, testAll } from "../../../e2e/support/tools.ts";
import { BAD_ARGUMENTS, DATA_FILES } from "./data-files.ts";

const sources = ["../c", "../io"].flatMap((name) => {
  const folder = join(import.meta.dirname, name);
  return readdirSync(folder).flatMap((file) => (file.endsWith(".c") ? join(folder, file) : []));
});
const copier = join(tempFolder(), "copy");
const sanitized = [
  "-fsanitize=address,undefined",
  "-fno-sanitize-recover=all",
  "-I",
  join(import.meta.dirname, "../c"),
];
output("gcc", [...sanitized, join(import.meta.dirname, "copy.c"), ...sources, "-lm", "-o", copier]);

const SANITIZER_STATUS = 99;
const settings = (wanted = [-1, -1]) => ({
  WANTED: wanted.join(" "),
  MG_PRINT: "json",
  MG_POOL: "0",
  ASAN_OPTIONS: `exitcode=${SANITIZER_STATUS}`,
  UBSAN_OPTIONS: `exitcode=${SANITIZER_STATUS}`,
});
const copy = (cwd, args, wanted, stdin) => run(copier, args, { cwd, env: settings(wanted), stdin });

test.for(DATA_FILES)("$path: $name", ({ path, content, outcome, wanted }) => {
  const { status, stdout, stderr } = copy(tempFolder({ [path]: content }), [`x=${path}`], wanted);
  if (outcome instanceof RegExp) {
    expect(stderr).toMatch(outcome);
    expect([status, stderr.startsWith(`error: ${path}: `)]).toEqual([1, true]);
  } else expect([status, stdout && JSON.parse(stdout)], stderr).toEqual([0, ["y", outcome]]);
});

test.for(BAD_ARGUMENTS)("the arguments %j are refused, with the usage", ([args, message]) => {
  const { status, stderr } = copy(tempFolder(), args);
  expect(stderr).toContain(`error: ${message}\n\nusage: copy x=PATH [rate=NUMBER] [y=PATH]\n`);
  expect(status).toBe(2);
});

test("words are announced, and - is standard input and output", () => {
  expect(copy(tempFolder(), ["x=-", "y=-"], undefined, "1;dog\n2,5;cat\n")).toMatchObject({
    stdout: "1,1\n2.5,0\n",
    stderr: "note: standard input: column 2 holds words, read as class numbers: 0 = cat, 1 = dog\n",
  });
});

test.for([
  ["#DIV/0!", true],
  ["n/a", true],
  ["5%", true],
  ["rate (%)", false],
])("a first line of %s is skipped, with a note if it may be data", ([first, isNoted]) => {
  expect(copy(tempFolder(), ["x=-", "y=-"], [-1], `${first}\n1\n2\n`)).toMatchObject({
    stdout: "1\n2\n",
    stderr: isNoted ? `note: standard input: line 1 has no number in it, and is skipped as a header: ${first}\n` : "",
  });
});

test("lines and their ends may straddle the blocks that are read", () => {
  const rows = Array.from({ length: 70000 }, (_, i) => `${1 + (i % 9)},${i % 7}`);
  const wide = Array(40000).fill("1.5").join(",");
  for (const lines of [rows, [wide, wide]]) {
    const text = `${lines.join("\r\n")}\r\n`;
    expect(copy(tempFolder(), ["x=-", "y=-"], undefined, text).stdout === text.replaceAll("\r", "")).toBe(true);
    expect(copy(tempFolder(), ["x=-"], undefined, `${text}1`).stderr).toContain(`line ${lines.length + 1}, column 2`);
  }
});

test("numbers are rounded correctly, and survive each format of output", () => {
  const decimal = fc.tuple(fc.bigInt(0n, 10n ** 20n), fc.integer({ min: -30, max: 30 })).map(([m, e]) => `${m}e${e}`);
  const tie = fc.bigInt(2n ** 52n, 2n ** 53n).map((m) => `${m}.5`);
  const texts = fc.sample(fc.oneof(decimal, tie, fc.double({ noNaN: true }).map(String)), { seed: 1, numRuns: 20000 });
  const cwd = tempFolder({ "a.txt": texts.join("\n") });
  for (const [from, to] of [
    ["a.txt", "b.npy"],
    ["b.npy", "c.tsv"],
    ["c.tsv", "d.npy"],
  ])
    expect(copy(cwd, [`x=${from}`, `y=${to}`], [-1]).status).toBe(0);
  const written = readFileSync(join(cwd, "d.npy"));
  expect(written.subarray(128).equals(Buffer.from(Float64Array.from(texts, Number).buffer))).toBe(true);
});

test("an output keeps its link and its mode, and a failed write keeps its contents", () => {
  const cwd = tempFolder({ "small.csv": "1,2\n", "large.csv": "1,2\n".repeat(5000), "real.tsv": "old" });
  const [real, link] = ["real.tsv", "link.tsv"].map((name) => join(cwd, name));
  chmodSync(real, 0o640);
  symlinkSync("real.tsv", link);
  const failed = shell(`ulimit -f 1; ${copier} x=large.csv y=link.tsv`, { cwd, env: settings() });
  expect(failed).toMatchObject({ status: 1, stderr: "error: cannot write output 'y' to link.tsv: File too large\n" });
  expect([readFileSync(real, "utf8"), readdirSync(cwd).length]).toEqual(["old", 4]);
  copy(cwd, ["x=small.csv", "y=link.tsv"]);
  expect([readFileSync(real, "utf8"), lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([
    "1\t2\n",
    true,
    0o640,
  ]);
});

test("a damaged file gives a value or a message", () => {
  const cwd = tempFolder();
  const inserted = fc.string({ unit: fc.constantFrom(..."\",;\t \r\n#.-e09()'a\0\xff\xc2\xa0\xe2"), maxLength: 3 });
  const edits = fc.array(fc.tuple(fc.nat(100), fc.nat(3), inserted), { minLength: 1, maxLength: 4 });
  const property = fc.property(fc.constantFrom(...DATA_FILES), edits, ({ path, content, wanted }, changes) => {
    const bytes = [...Buffer.from(content)];
    for (const [place, removed, text] of changes)
      bytes.splice(place % (bytes.length + 1), removed, ...Buffer.from(text, "latin1"));
    writeFileSync(join(cwd, path), Buffer.from(bytes));
    const { status, stderr } = copy(cwd, [`x=${path}`, "y=out.npy"], wanted);
    expect(status, stderr).toBe(stderr.includes(`error: ${path}: `) ? 1 : 0);
  });
  fc.assert(property, { seed: 1, numRuns: testAll ? 5000 : 200 });
});
