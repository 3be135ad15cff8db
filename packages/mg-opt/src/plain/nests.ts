// The plain lowering of each computation: a nest of scalar loops, with every sum taken in index order.
import { constantIntegerOf, type Operation, type Value } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { computeElement, isElementwise, reductionRule } from "../emit/arithmetic.ts";
import { countAsFloat } from "../emit/buffers.ts";
import type { Index } from "../emit/index-math.ts";
import { entry, type OpAction } from "../op-table.ts";
import type { Checks } from "../runtime/checks.ts";
import { writeArgsort } from "./argsort.ts";
import type { Indices, NestWriter } from "./nest-writer.ts";

export type MatmulOrder = "ijk" | "ikj";

export interface NestContext {
  readonly w: NestWriter;
  readonly checks: Checks;
  /** What stands for each operand. */
  readonly inputs: readonly Value[];
  /** For an op that `changesItsInput`, it holds that input already. */
  readonly output: Value;
  readonly matmulOrder: MatmulOrder;
}

export const changesItsInput = (op: Operation | undefined): boolean => mg.Update.is(op) || mg.AddAt.is(op);

const shifted = ({ e }: NestWriter, indices: Indices, offsets: readonly Value[]): Indices =>
  offsets.map((offset, axis) => e.index.add(indices[axis] ?? 0, constantIntegerOf(offset) ?? offset));

export const writePart = (w: NestWriter, part: Value, whole: Value, offsets: readonly Value[]): void =>
  w.forEach(w.sizesOf(part), (indices) => w.store(w.load(part, indices), whole, shifted(w, indices, offsets)));

/** Calls `body` for each element that `mg.take` takes from `source`, with its indices in the result and in the source. */
function forEachTaken(
  { w, checks }: NestContext,
  source: Value,
  picks: Value,
  body: (taken: Indices, from: Indices) => void,
): void {
  const [count, ...rest] = w.sizesOf(source);
  w.forEach(w.sizesOf(picks), (outer) => {
    const place = checks.position(checks.wholeNumber(w.load(picks, outer), "an index"), count);
    w.forEach(rest, (inner) => body([...outer, ...inner], [place, ...inner]));
  });
}

