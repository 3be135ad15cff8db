// Each op on every pair of awkward constants, folded by us and by MLIR.
import { expect, test } from "vitest";
import { output } from "../../../../e2e/support/tools.ts";

const INTEGERS = ["0", "1", "-1", "3", "-7", "8", "127", "-128"];
const FLOATS = [
  "0.0",
  "-0.0",
  "1.0",
  "-2.5",
  "0.5",
  "0.1",
  "3.0e38",
  "1.0e-45",
  "0x7F800000",
  "0xFF800000",
  "0x7FC00000",
];

const words = (text) => text.split(" ");
const pairs = (list) => list.flatMap((a) => list.map((b) => [a, b]));

/** For each case, what it was folded to, if anything. */
function foldedBy(tool, cases) {
  const functions = cases.map(({ operands, type, op, result }, i) => {
    const constants = operands.map((operand, k) => `%${k} = arith.constant ${operand} : ${type}`);
    return `func.func @f${i}() -> ${result} { ${constants.join("\n")}\n%r = ${op}\nreturn %r : ${result} }`;
  });
  const printed = output(tool, ["--canonicalize"], { stdin: functions.join("\n") });
  return printed
    .split("func.func")
    .slice(1)
    .map((text) => /\{\n.*arith\.constant (.*)\n *return/.exec(text)?.[1]);
}

const binary = (type, values, result) => (op) =>
  pairs(values).map((operands) => ({ operands, type, result, op: `${op} %0, %1 : ${type}` }));
const unary = (op) => FLOATS.map((value) => ({ operands: [value], type: "f32", result: "f32", op: `${op} %0 : f32` }));
const cast = (type, values, result) => (op) =>
  values.map((value) => ({ operands: [value], type, result, op: `arith.${op} %0 : ${type} to ${result}` }));

const GROUPS = {
  integers: words(
    "addi subi muli divsi divui remsi remui ceildivsi ceildivui floordivsi andi ori xori shli shrsi shrui maxsi maxui minsi minui",
  )
    .map((name) => `arith.${name}`)
    .flatMap(binary("i8", INTEGERS, "i8")),
  floats: [
    ...words("addf subf mulf divf remf maximumf minimumf").map((name) => `arith.${name}`),
    "math.copysign",
  ].flatMap(binary("f32", FLOATS, "f32")),
  comparisons: [
    ...words("eq ne slt sle sgt sge ult ule ugt uge")
      .map((name) => `arith.cmpi ${name},`)
      .flatMap(binary("i8", INTEGERS.slice(0, 3), "i1")),
    ...words("false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true")
      .map((name) => `arith.cmpf ${name},`)
      .flatMap(binary("f32", ["0.0", "-0.0", "1.0", "0x7FC00000"], "i1")),
  ],
  functions: [
    "arith.negf",
    ...words("absf floor ceil round roundeven trunc sqrt exp log tanh").map((name) => `math.${name}`),
  ].flatMap(unary),
  casts: [
    ...words("extsi extui").flatMap(cast("i8", INTEGERS, "i32")),
    ...words("index_cast index_castui").flatMap(cast("i8", INTEGERS, "index")),
    ...words("trunci").flatMap(cast("i8", INTEGERS, "i3")),
    ...words("sitofp uitofp").flatMap(cast("i8", INTEGERS, "f16")),
    ...words("fptosi fptoui bitcast").flatMap(cast("f32", FLOATS, "i32")),
    ...words("extf").flatMap(cast("f32", FLOATS, "f64")),
    ...words("truncf").flatMap(cast("f32", FLOATS, "f16")),
  ],
};

test.for(Object.entries(GROUPS))("%s fold to what MLIR folds them to", ([, cases]) => {
  const [ours, theirs] = ["mg-opt", "mlir-opt-19"].map((tool) => foldedBy(tool, cases));
  const both = cases
    .map((each, i) => ({ ...each, ours: ours[i], theirs: theirs[i] }))
    .filter((each) => each.ours && each.theirs);
  expect(both.filter((each) => each.ours !== each.theirs)).toEqual([]);
  expect(both.length).toBeGreaterThan(0.85 * theirs.filter(Boolean).length);
});
