import { expect, test } from "vitest";
import { arith, conversionPass, standardRegistry } from "../src/dialects/index.ts";
import {
  defineAttribute,
  defineType,
  f32,
  lowering,
  parseModule,
  printOp,
  rewriteGreedily,
  simplify,
  verify,
} from "../src/index.ts";

const registry = standardRegistry();
const bodyAfter = (body, change) => {
  const module = parseModule(`func.func @f(%a: f64, %b: f64) -> f64 {\n${body}\nreturn %r : f64 }`, { registry });
  change(module);
  verify(module);
  return printOp(module)
    .split("\n")
    .slice(2, -3)
    .map((line) => line.trim());
};
const rewritten = (body, rule) => bodyAfter(body, (module) => rewriteGreedily(module, [rule], registry));

test("a rule matches either order of a commutative op, and builds nested ops", () => {
  const rule = simplify([arith.AddF, [arith.MulF, "x", "y"], "x"], [arith.NegF, [arith.SubF, "y", "x"]]);
  expect(rewritten("%m = arith.mulf %b, %a : f64\n%r = arith.addf %a, %m : f64", rule)).toEqual([
    "%0 = arith.subf %arg1, %arg0 : f64",
    "%1 = arith.negf %0 : f64",
    "return %1 : f64",
  ]);
  expect(rewritten("%m = arith.mulf %b, %b : f64\n%r = arith.addf %a, %m : f64", rule)[1]).toContain("arith.addf");
});

test.for([
  ["0.0", " fastmath<nnan>", true],
  ["-0.0", " fastmath<nnan>", false],
  ["0.0", "", false],
])("constants match by their bits, and attributes by their values: %s%s", ([zero, flags, matches]) => {
  const rule = simplify([arith.RemF, "x", 0, { fastmath: ["nnan"] }], "x");
  const body = rewritten(`%z = arith.constant ${zero} : f64\n%r = arith.remf %a, %z${flags} : f64`, rule);
  expect(body.at(-1) === "return %arg0 : f64").toBe(matches);
});

const addToSub = lowering(arith.AddF, ({ lhs, rhs }, b) => b.value(arith.SubF, { lhs, rhs }));
const subToMul = lowering(arith.SubF, ({ lhs, rhs }, b) => b.value(arith.MulF, { lhs, rhs }));
const converted = (declaration) =>
  bodyAfter("%r = arith.addf %a, %b : f64", (module) => conversionPass(declaration).run(module));

test("a conversion chains its patterns", () => {
  expect(converted({ patterns: [subToMul, addToSub], legal: ["func", "arith.mulf"] })[0]).toContain("arith.mulf");
});

test("a conversion that fails names the op, the reason and where the op came from", () => {
  const patterns = [addToSub, subToMul, lowering(arith.MulF, (_, b) => b.decline("only f32 will do"))];
  expect(() => converted({ patterns, illegal: ["arith"] })).toThrow(
    "'arith.mulf': only f32 will do; it was made in lowering 'arith.addf', then 'arith.subf'",
  );
  expect(() => converted({ patterns: [], legal: ["func"] })).toThrow("'arith.addf': this pass has no lowering for it");
});

test("declared types and attributes are read, checked, interned and printed", () => {
  const verify = ({ degree }) => (degree < 0 ? "a degree cannot be negative" : undefined);
  const poly = defineType("p.poly", { summary: "", parameters: { degree: "integer", over: "type" }, verify });
  const tag = defineAttribute("p.tag", { summary: "", parameters: { name: "string" } });
  const own = standardRegistry();
  own.add({ name: "p", summary: "", ops: [], types: [poly], attributes: [tag] });
  const text = 'func.func private @f(!p.poly<3, f32>) attributes {t = #p.tag<"a">}';
  const module = parseModule(text, { registry: own });
  expect(printOp(module)).toContain(text);
  expect(module.descendants()[0].attributes.function_type.value.inputs[0]).toBe(poly.get({ over: f32, degree: 3 }));
  expect(() => parseModule(text.replace("<3", "<-3"), { registry: own })).toThrow("a degree cannot be negative");
});
