// Turns a function's tensors into buffers. A buffer has one owner, who frees it after its last use or hands it on.
// A function only borrows its arguments, and its caller owns its results.
import {
  type Block,
  Builder,
  failOp,
  type MemRefType,
  type OpDefinition,
  type Operation,
  type OpView,
  ShapedType,
  Value,
} from "@mountain-goat/ir-core";
import { func, memref, mg, tensor } from "@mountain-goat/ir-core/dialects";
import { computeElement, isElementwise } from "../emit/arithmetic.ts";
import { allocate, castBuffer, reshapeBuffer } from "../emit/buffers.ts";
import { Emitter } from "../emit/emitter.ts";
import type { Index } from "../emit/index-math.ts";
import { type MatmulOrder, NestWriter, nestFor } from "../plain/nests.ts";
import { blocksOf, isTensor, rankOf, touchesTensors } from "../tensors/tensor-code.ts";
import { type CallSize, type Convention, convertSignature } from "./conventions.ts";
import { isAlias, Lifetimes } from "./lifetimes.ts";
import type { ModuleBuffers } from "./module-buffers.ts";

export interface BufferizeOptions {
  readonly matmulOrder?: MatmulOrder;
  /** By the name of the callee. */
  readonly conventions?: ReadonlyMap<string, Convention>;
}

/** The buffers of the tensors that one block defines. */
class BlockBuffers {
  readonly lifetimes: Lifetimes;
  /** By root, the buffers that this block must free or hand on. */
  private readonly owned = new Map<Value, Value>();
  /** Tensors that are best computed straight into the buffer to which they will be written. */
  private readonly destinations = new Map<Value, Value>();

  constructor(
    private readonly block: Block,
    readonly shared: ModuleBuffers,
    readonly options: BufferizeOptions,
    private readonly buffers: Map<Value, Value>,
  ) {
    this.lifetimes = new Lifetimes(block);
    const writes = block.ops.flatMap((op) => mg.Write.match(op) ?? []).filter(({ buffer }) => buffer.argument);
    for (const { input, buffer } of writes) this.destinations.set(input, buffer);
  }

  /** Anything that is not a tensor stands for itself. */
  of(value: Value): Value {
    return this.buffers.get(value) ?? value;
  }

  borrow(value: Value, buffer: Value): void {
    if (isTensor(value)) this.buffers.set(value, buffer);
    else value.replaceUsesWith(buffer);
  }

  own(value: Value, buffer: Value): void {
    this.borrow(value, buffer);
    if (rankOf(value) > 0) this.owned.set(value, buffer);
  }

  /** A buffer for a result: its destination, else that of a `donor` that this op is the last to need, else a new one. */
  provide(e: Emitter, result: Value, sizes: () => Index[], donors: readonly Value[] = []): Value {
    const destination = this.destinations.get(result);
    const donor = donors.find((value) => result.definingOp && this.isSpent(value, result.definingOp));
    if (destination) this.borrow(result, destination);
    else if (donor) {
      const root = this.lifetimes.rootOf(donor);
      this.borrow(result, this.of(donor));
      this.owned.set(result, this.owned.get(root) as Value).delete(root);
    } else this.own(result, allocate(e, sizes(), mg.bufferTypeOf(result.type) as MemRefType));
    return this.of(result);
  }

  /** A buffer that the receiver will own: the tensor's own if this block has it to give, else a copy. */
  handOver(e: Emitter, value: Value): Value {
    const source = this.of(value);
    if (rankOf(value) === 0 || this.owned.delete(this.lifetimes.rootOf(value))) return source;
    const target = allocate(e, e.index.sizesOf(source));
    e.create(memref.Copy, { source, target });
    return target;
  }

  lower(): void {
    const replaced = this.block.ops.filter((op) => {
      const isReplaced = touchesTensors(op);
      const after = Builder.after(op);
      if (isReplaced) loweringFor(op)(op, new Emitter(Builder.before(op)), this);
      else for (const inner of blocksOf(op)) new BlockBuffers(inner, this.shared, this.options, this.buffers).lower();
      for (const root of this.lifetimes.endingAt(op)) {
        const buffer = this.owned.get(root);
        if (buffer) after.create(memref.Dealloc, { memref: buffer });
      }
      return isReplaced;
    });
    for (const op of replaced.reverse()) op.erase();
  }

  /** Whether this block owns the tensor's buffer, and nothing but this one use of it is left. */
  private isSpent(value: Value, user: Operation): boolean {
    const root = this.lifetimes.rootOf(value);
    const uses = user.operands.filter((operand) => this.lifetimes.rootOf(operand) === root);
    return this.owned.has(root) && this.lifetimes.endsAt(value, user) && uses.length === 1;
  }
}

type Lowering = (op: Operation, e: Emitter, buffers: BlockBuffers) => void;

