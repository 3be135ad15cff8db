// Intrinsics that LLVM 18 does not have, as functions that call C's math library for each lane.
import { type FloatType, f64, failOp, type OpDefinition, type Operation, type Type } from "@mountain-goat/ir-core";
import { llvm } from "@mountain-goat/ir-core/dialects";
import type { Scope, Spelling } from "./instructions.ts";
import { mangledType, typeText } from "./spelling.ts";

/** The instructions so far of a function whose parameters are named `%x0`, `%x1`... */
class Body {
  readonly lines: string[] = [];

  add(instruction: string): string {
    const name = `%t${this.lines.length}`;
    this.lines.push(`  ${name} = ${instruction}\n`);
    return name;
  }
}

/** Floats narrower than `float` are computed as one. */
function callOnScalars(body: Body, scope: Scope, stem: string, type: Type, values: readonly string[]): string {
  const [own, wide, name] = [typeText(type), ...(type === f64 ? ["double", stem] : ["float", `${stem}f`])];
  scope.declareIntrinsic(name, `declare ${wide} @${name}(${values.map(() => wide).join(", ")})`);
  const args = values.map((value) => `${wide} ${own === wide ? value : body.add(`fpext ${own} ${value} to ${wide}`)}`);
  const result = body.add(`call ${wide} @${name}(${args.join(", ")})`);
  return own === wide ? result : body.add(`fptrunc ${wide} ${result} to ${own}`);
}

function definition(op: Operation, scope: Scope, stem: string, name: string): string {
  const [{ type }] = op.results;
  const [text, lanes, body] = [typeText(type), llvm.lanesOf(type), new Body()];
  const element = (lanes?.elementType ?? type) as FloatType;
  if (element.width > 64 || lanes?.isScalable) failOp(op, `on '${type}' needs a newer LLVM than 18`);
  const parameters = op.operands.map((_, i) => `%x${i}`);
  let result = lanes ? "poison" : callOnScalars(body, scope, stem, type, parameters);
  for (let lane = 0; lane < (lanes?.length ?? 0); lane++) {
    const values = parameters.map((parameter) => body.add(`extractelement ${text} ${parameter}, i32 ${lane}`));
    const value = callOnScalars(body, scope, stem, element, values);
    result = body.add(`insertelement ${text} ${result}, ${typeText(element)} ${value}, i32 ${lane}`);
  }
  const header = `define internal ${text} @${name}(${parameters.map((each) => `${text} ${each}`).join(", ")})`;
  return `${header} alwaysinline {\n${body.lines.join("")}  ret ${text} ${result}\n}`;
}

const throughLibm: Spelling = (op, scope) => {
  const [{ type }] = op.results;
  const stem = op.name.slice("llvm.intr.".length);
  const name = `libm.${stem}.${mangledType(type)}`;
  scope.declareIntrinsic(name, definition(op, scope, stem, name));
  return `call ${typeText(type)} @${name}(${op.operands.map((operand) => scope.typed(operand)).join(", ")})`;
};

export const LIBM_CALLS: readonly [OpDefinition, Spelling][] = [llvm.Tan, llvm.Tanh, llvm.Atan2].map((op) => [
  op,
  throughLibm,
]);
