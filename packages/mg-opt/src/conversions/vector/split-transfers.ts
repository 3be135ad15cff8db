// A transfer as smaller ones, down to the rows and the single elements that a machine can move.
import { type Builder, MemRefType, typesOf, type Value } from "@mountain-goat/ir-core";
import { arith, memref, scf, vector } from "@mountain-goat/ir-core/dialects";
import { both, firstAxis, innerType, type Read, room, type Write, withoutFirstAxis } from "./slices.ts";

/** One place along the vector's first axis. */
interface Step {
  readonly builder: Builder;
  readonly place: number | Value;
  readonly indices: readonly Value[];
  /** What the mask has left for the other axes. */
  readonly mask: Value | undefined;
}

/** Takes a step, from what the last one gave: the vector that is being read or the tensor that is being written. */
type Move = (step: Step, carried: Value[]) => Value[];

function firstAxisFirst(builder: Builder, { mask, permutation_map }: vector.Transfer): Value | undefined {
  const axes = vector.maskAxes(permutation_map);
  const first = axes.indexOf(0);
  if (!mask || first === 0) return mask;
  const others = [...axes.keys()].filter((place) => place !== first);
  return builder.value(vector.Transpose, { vector: mask, permutation: [first, ...others] });
}

/** Moves at each place that is in bounds and not masked off. Only a lane can be chosen at run time, so rows are unrolled. */
function alongFirstAxis(outer: Builder, transfer: vector.Transfer, inits: Value[], move: Move): Value[] {
  const axis = firstAxis(transfer) as number;
  const [available, masks] = [room(outer, transfer, axis), firstAxisFirst(outer, transfer)];
  const stepTo = (builder: Builder, place: number | Value, carried: Value[]): Value[] => {
    const offset = arith.asIndex(builder, place);
    const moved = builder.value(arith.AddI, { lhs: transfer.indices[axis], rhs: offset });
    const part = masks && vector.extract(builder, masks, [place]);
    const [isSet, mask] = transfer.mask?.type.rank === 1 ? [part, undefined] : [undefined, part];
    const isInside = available && builder.value(arith.CmpI, { predicate: "slt", lhs: offset, rhs: available });
    const condition = both(builder, isInside, isSet);
    const take = (inside: Builder): Value[] =>
      move({ builder: inside, place, indices: transfer.indices.with(axis, moved), mask }, carried);
    if (!condition) return take(builder);
    return scf.buildIf(builder, condition, typesOf(carried), take, carried.length > 0 ? () => carried : undefined);
  };
  const { rank, shape } = transfer.vector.type;
  if (rank === 1) {
    const [lower, upper, step] = [0, shape[0], 1].map((bound) => arith.indexConstant(outer, bound));
    return scf.buildFor(outer, { lower, upper, step, inits }, stepTo);
  }
  let carried = inits;
  for (let place = 0; place < shape[0]; place++) carried = stepTo(outer, place, carried);
  return carried;
}

export function splitRead(read: Read, outer: Builder): Value[] {
  const { source, padding } = read;
  const { type } = read.vector;
  const rest = { source, padding, ...withoutFirstAxis(read), vector: innerType(type) };
  const padded = outer.value(vector.Broadcast, { source: padding, result: type });
  return alongFirstAxis(outer, read, [padded], ({ builder, place, indices, mask }, [whole]) => {
    const part =
      type.rank === 1
        ? builder.value(memref.Load, { memref: source, indices })
        : builder.value(vector.TransferRead, { ...rest, indices, mask });
    return [vector.insert(builder, part, whole, [place])];
  });
}

export function splitWrite(write: Write, outer: Builder): Value[] {
  const tensors = write.source.type instanceof MemRefType ? [] : [write.source];
  const rest = { ...withoutFirstAxis(write), result: write.result?.type };
  return alongFirstAxis(outer, write, tensors, ({ builder, place, indices, mask }, [source = write.source]) => {
    const part = vector.extract(builder, write.vector, [place]);
    const { op } =
      write.vector.type.rank === 1
        ? builder.create(memref.Store, { value: part, memref: source, indices })
        : builder.create(vector.TransferWrite, { ...rest, vector: part, source, indices, mask });
    return [...op.results];
  });
}