const lowering = <Definition extends OpDefinition>(
  definition: Definition,
  lower: (view: OpView<Definition>, e: Emitter, buffers: BlockBuffers) => void,
): [OpDefinition, Lowering] => [
  definition,
  (op, e, buffers) => lower(definition.view(op) as OpView<Definition>, e, buffers),
];

function resultSizes(op: Operation, e: Emitter, buffers: BlockBuffers): Index[] {
  const sizeOf = (extent: mg.Extent): Index => {
    if (typeof extent === "number" || extent instanceof Value) return extent;
    return "tensor" in extent
      ? e.index.sizesOf(buffers.of(extent.tensor))[extent.axis]
      : e.index.mul(...extent.map(sizeOf));
  };
  return (mg.shapeRuleOf(op) as mg.ShapeRule).result.map(sizeOf);
}

const lowerComputation: Lowering = (op, e, buffers) => {
  const [result] = op.results;
  const inputs = op.operands.map((operand) => buffers.of(operand));
  if (rankOf(result) > 0) {
    const output = buffers.provide(e, result, () => resultSizes(op, e, buffers));
    nestFor(op)?.(op, new NestWriter(e, inputs, output, buffers.options.matmulOrder ?? "ijk"));
  } else if (isElementwise(op)) buffers.borrow(result, computeElement(e.float, op, inputs));
  else {
    const { type } = inputs[0];
    const indices = type instanceof ShapedType ? type.shape.map(() => e.index.value(0)) : undefined;
    buffers.borrow(result, indices ? e.value(memref.Load, { memref: inputs[0], indices }) : inputs[0]);
  }
};

const lowerAlias: Lowering = (op, e, buffers) => {
  const [source, [result]] = [buffers.of(op.uses[0].value), op.results];
  const type = mg.bufferTypeOf(result.type) as MemRefType;
  buffers.borrow(
    result,
    mg.Reshape.is(op)
      ? reshapeBuffer(e, source, resultSizes(op, e, buffers), type)
      : castBuffer(e.builder, source, type),
  );
};

const LOWERINGS = new Map([
  lowering(mg.Constant, ({ value, result }, e, buffers) =>
    buffers.borrow(result, buffers.shared.constant(e.builder, value)),
  ),
  lowering(mg.Read, ({ buffer, result }, _, buffers) => buffers.borrow(result, buffer)),
  lowering(mg.Write, ({ input, buffer }, e, buffers) => {
    if (buffers.of(input) !== buffer) e.create(memref.Copy, { source: buffers.of(input), target: buffer });
  }),
  lowering(mg.Print, ({ op, input }, e, buffers) => buffers.shared.print(e.builder, op, buffers.of(input))),
  lowering(tensor.Cast, ({ source, result }, _, buffers) => buffers.borrow(result, buffers.of(source))),
  lowering(tensor.Dim, ({ source, index, result }, e, buffers) =>
    buffers.borrow(result, e.value(memref.Dim, { source: buffers.of(source), index })),
  ),
  lowering(func.Return, ({ values }, e, buffers) => {
    e.create(func.Return, { values: values.map((value) => buffers.handOver(e, value)) });
  }),
  lowering(func.Call, ({ callee, args, results }, e, buffers) => {
    const { destinations = [], overwritable = [] } = buffers.options.conventions?.get(callee) ?? {};
    const inputs = args.map((argument) => buffers.of(argument));
    const sizeOf = (size: CallSize): Index => {
      if (typeof size === "number") return size;
      return size.axis === undefined ? inputs[size.argument] : e.index.sizesOf(inputs[size.argument])[size.axis];
    };
    const donors = overwritable.map((position) => args[position]);
    const outputs = destinations.flatMap((sizes, i) =>
      sizes ? [buffers.provide(e, results[i], () => sizes.map(sizeOf), donors)] : [],
    );
    const returned = results.filter((_, i) => !destinations[i]);
    const call = e.create(func.Call, {
      callee,
      args: [...inputs, ...outputs],
      results: returned.map(({ type }) => mg.bufferTypeOf(type)),
    });
    for (const [i, result] of returned.entries()) buffers.own(result, call.results[i]);
  }),
]);

function loweringFor(op: Operation): Lowering {
  if (isAlias(op)) return lowerAlias;
  const known = LOWERINGS.get(op.definition) ?? (nestFor(op) && lowerComputation);
  return known ?? failOp(op, "works on tensors, and stage 2 has no lowering for it");
}

export function bufferize(owner: Operation, shared: ModuleBuffers, options: BufferizeOptions): void {
  convertSignature(owner);
  const buffers = new Map<Value, Value>();
  for (const block of blocksOf(owner)) {
    const crossing = block.ops.find((op) =>
      op.results.some((result) => isTensor(result) && result.users.some((user) => !user.ancestorIn(block))),
    );
    if (crossing)
      failOp(crossing, "gives a tensor that is used in another block; stage 2 needs scf, not cf, around tensors");
    new BlockBuffers(block, shared, options, buffers).lower();
  }
}
