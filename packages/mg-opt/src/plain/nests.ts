// The plain lowering of each computation: a nest of scalar affine loops, with every sum taken in index order.
import { type OpDefinition, type Operation, type OpView, ShapedType, type Value } from "@mountain-goat/ir-core";
import { affine, mg } from "@mountain-goat/ir-core/dialects";
import { computeElement, isElementwise, REDUCTION_RULES } from "../emit/arithmetic.ts";
import { countAsFloat } from "../emit/buffers.ts";
import type { Emitter } from "../emit/emitter.ts";
import type { Index } from "../emit/index-math.ts";

export type MatmulOrder = "ijk" | "ikj";

/** Writes the loops of one op. Its operands are buffers, or numbers where they have rank 0. */
export class NestWriter {
  constructor(
    readonly e: Emitter,
    readonly inputs: readonly Value[],
    readonly output: Value,
    readonly matmulOrder: MatmulOrder,
  ) {}

  forEach(sizes: readonly Index[], body: (indices: readonly Index[]) => void, outer: readonly Index[] = []): void {
    if (outer.length === sizes.length) {
      body(outer);
      return;
    }
    affine.buildFor(this.e.builder, 0, sizes[outer.length], (builder, i) => {
      this.e.inside(builder, () => this.forEach(sizes, body, [...outer, i]));
    });
  }

  load(buffer: Value, indices: readonly Index[]): Value {
    return buffer.type instanceof ShapedType ? affine.load(this.e.builder, buffer, indices) : buffer;
  }

  /** Sets every element of the output. */
  fill(element: (indices: readonly Index[]) => Value): void {
    this.forEach(this.e.index.sizesOf(this.output), (indices) =>
      affine.store(this.e.builder, element(indices), this.output, indices),
    );
  }

  update(indices: readonly Index[], change: (element: Value) => Value): void {
    affine.store(this.e.builder, change(this.load(this.output, indices)), this.output, indices);
  }
}

type Nest = (op: Operation, writer: NestWriter) => void;

const nest = <Definition extends OpDefinition>(
  definition: Definition,
  write: (view: OpView<Definition>, writer: NestWriter) => void,
): [OpDefinition, Nest] => [definition, (op, writer) => write(definition.view(op) as OpView<Definition>, writer)];

const NESTS = new Map([
  nest(mg.Broadcast, ({ input: { type } }, w) =>
    w.fill((indices) =>
      w.load(
        w.inputs[0],
        indices.slice(indices.length - type.rank).map((i, axis) => (type.shape[axis] === 1 ? 0 : i)),
      ),
    ),
  ),
  // Only a scalar comes here: any other tensor keeps its buffer.
  nest(mg.Reshape, (_, w) => w.fill(() => w.inputs[0])),
  nest(mg.Transpose, (_, w) => w.fill((indices) => w.load(w.inputs[0], mg.swapLastTwo(indices)))),
  nest(mg.Permute, ({ permutation }, w) =>
    w.fill((indices) =>
      w.load(
        w.inputs[0],
        indices.map((_, axis) => indices[permutation.indexOf(axis)]),
      ),
    ),
  ),
  nest(mg.Reduce, ({ axis, kind }, w) => {
    const { float, index } = w.e;
    const { identity, combine, averages } = REDUCTION_RULES[kind];
    const sizes = index.sizesOf(w.inputs[0]);
    w.fill(() => float.constant(identity));
    w.forEach(sizes, (indices) =>
      w.update(indices.with(axis, 0), (total) => combine(float, total, w.load(w.inputs[0], indices))),
    );
    if (!averages) return;
    const count = countAsFloat(w.e, sizes[axis]);
    w.fill((indices) => float.div(w.load(w.output, indices), count));
  }),
  nest(mg.Matmul, (_, w) => {
    const { float, index } = w.e;
    const [lhs, rhs] = w.inputs;
    const [[rows, columns], [, depth]] = [index.sizesOf(w.output), index.sizesOf(lhs)];
    const inOrder = (axes: readonly Index[]): readonly Index[] =>
      w.matmulOrder === "ijk" ? axes : mg.swapLastTwo(axes);
    w.fill(() => float.constant(0));
    w.forEach(inOrder([rows, columns, depth]), (indices) => {
      const [i, j, k] = inOrder(indices);
      w.update([i, j], (total) => float.add(total, float.mul(w.load(lhs, [i, k]), w.load(rhs, [k, j]))));
    });
  }),
]);

const elementwiseNest: Nest = (op, w) =>
  w.fill((indices) =>
    computeElement(
      w.e.float,
      op,
      w.inputs.map((input) => w.load(input, indices)),
    ),
  );

/** Undefined for an op that is not a computation. */
export const nestFor = (op: Operation): Nest | undefined =>
  isElementwise(op) ? elementwiseNest : NESTS.get(op.definition);
