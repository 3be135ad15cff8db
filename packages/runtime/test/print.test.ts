import fc from "fast-check";
import { expect, test } from "vitest";
import { mlirRunnerLibrary, output, run, shell } from "../../../e2e/support/tools.ts";
import { program } from "./support.ts";

const printer = program("print");

const spell = (value) => (Object.is(value, -0) ? "-0" : String(value));
const tensor = (shape, values) => `t ${shape.length} ${shape.join(" ")} ${values.map(spell).join(" ")} `;
const counting = (...shape) => tensor(shape, [...Array(shape.reduce((a, b) => a * b, 1)).keys()]);
const print = (format, stdin) => output(printer, [], { stdin, env: { MG_PRINT: format } });
const specials = tensor([1, 5], [NaN, Infinity, -Infinity, -0, 1e-7]);

test.for([
  [tensor([2, 2], [1, -22.5, 1234567, 1 / 3]), "[[          1,    -22.5],\n [1.23457e+06, 0.333333]]"],
  [specials, "[[nan, inf, -inf, -0, 1e-07]]"],
  ["t 0 -nan t 1 2 1 2", "nan [1, 2]"],
  [counting() + counting(2, 1), "0\n[[0],\n [1]]"],
  [counting(2, 1, 2), "[[[0, 1]],\n\n [[2, 3]]]"],
  [counting(0, 3), "[] (shape 0x3)"],
  [counting(1, 1001), "[[0, 1, 2, ..., 998, 999, 1000]] (shape 1x1001)"],
  [counting(1001, 1), "[[   0],\n [   1],\n [   2],\n ...,\n [ 998],\n [ 999],\n [1000]] (shape 1001x1)"],
])("the plain format, case %#", ([items, text]) => {
  expect(print(undefined, `${items} e`)).toBe(`${text}\n`);
});

test("the plain format shows 1,000 elements in full", () => {
  expect(JSON.parse(print("plain", `${counting(1000)} e`))).toHaveLength(1000);
});

test("the json format writes a line of items", () => {
  expect(print("json", `${specials} ${counting()} e e ${counting(2, 0)} e`)).toBe(
    '[[["nan", "inf", "-inf", -0.0, 0.0000001]], 0]\n[]\n[[[], []]]\n',
  );
});

test("the json format's digits read back exactly, and short numbers stay short", () => {
  const anywhere = fc.double({ noNaN: true, noDefaultInfinity: true });
  const everyday = fc.double({ noNaN: true, min: 1e-11, max: 1e16 });
  const powersOfTwo = Array.from({ length: 2098 }, (_, index) => 2 ** (index - 1074));
  const values = fc.sample(fc.oneof(anywhere, everyday), { seed: 1, numRuns: 20_000 }).concat(powersOfTwo);
  expect(JSON.parse(print("json", `${tensor([values.length], values)} e`))).toEqual([values]);
  expect(print("json", "t 1 4 0.1 -2.5 1200 1e300 e")).toBe("[[0.1, -2.5, 1200, 1e+300]]\n");
});

test("the memref format is printMemrefF64's", () => {
  const shapes = [[], [1], [3], [1, 1], [2, 3], [3, 1], [2, 3, 2], [1, 2, 1, 2], [2, 1, 1], [12, 11]];
  const stdin = `${shapes.map((shape) => counting(...shape)).join("")}${specials} t 1 2 -nan 1234567.8`;
  const withoutAddresses = (text) => text.replace(/0x[0-9a-f]+/g, "0x");
  const reference = output(printer, [mlirRunnerLibrary()], { stdin });
  expect(reference).toContain("sizes = [12, 11]");
  expect(withoutAddresses(print("memref", stdin))).toBe(withoutAddresses(reference));
});

test("an unknown format is refused", () => {
  expect(run(printer, [], { stdin: "t 0 1 e", env: { MG_PRINT: "xml" } })).toEqual({
    status: 2,
    stdout: "",
    stderr: "error: MG_PRINT must be plain, json or memref, not 'xml'\n",
  });
});

test("a failed check comes after all earlier output, and aborts", () => {
  const { status, stdout } = shell('exec "$printer" 2>&1', { stdin: "t 0 7 e f", env: { printer } });
  expect([status, stdout]).toEqual([134, "7\na%s.mg:1:2: error: sizes differ (3 vs 2)\n"]);
});

test.for([1, 50_000])("a failed write of %i numbers is reported", (count) => {
  const options = { stdin: `${counting(count)} e`, env: { printer, MG_PRINT: "json" } };
  const { status, stderr } = shell('"$printer" > /dev/full', options);
  expect([status, stderr]).toEqual([1, "error: cannot write to standard output: No space left on device\n"]);
});

test("a reader that leaves ends the program quietly, even where SIGPIPE is ignored", () => {
  const options = { stdin: `${counting(100_000)} e`, env: { printer, MG_PRINT: "json" } };
  expect(shell('trap "" PIPE; "$printer" | head -c 2', options)).toEqual({ status: 141, stdout: "[[", stderr: "" });
});
