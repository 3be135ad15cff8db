import { type Builder, DYNAMIC, definedBy, sameElements, type Value } from "@mountain-goat/ir-core";
import { mg, tensor } from "@mountain-goat/ir-core/dialects";
import { castTo, permute, reduce, resize, shaped } from "../tensors/build.ts";

type Tensor = mg.Tensor;
export type Term = Tensor | number;
type Elementwise = typeof mg.Neg | typeof mg.Add | typeof mg.Where;

/** The one scalar that fills a tensor, or else the tensor. */
function narrowest(term: Term): Term {
  if (typeof term === "number") return term;
  const source = definedBy(term, mg.Broadcast)?.input;
  const narrow = source?.type.rank === 0 ? source : term;
  return mg.numberIn(narrow) ?? narrow;
}

const hasAxes = (term: Term): term is Tensor => typeof term !== "number" && term.type.rank > 0;

/** The number that all of its elements are known to be. */
export function numberOf(term: Term): number | undefined {
  const narrow = narrowest(term);
  return typeof narrow === "number" ? narrow : undefined;
}

/**
 * The arithmetic that derivatives are written in. It leaves out what has no effect, such as a product with one, and
 * works on a tensor of equal elements as on a scalar.
 */
export class Algebra {
  constructor(public builder: Builder) {}

  /** Any elementwise op. */
  apply(definition: Elementwise, ...terms: Term[]): Tensor {
    const operands = terms.map((term) => this.tensor(narrowest(term)));
    const shapes = operands.filter(hasAxes).map(({ type }) => type.shape);
    const shape = shapes[0]?.map((_, axis) => shapes.find((each) => each[axis] !== DYNAMIC)?.[axis] ?? DYNAMIC);
    const { results } = this.builder.generic(definition, { operands, resultTypes: [mg.tensorOf(shape ?? [])] });
    return this.widen(results[0] as Tensor, terms);
  }

  add(a: Term, b: Term): Tensor {
    if (numberOf(a) === 0) return this.widen(b, [a]);
    const negated = typeof b === "number" ? undefined : definedBy(b, mg.Neg)?.input;
    return negated ? this.sub(a, negated) : this.folding(mg.Add, a, b, (x, y) => x + y);
  }

  sub(a: Term, b: Term): Tensor {
    return this.folding(mg.Sub, a, b, (x, y) => x - y);
  }

  mul(a: Term, b: Term): Tensor {
    for (const [factor, other] of [
      [a, b],
      [b, a],
    ]) {
      if (numberOf(factor) === 1) return this.widen(other, [factor]);
      if (numberOf(factor) === -1) return this.widen(this.neg(other), [factor]);
    }
    return this.folding(mg.Mul, a, b, (x, y) => x * y);
  }

  div(a: Term, b: Term): Tensor {
    return numberOf(b) === 1 ? this.widen(a, [b]) : this.folding(mg.Div, a, b, (x, y) => x / y);
  }

  neg(a: Term): Tensor {
    const known = numberOf(a);
    if (known !== undefined) return this.widen(-known, [a]);
    return definedBy(this.tensor(a), mg.Neg)?.input ?? this.apply(mg.Neg, a);
  }

  where(condition: Tensor, chosen: Term, otherwise: Term): Tensor {
    return this.apply(mg.Where, condition, chosen, otherwise);
  }

  tensor(term: Term): Tensor {
    return typeof term === "number" ? mg.scalarConstant(this.builder, term) : term;
  }

  /** The size of an axis, as a scalar. */
  size(input: Tensor, axis: number): Term {
    const size = input.type.shape[axis];
    return size === DYNAMIC
      ? (this.builder.value(mg.FromIndex, { input: tensor.dim(this.builder, input, axis) }) as Tensor)
      : size;
  }

  cast(input: Tensor, like: Tensor): Tensor {
    return hasAxes(narrowest(input)) || input.type === like.type
      ? (castTo(this.builder, input, like) as Tensor)
      : this.stretch(input, mg.extentsOf(like));
  }

  zerosLike(like: Tensor): Tensor {
    return this.stretch(0, mg.extentsOf(like));
  }

  stretch(input: Term, extents: readonly mg.Extent[]): Tensor {
    const source = this.tensor(narrowest(input));
    return sameElements<unknown>(source.type.shape, extents)
      ? source
      : resize(this.builder, mg.Broadcast, source, extents);
  }

  reshape(input: Tensor, extents: readonly mg.Extent[]): Tensor {
    if (sameElements<unknown>(input.type.shape, extents)) return input;
    return this.rearranged(input, extents, () => resize(this.builder, mg.Reshape, input, extents));
  }

  permute(input: Tensor, order: readonly number[]): Tensor {
    const extents = mg.extentsOf(input);
    return this.rearranged(
      input,
      order.map((axis) => extents[axis]),
      () => permute(this.builder, input, order),
    );
  }

  transpose(input: Tensor): Tensor {
    return (
      definedBy(input, mg.Transpose)?.input ??
      this.builder.create(mg.Transpose, { input, result: mg.tensorOf(mg.swapLastTwo(input.type.shape)) }).result
    );
  }

  matmul(lhs: Tensor, rhs: Tensor): Tensor {
    const result = mg.tensorOf([...lhs.type.shape.slice(0, -1), ...rhs.type.shape.slice(-1)]);
    return this.builder.create(mg.Matmul, { lhs, rhs, result }).result;
  }

  sum(input: Tensor, axis: number): Tensor {
    return reduce(this.builder, input, axis, "sum");
  }

  /** Undoes a stretch of `like`. The last axes go first, since those sums fuse with what made their input. */
  sumTo(input: Tensor, like: Tensor): Tensor {
    if (like.type.rank === 0 && input.type.rank > 1)
      return this.sumTo(this.reshape(input, [mg.extentsOf(input)]), like);
    const added = input.type.rank - like.type.rank;
    const total = input.type.shape.reduceRight(
      (sum, size, axis) => (size !== 1 && (like.type.shape[axis - added] ?? 1) === 1 ? this.sum(sum, axis) : sum),
      input,
    );
    return added > 0 ? this.reshape(total, mg.extentsOf(like)) : total;
  }

  slice(input: Tensor, offsets: readonly Value[], extents: readonly mg.Extent[]): Tensor {
    return this.rearranged(input, extents, () => {
      const { sizes, type } = shaped(this.builder, extents);
      return this.builder.create(mg.Slice, { input, offsets, sizes, result: type }).result;
    });
  }

  update(input: Tensor, offsets: readonly Value[], part: Tensor): Tensor {
    return this.builder.create(mg.Update, { input, offsets, part, result: input.type }).result;
  }

  private rearranged(input: Tensor, extents: readonly mg.Extent[], move: () => Tensor): Tensor {
    return hasAxes(narrowest(input)) ? move() : this.stretch(input, extents);
  }

  private folding(definition: Elementwise, a: Term, b: Term, fold: (x: number, y: number) => number): Tensor {
    const [x, y] = [a, b].map(numberOf);
    return x === undefined || y === undefined ? this.apply(definition, a, b) : this.widen(fold(x, y), [a, b]);
  }

  /** A scalar result gets the shape that the operands have. */
  private widen(result: Term, operands: readonly Term[]): Tensor {
    const like = operands.find(hasAxes);
    return like && !hasAxes(result) ? this.stretch(result, mg.extentsOf(like)) : this.tensor(result);
  }
}
