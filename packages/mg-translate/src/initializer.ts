// A global's region, as the one constant expression that LLVM wants.
import {
  type Block,
  constantIntegerOf,
  failOp,
  IntegerType,
  type Operation,
  type Type,
  type Value,
} from "@mountain-goat/ir-core";
import { llvm } from "@mountain-goat/ir-core/dialects";
import { aggregateText, inlineText } from "./constants.ts";
import { phrase, typeText } from "./spelling.ts";

/** Text, or the members of a struct, array or vector that is being filled in. */
type Constant = string | Constant[];

const FILLERS = ["undef", "poison", "zeroinitializer"];
const CASTS = ["bitcast", "trunc", "ptrtoint", "inttoptr", "addrspacecast"];
const BINARY_OPS = ["add", "sub", "xor"];

/** LLVM has no constant expression for these, so they are worked out here. Operands come as signed numbers. */
const INTEGER_OPS: Readonly<Record<string, (operands: bigint[], width: number) => bigint>> = {
  add: ([a, b]) => a + b,
  sub: ([a, b]) => a - b,
  mul: ([a, b]) => a * b,
  and: ([a, b]) => a & b,
  or: ([a, b]) => a | b,
  xor: ([a, b]) => a ^ b,
  shl: ([a, b], width) => a << (BigInt.asUintN(width, b) % BigInt(width)),
  trunc: ([a]) => a,
  sext: ([a]) => a,
  zext: ([a], width) => BigInt.asUintN(width, a),
};

const typeOfMember = (type: Type, place: number): Type =>
  llvm.memberType(type, [place]) ?? llvm.lanesOf(type)?.elementType ?? type;

function typedText(constant: Constant, type: Type): string {
  if (typeof constant === "string") return `${typeText(type)} ${constant}`;
  const members = constant.map((member, place) => typedText(member, typeOfMember(type, place)));
  return `${typeText(type)} ${aggregateText(type, members)}`;
}

class Evaluator {
  private readonly constants = new Map<Value, Constant>();

  run(block: Block): string {
    for (const op of block.ops.slice(0, -1)) this.constants.set(op.results[0], inlineText(op) ?? this.evaluate(op));
    return this.typed(block.terminator.operands[0]);
  }

  private readonly typed = (value: Value): string => typedText(this.constants.get(value) ?? "poison", value.type);

  private evaluate(op: Operation): Constant {
    const { operands, results } = op;
    const name = op.name.slice("llvm.".length);
    const number = this.integerResult(op, name);
    if (number !== undefined) return String(number);
    if (CASTS.includes(name)) return `${name} (${this.typed(operands[0])} to ${typeText(results[0].type)})`;
    if (BINARY_OPS.includes(name)) return `${name} (${operands.map(this.typed).join(", ")})`;
    const gep = llvm.GEP.match(op);
    if (gep) {
      const indices = llvm
        .indicesOf(gep)
        .map((index) => (typeof index === "number" ? `i32 ${index}` : this.typed(index)));
      const parts = [typeText(gep.elem_type), this.typed(gep.base), ...indices];
      return phrase("getelementptr", gep.inbounds && "inbounds", `(${parts.join(", ")})`);
    }
    const lane = llvm.InsertElement.is(op) ? constantIntegerOf(operands[2]) : undefined;
    const position = lane === undefined ? llvm.InsertValue.match(op)?.position : [lane];
    if (!position) failOp(op, "cannot be part of a global's initializer, which must be a constant");
    return this.insert(op, this.take(operands[0]), operands[0].type, position);
  }

  private integerResult({ operands, results }: Operation, name: string): bigint | undefined {
    const [from, to] = [operands[0]?.type, results[0]?.type];
    const texts = operands.map((operand) => String(this.constants.get(operand)));
    if (!(from instanceof IntegerType && to instanceof IntegerType)) return undefined;
    if (!Object.hasOwn(INTEGER_OPS, name) || !texts.every((text) => /^-?\d+$/.test(text))) return undefined;
    return BigInt.asIntN(to.width, INTEGER_OPS[name](texts.map(BigInt), from.width));
  }

  /** A value that has no other use is filled in where it is, so a long chain of insertions takes linear time. */
  private take(value: Value): Constant {
    const constant = this.constants.get(value) ?? "poison";
    return value.hasOneUse ? constant : structuredClone(constant);
  }

  private insert(op: Operation, into: Constant, type: Type, [place, ...deeper]: readonly number[]): Constant {
    if (place === undefined) return this.take(op.operands[1]);
    if (typeof into === "string" && !FILLERS.includes(into)) {
      failOp(op, "in a global's initializer must start from 'llvm.mlir.undef', 'llvm.mlir.poison' or 'llvm.mlir.zero'");
    }
    const members: Constant[] = typeof into === "string" ? new Array(llvm.membersOf(type)?.length).fill(into) : into;
    if (!(place in members)) failOp(op, "has a position that is out of bounds");
    members[place] = this.insert(op, members[place], typeOfMember(type, place), deeper);
    return members;
  }
}

/** The value that the block returns, with its type. */
export const initializerText = (block: Block): string => new Evaluator().run(block);