const NESTS = new Map<unknown, OpAction<NestContext>>([
  entry(mg.Broadcast, ({ input: { type } }, { w, inputs, output }) =>
    w.fill(output, (indices) =>
      w.load(
        inputs[0],
        indices.slice(indices.length - type.rank).map((i, axis) => (type.shape[axis] === 1 ? 0 : i)),
      ),
    ),
  ),
  // Only a scalar comes here: any other tensor keeps its buffer.
  entry(mg.Reshape, (_, { w, inputs, output }) => w.fill(output, () => inputs[0])),
  entry(mg.Transpose, (_, { w, inputs, output }) =>
    w.fill(output, (indices) => w.load(inputs[0], mg.swapLastTwo(indices))),
  ),
  entry(mg.Permute, ({ permutation }, { w, inputs, output }) =>
    w.fill(output, (indices) =>
      w.load(
        inputs[0],
        indices.map((_, axis) => indices[permutation.indexOf(axis)]),
      ),
    ),
  ),
  entry(mg.Iota, (_, { w, output }) => w.fill(output, ([i]) => countAsFloat(w.e, i))),
  entry(mg.Slice, ({ offsets }, { w, inputs, output }) =>
    w.fill(output, (indices) => w.load(inputs[0], shifted(w, indices, offsets))),
  ),
  entry(mg.Update, ({ offsets }, { w, inputs: [, part], output }) => writePart(w, part, output, offsets)),
  entry(mg.Gram, (_, { w, inputs: [lhs, rhs], output }) => {
    const { float } = w.e;
    w.fill(output, () => float.constant(0));
    w.forEach([w.sizesOf(lhs)[0], ...w.sizesOf(output)], ([k, i, j]) =>
      w.update(output, [i, j], (total) => float.add(total, float.mul(w.load(lhs, [k, i]), w.load(rhs, [k, j])))),
    );
  }),
  entry(mg.Take, (_, context) => {
    const {
      w,
      inputs: [source, picks],
      output,
    } = context;
    forEachTaken(context, source, picks, (taken, from) => w.store(w.load(source, from), output, taken));
  }),
  entry(mg.AddAt, (_, context) => {
    const {
      w,
      inputs: [, picks, values],
      output,
    } = context;
    forEachTaken(context, output, picks, (taken, from) =>
      w.update(output, from, (total) => w.e.float.add(total, w.load(values, taken))),
    );
  }),
  entry(mg.Argsort, (_, { w, inputs, output }) => writeArgsort(w, inputs[0], output)),
  entry(mg.Cumsum, ({ axis, reverse }, { w, inputs: [input], output }) => {
    const { e } = w;
    const sizes = w.sizesOf(input);
    const place = (step: Index): Index => (reverse ? e.index.sub(e.index.add(sizes[axis], -1), step) : step);
    w.forEach(sizes.slice(0, axis), (outer) => {
      if (axis === sizes.length - 1) {
        // Starting from -0 leaves the first element as it is.
        e.fold({ to: sizes[axis] }, [e.float.constant(-0)], (step, [total]) => {
          const next = e.float.add(total, w.load(input, [...outer, place(step)]));
          w.store(next, output, [...outer, place(step)]);
          return [next];
        });
        return;
      }
      // Each slice is added to the one before, so that memory is read in order.
      const fillSlice = (step: Index, earlier?: Index): void => {
        const [here, before] = [place(step), earlier === undefined ? undefined : place(earlier)];
        w.forEach(sizes.slice(axis + 1), (inner) => {
          const element = w.load(input, [...outer, here, ...inner]);
          const total =
            before === undefined ? element : e.float.add(w.load(output, [...outer, before, ...inner]), element);
          w.store(total, output, [...outer, here, ...inner]);
        });
      };
      e.loop({ to: e.index.min(sizes[axis], 1) }, (step) => fillSlice(step));
      e.loop({ from: 1, to: sizes[axis] }, (step) => fillSlice(step, e.index.sub(step, 1)));
    });
  }),
  entry(mg.Reduce, ({ axis, kind }, { w, inputs: [input], output }) => {
    const { float } = w.e;
    const { identity, combine, averages } = reductionRule(kind);
    const sizes = w.sizesOf(input);
    w.fill(output, () => float.constant(identity));
    w.forEach(sizes, (indices) =>
      w.update(output, indices.with(axis, 0), (total) => combine(float, total, w.load(input, indices))),
    );
    if (!averages) return;
    const count = countAsFloat(w.e, sizes[axis]);
    w.fill(output, (indices) => float.div(w.load(output, indices), count));
  }),
  entry(mg.Matmul, (_, { w, inputs: [lhs, rhs], output, matmulOrder }) => {
    const { float } = w.e;
    const inOrder = (axes: Indices): Indices => (matmulOrder === "ijk" ? axes : mg.swapLastTwo(axes));
    w.fill(output, () => float.constant(0));
    w.forEach(inOrder([...w.sizesOf(output), w.sizesOf(lhs).at(-1) as Index]), (indices) => {
      const [batch, [i, j, k]] = [indices.slice(0, -3), inOrder(indices).slice(-3)];
      w.update(output, [...batch, i, j], (total) =>
        float.add(total, float.mul(w.load(lhs, [...batch, i, k]), w.load(rhs, [...batch, k, j]))),
      );
    });
  }),
]);

const elementwiseNest: OpAction<NestContext> = (op, { w, inputs, output }) =>
  w.fill(output, (indices) =>
    computeElement(
      w.e.float,
      op,
      inputs.map((input) => w.load(input, indices)),
    ),
  );

/** Undefined for an op that is not a computation. */
export const nestFor = (op: Operation): OpAction<NestContext> | undefined =>
  isElementwise(op) ? elementwiseNest : NESTS.get(op.definition);
