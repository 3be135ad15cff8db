import { mg } from "@mountain-goat/ir-core/dialects";
import fc from "fast-check";
import { expect, test } from "vitest";
import { JSON_FORMAT, printedValues } from "../../../../e2e/support/printed.ts";
import { outputAsync, tempFolder, testAll } from "../../../../e2e/support/tools.ts";
import { derivativeOf } from "../../src/autodiff/rules.ts";
import { CONTROL_CASES, OP_CASES } from "./cases.ts";

const CASES = [...OP_CASES, ...CONTROL_CASES];
const STEP = 1e-5;

const sizesIn = (shape) => (shape ? shape.split("x").map(Number) : []);
const countOf = (shape) => sizesIn(shape).reduce((product, size) => product * size, 1);
const typeOf = (shape, isDynamic = false) =>
  `tensor<${[...sizesIn(shape).map((size) => (isDynamic && size > 1 ? "?" : size)), "f64"].join("x")}>`;

function spell(text, isDynamic) {
  const sizes = (shape) => sizesIn(shape).flatMap((size) => (isDynamic && size > 1 ? [`%c${size}`] : []));
  return text
    .replace(/sizes\{([\dx]*)\}/g, (_, shape) => (sizes(shape).length > 0 ? `sizes(${sizes(shape)})` : ""))
    .replace(/\{([\dx]*)\}/g, (_, shape) => typeOf(shape, isDynamic));
}

/** Case `k`, and a function of `t` that moves its inputs along a random line and prints a sum and its two derivatives. */
function probe({ a, b, r, body }, k, isDynamic, random) {
  const S = typeOf("");
  const constant = (name, shape) => {
    const bytes = Buffer.from(Float64Array.from({ length: countOf(shape) }, random).buffer);
    return `%${name} = mg.constant dense<"0x${bytes.toString("hex")}"> : ${typeOf(shape)}`;
  };
  const input = (name, shape, T = typeOf(shape)) => `
    ${constant(`${name}0`, shape)}
    ${constant(`${name}1`, shape)}
    %${name}2 = mg.mul %${name}1, %t : ${T}, ${S} -> ${T}
    %${name}3 = mg.add %${name}0, %${name}2 : ${T}, ${T} -> ${T}
    %${name} = tensor.cast %${name}3 : ${T} to {${shape}}`;
  const flat = typeOf(`${countOf(r)}`);
  const text = `
  func.func private @case${k}(%a: {${a}}, %b: {${b}}) -> {${r}} attributes {no_inline} {
    ${[0, 1, 2, 3, 4, 5, 6].map((n) => `%c${n} = arith.constant ${n} : index`).join("\n")}
    ${body}
    return %r : {${r}}
  }
  func.func private @probe${k}(%at: ${S}) {
    %t = mg.variable %at : ${S} ${input("a", a)} ${input("b", b)}
    %r = call @case${k}(%a, %b) : ({${a}}, {${b}}) -> {${r}}
    %flat = mg.reshape %r : {${r}} -> ${flat}
    ${constant("phase", `${countOf(r)}`)}
    %shifted = mg.add %flat, %phase : ${flat}, ${flat} -> ${flat}
    %bent = mg.sin %shifted : ${flat} -> ${flat}
    %y = mg.reduce %bent {axis = 0 : i64, kind = "sum"} : ${flat} -> {1}
    %first = mg.grad %y wrt %t : {1} wrt ${S}
    %second = mg.grad %first wrt %t : ${S} wrt ${S}
    mg.print_item %y : {1}
    mg.print_item %first : ${S}
    mg.print_item %second : ${S}
    mg.print_end
    return
  }`;
  return spell(text, isDynamic);
}

function program(cases, isDynamic, seed) {
  const fractions = fc.sample(fc.nat(2 ** 30), { seed, numRuns: 20_000, unbiased: true });
  const random = () => 0.5 + (1.5 * fractions.pop()) / 2 ** 30;
  return spell(
    `${cases.map((each, k) => probe(each, k, isDynamic(k), random)).join("\n")}
  func.func @main() {
    %from = arith.constant -1 : index
    %to = arith.constant 2 : index
    %one = arith.constant 1 : index
    %step = mg.constant dense<${STEP.toFixed(9)}> : {}
    scf.for %i = %from to %to step %one {
      %n = mg.from_index %i
      %t = mg.mul %n, %step : {}, {} -> {}
      ${cases.map((_, k) => `func.call @probe${k}(%t) : ({}) -> ()`).join("\n")}
    }
    return
  }`,
    false,
  );
}

/** Compiling takes time in step with the cases, so the short form keeps one of those that differ only in shapes and numbers. */
const ONE_PER_OP = [...new Map(OP_CASES.map((each) => [`${each.body.match(/mg\.\w+|"\w+"/g)}`, each])).values()];

/** Half the cases have run-time sizes, and the other half with the next seed. */
const RUNS = testAll
  ? [
      ["-O0", 1, CASES],
      ["-O2", 2, CASES],
      ["-O2", 3, CASES],
      ["-O0", 4, CASES],
    ]
  : [["-O0", 1, [...ONE_PER_OP, ...CONTROL_CASES]]];

test.concurrent.for(RUNS)(
  "first and second derivatives agree with finite differences at %s, seed %i",
  async ([level, seed, cases]) => {
    const cwd = tempFolder({ "p.mlir": program(cases, (k) => (k + seed) % 2 === 0, seed) });
    const lines = printedValues(await outputAsync("mgc", ["run", level, "p.mlir"], { cwd, env: JSON_FORMAT }));
    expect(lines.length).toBe(3 * cases.length);
    const wrong = cases.flatMap(({ body }, k) => {
      const [before, at, after] = [0, 1, 2].map((i) => lines[i * cases.length + k].flat());
      return [1, 2].flatMap((order) => {
        const estimate = (after[order - 1] - before[order - 1]) / (2 * STEP);
        const agrees = Math.abs(at[order] - estimate) < 1e-5 * (1 + Math.abs(estimate));
        return agrees ? [] : [`derivative ${order} is ${at[order]}, not ${estimate}, of ${body}`];
      });
    });
    expect(wrong).toEqual([]);
  },
);

test("every op has a rule, and every rule that passes something on has a case", () => {
  const { ops } = mg.dialect;
  expect(
    ops
      .filter((op) => !derivativeOf(op))
      .map(({ name }) => name)
      .sort(),
  ).toEqual(["mg.grad", "mg.read", "mg.write", "mg.write_part"]);
  const differentiable = ops.filter((op) => Object.keys(derivativeOf(op) ?? {}).length > 0);
  const isTried = ({ name }) => OP_CASES.some(({ body }) => body.includes(`= ${name} `));
  expect(differentiable.filter((op) => !isTried(op)).map(({ name }) => name)).toEqual([]);
});
