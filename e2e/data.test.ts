// Arguments, data files and linked C, in whole programs. packages/runtime/test tries the formats themselves.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { npy } from "../packages/runtime/test/data-files.ts";
import { JSON_FORMAT, printedValues } from "./support/printed.ts";
import { OLDER_CPU, output, run, shell, tempFolder, testAll, valgrind } from "./support/tools.ts";

const SCALE = `input x: tensor[n, d]
input shift: tensor[d] = "shift.csv"
input rate: scalar = 2
input side: scalar = 1
print "rows", n
assert rate > 0, "the rate must be positive"
let square = rand(1, side, side)
assert square[side - 1, 0] < 1
output scaled = x * rate + shift
output total = sum(x)
`;

const USAGE = `usage: scale x=PATH [shift=PATH] [rate=NUMBER] [side=NUMBER] [scaled=PATH] [total=PATH]

  x       input tensor[n, d]
  shift   input tensor[d], by default shift.csv
  rate    input scalar, by default 2
  side    input scalar, by default 1
  scaled  output, printed if it has no path
  total   output, printed if it has no path

A PATH is a .npy file, delimited text such as CSV, or - for standard input or output.
`;

const FILES = {
  "x.csv": "\ufeffwidth;height\r\n1,5;2\r\n3;4\r\n",
  "shift.csv": "10\n20\n",
  "ragged.csv": "1,2\n3\n",
  "three.csv": "1,2,3\n",
  "short.npy": npy("'<f8'", "(100000, 100000)", [0]),
  "old.csv": "old",
};

const CALLS = `extern def hypotenuse(a: scalar, b: scalar) -> scalar
extern def flip(a: tensor[?x?]) -> tensor[?x?]
extern def column(rows: scalar) -> tensor[2x1]
extern def never_linked(a: scalar) -> scalar
input rows: scalar = 2
let a = [[1, 2, 3], [4, 5, 6]]
for i in 0..3 {
  let a = transpose(flip(a)) + hypotenuse(3 * i, 4 * i)
}
print a, flip(a[:, 1:]), column(rows)
`;

const CALLED = `#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
typedef struct { double *allocated, *aligned; int64_t offset, sizes[2], strides[2]; } Matrix;

double _mlir_ciface_hypotenuse(double a, double b) { return hypot(a, b); }

// A result with an offset and strides of its own.
void _mlir_ciface_flip(Matrix *result, const Matrix *a) {
  size_t bytes = a->sizes[0] * a->sizes[1] * sizeof(double);
  double *block = malloc(sizeof(double) + bytes);
  memcpy(block + 1, a->aligned + a->offset, bytes);
  *result = (Matrix){block, block, 1, {a->sizes[1], a->sizes[0]}, {1, a->sizes[1]}};
}

void _mlir_ciface_column(Matrix *result, double rows) {
  double *block = calloc(rows, sizeof(double));
  *result = (Matrix){block, block, 0, {rows, 1}, {1, 1}};
}
`;

const LEVELS = testAll ? ["-O0", "-O2"] : ["-O2"];

describe.for(LEVELS)("inputs and outputs at %s", (level) => {
  const home = tempFolder({ "scale.mg": SCALE });
  const program = join(home, "scale");
  beforeAll(
    () => void output("mgc", ["build", level, ...OLDER_CPU, "scale.mg", "-o", program], { cwd: home }),
    170_000,
  );

  test("what one run writes the next reads, with no leak", () => {
    const cwd = tempFolder(FILES);
    output(program, ["x=x.csv", "scaled=y.npy", "total=old.csv"], { cwd });
    expect(readFileSync(join(cwd, "old.csv"), "utf8")).toBe("10.5\n");
    const { status, stdout, stderr } = valgrind(program, ["x=y.npy", "rate=.5"], { cwd, env: JSON_FORMAT });
    expect([status, stderr]).toEqual([0, ""]);
    expect(stdout).toBe('["rows", 2]\n["scaled", [[16.5, 32], [18, 34]]]\n["total", 81]\n');
  });

  test("mgc run passes on arguments and standard input", () => {
    const args = ["run", level, join(home, "scale.mg"), "x=-", "scaled=-", "total=/dev/null"];
    expect(output("mgc", args, { cwd: tempFolder(FILES), stdin: "1 2\n" })).toBe("rows 1\n12,24\n");
  });

  test("--help lists the arguments, and reads nothing", () => {
    expect(run(program, ["x=absent.csv", "--help"])).toEqual({ status: 0, stdout: USAGE, stderr: "" });
  });

  test.for([
    ["", 2, `error: missing argument x=PATH\n\n${USAGE}`],
    ["x=x.csv rate=fast", 2, `error: 'rate' must be a number, not 'fast'\n\n${USAGE}`],
    ["x=- shift=-", 2, "cannot both read standard input"],
    ["x=absent.csv", 1, "cannot read absent.csv for input 'x': No such file"],
    ["x=.", 1, "cannot read .: Is a directory"],
    ["x=ragged.csv", 1, "ragged.csv: line 2, column 2: the row has 1 cell"],
    ["x=three.csv", 1, "shift.csv: the data's shape is 2, but input 'shift' is tensor[d], here 3"],
    ["x=short.npy", 1, "short.npy: truncated"],
    ["x=x.csv side=1e10", 1, "out of memory: the tensor at scale.mg:7:"],
    ["x=x.csv side=3e7", 1, "out of memory: cannot allocate"],
    ["x=x.csv rate=-1", 134, "scale.mg:6:1: error: the rate must be positive"],
    ["x=x.csv scaled=absent/y.csv", 1, "cannot write output 'scaled' to absent/y.csv: No such file"],
  ])("'%s' ends with status %i, and leaves the files as they were", ([words, status, message]) => {
    const cwd = tempFolder(FILES);
    expect(shell(`${program} ${words} total=old.csv`, { cwd })).toMatchObject({
      status,
      stderr: expect.stringContaining(message),
    });
    expect([readFileSync(join(cwd, "old.csv"), "utf8"), readdirSync(cwd).sort()]).toEqual([
      "old",
      Object.keys(FILES).sort(),
    ]);
  });

  test("text that outgrows the memory gives a message", () => {
    const { status, stderr } = shell(`yes 1,2,3,4,5,6,7,8 | (ulimit -v 60000; ${program} x=-)`);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^error: out of memory: cannot allocate \d+ bytes\n/)]);
  });
});

test.for(LEVELS)("at %s, an extern def calls linked C, whose result is checked and freed", (level) => {
  const cwd = tempFolder({ "calls.mg": CALLS, "called.c": CALLED });
  output("mgc", ["build", level, ...OLDER_CPU, "calls.mg", "--link", "called.c", "-o", "calls"], { cwd });
  const { status, stdout, stderr } = valgrind("./calls", [], { cwd, env: JSON_FORMAT });
  expect([status, stderr]).toEqual([0, ""]);
  expect(printedValues(stdout)).toEqual(JSON.parse("[[[[16,17,18],[19,20,21]], [[17,20],[18,21]], [[0],[0]]]]"));
  expect(run("./calls", ["rows=3"], { cwd })).toMatchObject({
    status: 134,
    stderr: expect.stringMatching(/^calls\.mg:3:\d+: error: the result of 'column' does not fit .* \(3 vs 2\)\n/),
  });
});
