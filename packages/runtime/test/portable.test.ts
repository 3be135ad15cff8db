// The TypeScript runtime beside the C one: the same bytes, messages and statuses.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { output, run, tempFolder, testAll } from "../../../e2e/support/tools.ts";
import { formatPrintf, PortableRuntime, ProgramExit, runnerFunctions } from "../src/portable/index.ts";
import { BAD_ARGUMENTS, DATA_FILES } from "./data-files.ts";
import { program, runtime } from "./support.ts";

const [copier, printer] = [program("copy", [runtime.object, runtime.runner]), program("print")];
const cwd = tempFolder();
const withoutAddresses = (text) => text.replace(/0x[\da-f]+/g, "0x");
const count = (shape) => shape.reduce((a, b) => a * b, 1);

function portably({ args = [], format = "json", files = {} }, main) {
  const outcome = { status: 0, stdout: "", stderr: "" };
  const host = {
    name: "copy",
    args,
    env: { MG_PRINT: format },
    stdout: (text) => (outcome.stdout += text),
    stderr: (text) => (outcome.stderr += text),
    readFile: (path) => Buffer.from(files[path]),
    writeFile: (path, bytes) => (files[path] = bytes),
  };
  try {
    main(new PortableRuntime(host), host);
  } catch (error) {
    if (!(error instanceof ProgramExit)) throw error;
    outcome.status = error.status;
  }
  return outcome;
}

/** copy.c, in both. */
function expectSameCopy(args, files = {}, wanted = [-1, -1]) {
  for (const [path, content] of Object.entries(files)) writeFileSync(join(cwd, path), content);
  const portable = portably({ args, files }, (runtime) => {
    runtime.mg_declare_input("x", "tensor[n, d]", wanted.length, "");
    runtime.mg_declare_input("rate", "scalar", 0, "0.5");
    runtime.mg_declare_output("y");
    runtime.mg_parse_arguments();
    const sizes = { shape: [wanted.length], data: Float64Array.from(wanted) };
    runtime.mg_open_input("x", sizes);
    const tensor = { shape: [...sizes.data], data: new Float64Array(count(sizes.data)) };
    runtime.mg_read_input(tensor);
    runtime.mg_write_output("y", tensor);
  });
  expect(portable).toEqual(run(copier, args, { cwd, env: { WANTED: wanted.join(" "), MG_PRINT: "json" } }));
  for (const [path, bytes] of Object.entries(files)) expect(Buffer.from(bytes)).toEqual(readFileSync(join(cwd, path)));
}

test.for(DATA_FILES)("$path: $name", ({ path, content, wanted }) => {
  for (const target of [[], ["y=-"], ["y=out.npy"], ["y=out.tsv"]])
    expectSameCopy([`x=${path}`, ...target], { [path]: content }, wanted);
});

test.for([...BAD_ARGUMENTS, [["--help"]], [["=1"]], [["X=a"]], [["other=a"]]])("the arguments %j", ([args]) => {
  expectSameCopy(args);
});

test("damaged files", () => {
  const inserted = fc.string({ unit: fc.constantFrom(..."\",;\t \r\n#.-e09()'a\0\xff\xc2\xa0\xe2"), maxLength: 3 });
  const edits = fc.array(fc.tuple(fc.nat(100), fc.nat(3), inserted), { minLength: 1, maxLength: 4 });
  const property = fc.property(fc.constantFrom(...DATA_FILES), edits, ({ path, content, wanted }, changes) => {
    const bytes = [...Buffer.from(content)];
    for (const [place, removed, text] of changes)
      bytes.splice(place % (bytes.length + 1), removed, ...Buffer.from(text, "latin1"));
    expectSameCopy([`x=${path}`], { [path]: Buffer.from(bytes) }, wanted);
  });
  fc.assert(property, { seed: 1, numRuns: testAll ? 3000 : 200 });
});

const ties = fc.tuple(fc.integer(), fc.integer({ min: -12, max: 22 })).map(([whole, power]) => whole * 2 ** power);
const doubles = fc.oneof(fc.double(), fc.double({ min: -1e16, max: 1e16 }), ties, fc.integer(), fc.constant(1e23));

