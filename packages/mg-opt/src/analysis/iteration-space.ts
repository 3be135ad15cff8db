// The index values of one function as affine expressions, and the conditions under which each block runs.
// Dimension `k` is the counter of the loop that has `k` counters around it; symbols are numbered as they are met.
import {
  type AffineExpr,
  affineDim,
  affineMod,
  affineSub,
  affineSymbol,
  type Block,
  constantIntegerOf,
  DYNAMIC,
  definedBy,
  formatAffine,
  isAffineVariable,
  isolatedFromAbove,
  MemRefType,
  type Operation,
  substituteAffine,
  type Value,
} from "@mountain-goat/ir-core";
import { affine, memref } from "@mountain-goat/ir-core/dialects";
import { withoutCasts } from "./buffers.ts";
import { atMost, below, type Clause } from "./constraints.ts";

/** Undefined where a value is no affine function of counters and symbols. */
export type Known = AffineExpr | undefined;

export interface Domain {
  /** How many counters are in scope. */
  readonly depth: number;
  readonly clauses: readonly Clause[];
  /** Equal for equal clauses. */
  readonly id: number;
}

/** Along a chain of `affine.apply` ops, an expression could double at each. */
const MOST_TERMS = 64;
const LONGEST_CHAIN = 64;

const termCount = (expr: AffineExpr): number =>
  typeof expr === "number" || isAffineVariable(expr) ? 1 : termCount(expr.lhs) + termCount(expr.rhs);

const isExact = (expr: AffineExpr): boolean =>
  typeof expr === "number" ? Math.abs(expr) < 2 ** 48 : isAffineVariable(expr) || [expr.lhs, expr.rhs].every(isExact);

export const isKnown = (expr: Known): expr is AffineExpr => expr !== undefined;

/** The place of a key among those that the table has been given. */
export function numberIn<Key>(table: Map<Key, number>, key: Key): number {
  const number = table.get(key) ?? table.size;
  table.set(key, number);
  return number;
}

function rangesOf(op: Operation): { lower: affine.Application; upper: affine.Application; step: number }[] {
  const [loop, nest] = [affine.For.match(op), affine.Parallel.match(op)];
  if (loop) return [{ lower: affine.boundsOf(loop)[0], upper: affine.boundsOf(loop)[1], step: loop.step }];
  if (!nest) return [];
  const [lower, upper] = [affine.parallelBounds(nest, "lower"), affine.parallelBounds(nest, "upper")];
  return nest.steps.map((step, i) => ({ lower: lower[i], upper: upper[i], step }));
}

export class IterationSpace {
  private readonly validity = new affine.Validity();
  private readonly expressions = new Map<Value, Known>();
  private readonly symbols = new Map<Value | string, number>();
  private readonly domains = new Map<Block, Domain>();
  private readonly domainIds = new Map<string, number>();

  resultsOf({ map, operands }: affine.Application, chain = 0): Known[] {
    const inputs = operands.map((operand) => this.expressionOf(operand, chain));
    return map.results.map((result) => {
      let isAffine = true;
      const expr = substituteAffine(result, (variable) => {
        const input = affine.operandFor(map, inputs, variable);
        isAffine &&= isKnown(input);
        return input ?? variable;
      });
      return isAffine && isExact(expr) && termCount(expr) <= MOST_TERMS ? expr : undefined;
    });
  }

  expressionOf(value: Value, chain = 0): Known {
    if (!this.expressions.has(value)) {
      const derived = chain < LONGEST_CHAIN ? this.derive(value, chain + 1) : undefined;
      this.expressions.set(value, derived ?? (this.validity.isSymbol(value) ? this.symbol(value) : undefined));
    }
    return this.expressions.get(value);
  }

  domainOf(block: Block | undefined): Domain {
    const owner = block?.parentOp;
    if (!block || !owner || owner.has(isolatedFromAbove)) return { depth: 0, clauses: [], id: -1 };
    const domain = this.domains.get(block) ?? this.narrow(this.domainOf(owner.block), owner, block);
    this.domains.set(block, domain);
    return domain;
  }

  private symbol(key: Value | string): AffineExpr {
    return affineSymbol(numberIn(this.symbols, key));
  }

  private derive(value: Value, chain: number): Known {
    const constant = constantIntegerOf(value);
    if (constant !== undefined) return isExact(constant) ? constant : undefined;
    const apply = definedBy(value, affine.Apply);
    if (apply) return this.resultsOf({ map: apply.map, operands: apply.mapOperands }, chain)[0];
    const dim = definedBy(value, memref.Dim);
    if (dim) return this.validity.isSymbol(value) ? this.sizeOf(dim.source, dim.index, chain) : undefined;
    const owner = value.argument?.block.parentOp;
    if (!owner || value.position >= rangesOf(owner).length) return undefined;
    return affineDim(this.domainOf(owner.block).depth + value.position);
  }

  /** Every `memref.dim` of one axis is the same symbol. */
  private sizeOf(view: Value, index: Value, chain: number): Known {
    const [source, axis] = [withoutCasts(view), constantIntegerOf(index)];
    if (axis === undefined || !(source.type instanceof MemRefType)) return undefined;
    const declared = source.type.shape[axis];
    const size = declared === DYNAMIC ? memref.givenSizes(source)?.[axis] : declared;
    if (size === undefined) return this.symbol(`${numberIn(this.symbols, source)} ${axis}`);
    return typeof size === "number" ? size : this.expressionOf(size, chain);
  }

  private narrow(outer: Domain, owner: Operation, block: Block): Domain {
    const ranges = rangesOf(owner);
    const added = ranges.flatMap(({ lower, upper, step }, i) => {
      const [counter, starts] = [affineDim(outer.depth + i), this.resultsOf(lower)];
      const [start] = starts;
      const isStrided = step > 1 && starts.length === 1 && isKnown(start);
      return [
        ...starts.filter(isKnown).map((bound) => atMost(bound, counter)),
        ...this.resultsOf(upper).flatMap((bound) => (isKnown(bound) ? [below(counter, bound)] : [])),
        ...(isStrided ? [atMost(affineMod(affineSub(counter, start), step), 0)] : []),
      ];
    });
    added.push(...this.branchClauses(owner, block));
    const depth = outer.depth + ranges.length;
    const text = added.map((clause) => clause.map((expr) => formatAffine(expr)).join("|"));
    return {
      depth,
      clauses: [...outer.clauses, ...added],
      id: numberIn(this.domainIds, `${outer.id} ${depth} ${text}`),
    };
  }

  private branchClauses(owner: Operation, block: Block): Clause[] {
    const branch = affine.If.match(owner);
    if (!branch) return [];
    const results = this.resultsOf(affine.constraintsOf(branch));
    const holding = results.flatMap((expr, i) => {
      if (!isKnown(expr)) return [];
      return branch.condition.constraints[i].relation === "==" ? [expr, affineSub(0, expr)] : [expr];
    });
    if (block.region === branch.thenRegion) return holding.map((expr) => [expr]);
    return results.every(isKnown) ? [holding.flatMap((expr) => below(expr, 0))] : [];
  }
}
