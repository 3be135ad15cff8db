import { Block, Builder, type Operation, typesOf, type Value } from "@mountain-goat/ir-core";
import { func, mg } from "@mountain-goat/ir-core/dialects";
import { asBinary } from "../emit/arithmetic.ts";
import { rankOf } from "../tensors/tensor-code.ts";
import { isView } from "./kernel-ops.ts";

/**
 * A copy of a group of ops, with the views and the numbers that they read, in a block of its own. Each use of a number
 * is a constant of its own, so that kernels which differ only in their numbers look alike.
 */
export class KernelBody {
  readonly block = new Block();
  /** What the block's arguments stand for. */
  readonly inputs: Value[] = [];
  private readonly copies = new Map<Value, Value>();

  constructor(
    ops: readonly Operation[],
    outputs: readonly Value[],
    /** The ops of all kernels. A view among them is in memory, and is not read through again. */
    private readonly computed: ReadonlySet<Operation | undefined>,
  ) {
    for (const op of ops) this.copy(op);
    Builder.atEnd(this.block, ops[ops.length - 1].location).create(func.Return, {
      values: outputs.map((output) => this.inside(output)),
    });
  }

  private copy(op: Operation): Value {
    // The tensor that an update changes is passed whole, even if it is a view, since the caller provides its buffer.
    const operands = op.operands.map((operand, place) =>
      mg.Update.is(op) && place === 0 ? this.argumentFor(operand) : this.inside(operand),
    );
    const b = Builder.atEnd(this.block, op.location);
    const number = (value: number): Value => mg.scalarConstant(b, value);
    const binary = mg.Scalar.is(op) && asBinary(op, operands[0], number);
    const copy = binary
      ? b.value(binary.definition, { ...binary, result: op.results[0].type })
      : b.generic(op.definition, { operands, resultTypes: typesOf(op.results), attributes: op.attributes }).results[0];
    if (!mg.Constant.is(op)) this.copies.set(op.results[0], copy);
    return copy;
  }

  private inside(value: Value): Value {
    const known = this.copies.get(value);
    if (known) return known;
    const { definingOp: op } = value;
    if (op && (mg.Constant.is(op) ? rankOf(value) === 0 : isView(op) && !this.computed.has(op))) return this.copy(op);
    const argument = this.argumentFor(value);
    this.copies.set(value, argument);
    return argument;
  }

  private argumentFor(value: Value): Value {
    this.inputs.push(value);
    return this.block.addArgument(value.type, value.location);
  }
}

/** The same for the bodies of kernels that do the same, or without `withNumbers`, the same to other numbers. */
export function fingerprint(body: Block, { withNumbers = false } = {}): string {
  const places = new Map<Value, number>(body.arguments.map((argument, place) => [argument, place]));
  let text = body.arguments.map(({ type }) => type.id).join();
  for (let op = body.first; op; op = op.next) {
    text += `;${op.name}`;
    for (const { value } of op.uses) text += ` %${places.get(value)}`;
    if (withNumbers || !mg.Constant.is(op))
      for (const name in op.attributes) text += ` ${name}=${op.attributes[name].id}`;
    for (const result of op.results) {
      places.set(result, places.size);
      text += ` :${result.type.id}`;
    }
  }
  return text;
}
