import { Block, Builder, type Operation, typesOf, type Value } from "@mountain-goat/ir-core";
import { func, mg } from "@mountain-goat/ir-core/dialects";
import { asBinary } from "../emit/arithmetic.ts";
import { changesItsInput } from "../plain/nests.ts";
import { rankOf } from "../tensors/tensor-code.ts";
import { isView } from "./kernel-ops.ts";

/** An op to copy, and its operands: each an earlier step's result, or an argument. */
interface Step {
  readonly op: Operation;
  readonly operands: readonly Source[];
}

interface Source {
  readonly kind: "step" | "input";
  readonly place: number;
}

/**
 * A group of ops, with the views and the numbers that they read, to be copied to a block of its own. Each use of a
 * number is a constant of its own, so that kernels which differ only in their numbers look alike.
 */
export class KernelBody {
  /** What the block's arguments stand for. */
  readonly inputs: Value[] = [];
  /** Bodies with the same key give equal blocks. A long program repeats itself, and few blocks need be built. */
  key = "";
  private readonly steps: Step[] = [];
  private readonly outputs: readonly Source[];
  private readonly sources = new Map<Value, Source>();

  constructor(
    private readonly ops: readonly Operation[],
    outputs: readonly Value[],
    /** The ops of all kernels. A view among them is in memory, and is not read through again. */
    private readonly computed: ReadonlySet<Operation | undefined>,
  ) {
    for (const op of ops) this.addStep(op);
    this.outputs = outputs.map((output) => this.inside(output));
    for (const { place } of this.outputs) this.key += `>${place}`;
  }

  build(): Block {
    const block = new Block();
    const values = {
      input: this.inputs.map(({ type, location }) => block.addArgument(type, location)),
      step: [] as Value[],
    };
    const valueFor = ({ kind, place }: Source): Value => values[kind][place];
    for (const { op, operands } of this.steps) values.step.push(copy(op, operands.map(valueFor), block));
    const { location } = this.ops[this.ops.length - 1];
    Builder.atEnd(block, location).create(func.Return, { values: this.outputs.map(valueFor) });
    return block;
  }

  private addStep(op: Operation): Source {
    // The tensor that an update changes is passed whole, even if it is a view, since the caller provides its buffer.
    const operands = op.uses.map(({ value }, place) =>
      changesItsInput(op) && place === 0 ? this.addInput(value) : this.inside(value),
    );
    this.key += `;${op.name} ${op.results[0].type.id}`;
    for (const { kind, place } of operands) this.key += ` ${kind[0]}${place}`;
    for (const name in op.attributes) this.key += ` ${name}=${op.attributes[name].id}`;
    const source: Source = { kind: "step", place: this.steps.push({ op, operands }) - 1 };
    if (!mg.Constant.is(op)) this.sources.set(op.results[0], source);
    return source;
  }

  private inside(value: Value): Source {
    const known = this.sources.get(value);
    if (known) return known;
    const { definingOp: op } = value;
    if (op && (mg.Constant.is(op) ? rankOf(value) === 0 : isView(op) && !this.computed.has(op)))
      return this.addStep(op);
    const source = this.addInput(value);
    this.sources.set(value, source);
    return source;
  }

  private addInput(value: Value): Source {
    this.key += `;${value.type.id}`;
    return { kind: "input", place: this.inputs.push(value) - 1 };
  }
}

function copy(op: Operation, operands: readonly Value[], block: Block): Value {
  const b = Builder.atEnd(block, op.location);
  const binary = mg.Scalar.is(op) && asBinary(op, operands[0], (number) => mg.scalarConstant(b, number));
  return binary
    ? b.value(binary.definition, { ...binary, result: op.results[0].type })
    : b.generic(op.definition, { operands, resultTypes: typesOf(op.results), attributes: op.attributes }).results[0];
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
