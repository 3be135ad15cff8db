import { DYNAMIC, index as indexType, memrefType, type Value } from "@mountain-goat/ir-core";
import { arith, memref } from "@mountain-goat/ir-core/dialects";
import { allocate, countAsFloat } from "../emit/buffers.ts";
import type { Index } from "../emit/index-math.ts";
import type { NestWriter } from "./nest-writer.ts";

/** A merge sort of each row's places, from runs of one up, going to and fro between the two rows of `places`. */
export function writeArgsort(w: NestWriter, input: Value, output: Value): void {
  const { e } = w;
  const { index, float } = e;
  const sizes = w.sizesOf(input);
  const length = sizes[sizes.length - 1];
  const places = allocate(e, [2, length], memrefType([2, typeof length === "number" ? length : DYNAMIC], indexType));
  const below = (lhs: Index, rhs: Index): Value =>
    e.value(arith.CmpI, { predicate: "slt", lhs: index.value(lhs), rhs: index.value(rhs) });
  const pick = (condition: Value, a: Index, b: Index): Value =>
    e.value(arith.Select, { condition, true_value: index.value(a), false_value: index.value(b) });

  w.forEach(sizes.slice(0, -1), (row) => {
    const merge = (side: Value, start: Index, run: Value): void => {
      const [middle, end] = [run, index.mul(run, 2)].map((reach) => index.min(index.add(start, reach), length));
      e.fold({ from: start, to: end }, [index.value(start), index.value(middle)], (next, [left, right]) => {
        const [a, b] = [left, right].map((head) => w.load(places, [side, index.min(head, index.add(end, -1))]));
        const [keyA, keyB] = [a, b].map((place) => w.load(input, [...row, place]));
        // A NaN goes before nothing, and anything else goes before a NaN.
        const isBefore = e.value(arith.AndI, {
          lhs: float.compare(keyB, "ult", keyA),
          rhs: float.compare(keyB, "ord", keyB),
        });
        const prefersRight = e.value(arith.AndI, { lhs: below(right, end), rhs: isBefore });
        const takesRight = e.value(arith.OrI, { lhs: prefersRight, rhs: below(index.add(middle, -1), left) });
        w.store(pick(takesRight, b, a), places, [index.sub(1, side), next]);
        return [pick(takesRight, left, index.add(left, 1)), pick(takesRight, index.add(right, 1), right)];
      });
    };
    e.loop({ to: length }, (i) => w.store(index.value(i), places, [0, i]));
    const [side] = e.repeatWhile(
      [index.value(0), index.value(1)],
      ([, run]) => below(run, length),
      ([from, run]) => {
        e.loop({ to: length, step: index.mul(run, 2) }, (start) => merge(from, start, run));
        return [index.sub(1, from), index.mul(run, 2)].map((value) => index.value(value));
      },
    );
    e.loop({ to: length }, (i) => w.store(countAsFloat(e, w.load(places, [side, i])), output, [...row, i]));
  });
  e.create(memref.Dealloc, { memref: places });
}