test.for(["plain", "json", "memref", "xml"])("the format %s", (format) => {
  const shapes = [[], [0], [2, 0], [1, 1], [3, 1], [2, 3, 2], [1000], [1001], [40, 40], [7, 7, 7, 7], [9, 1, 999]];
  const values = fc.sample(doubles, { seed: 1, numRuns: 9000 }).map((value) => (Number.isNaN(value) ? NaN : value));
  const tensors = shapes.map((shape) => ({ shape, data: Float64Array.from(values.slice(0, count(shape))) }));
  const spelled = tensors.map(({ shape, data }) => {
    const texts = Array.from(data, (value) => (Object.is(value, -0) ? "-0" : value));
    return `t ${shape.length} ${shape.join(" ")} ${texts.join(" ")} `;
  });
  const native = run(printer, [], { stdin: `${spelled.join("")} e e f`, env: { MG_PRINT: format } });
  const portable = portably({ format }, (runtime) => {
    for (const tensor of tensors) runtime.mg_print_tensor(tensor);
    runtime.mg_print_end();
    runtime.mg_print_end();
    runtime.mg_fail_sizes("a%s.mg:1:2", "sizes differ", 3, 2);
  });
  const words = (text) => withoutAddresses(text).replaceAll("offset = 1", "offset = 0").split(" ");
  expect({ ...portable, stdout: words(portable.stdout) }).toEqual({ ...native, stdout: words(native.stdout) });
});

test("printf", () => {
  const cases = [
    ...["%f", "%.0f", "%#.0f", "%+12.3e", "%E", "%g", "%#g", "%.17g", "%-10.2G|", "%010.1f", "% .30f"].flatMap(
      (format) => [0, -0.5, 2.5, 1234.125, 999999.5e-9, 1e23, 5e-324, -Infinity].map((value) => [format, value]),
    ),
    ...["%ld", "%+5ld", "%-5lu|", "%08.3ld", "%06ld", "%#lx", "%#lo", "%X", "%hhd", "%.0d"].flatMap((format) =>
      [0n, 255n, -7n].map((value) => [format, value]),
    ),
    ["%*d|%.*s|%5s|%c|%%", -4n, 1n, 2n, "abc", "x", 65n],
  ];
  const literal = (value) =>
    typeof value === "number"
      ? value.toExponential().replace("Infinity", "1/0.")
      : typeof value === "bigint"
        ? `${value}L`
        : `"${value}"`;
  const calls = cases.map(([format, ...args]) => `printf("${format}\\n", ${args.map(literal)});`);
  const stdin = `#include <stdio.h>\nint main(void) {${calls.join("\n")}}`;
  output("clang-18", ["-w", "-x", "c", "-", "-o", "printf"], { cwd, stdin });
  expect(cases.map(([format, ...args]) => formatPrintf(`${format}\n`, args)).join("")).toBe(
    output(join(cwd, "printf")),
  );
  expect(() => formatPrintf("%d %d", [1])).toThrow("too few arguments");
});

test("the runner functions", () => {
  const native = withoutAddresses(output(program("runner", [runtime.runner])));
  const strided = { shape: [2, 3], offset: 0, strides: [1, 2] };
  for (const [name, ...args] of [
    ["printMemrefF64", { ...strided, data: [1, -0, 1234567, 0.1, 1e200, 1e-7] }],
    ["printMemrefInd", { shape: [], offset: 1, data: [-2] }],
    ["printMemrefI8", { shape: [3], offset: 1, strides: [2], data: [98, 100, 102] }],
    ["printU64", -1n],
    ["printF64", 1e100 / 3],
    ["printString", "100%"],
    ["printClose"],
  ]) {
    const { stdout } = portably({}, (_, host) => runnerFunctions.get(name)(host, args));
    expect(stdout).not.toBe("");
    expect(native).toContain(`${name}: ${withoutAddresses(stdout)}`);
  }
});
