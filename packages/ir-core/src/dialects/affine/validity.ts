// MLIR's rules for which values may be the dimensions and symbols of an affine op.
import { isolatedFromAbove } from "../../define/traits.ts";
import type { SymbolTables } from "../../ir/symbols.ts";
import { DYNAMIC, index, type ShapedType } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { constantOf } from "../../rewrite/fold.ts";
import { knownAxis } from "../common/shaped.ts";
import { givenSizes, Dim as MemRefDim } from "../memref/access.ts";
import { Alloc } from "../memref/buffers.ts";
import { Cast, SubView, View } from "../memref/views.ts";
import { Dim as TensorDim } from "../tensor/ops.ts";
import { expectInputs, type Inputs } from "./application.ts";

/** A symbol is fixed throughout its function, and may serve as a dimension too. */
const Role = { None: 0, Dim: 1, Symbol: 2 };
type Role = number;

/** An unknown op may be a scope, as a function is. */
function isTopLevel(value: Value): boolean {
  const owner = value.block?.parentOp;
  return owner !== undefined && (owner.has(isolatedFromAbove) || !owner.definition.isRegistered);
}

/** The value's role, or the values of whose roles it has the weakest. */
function judge(value: Value): Role | readonly Value[] {
  const op = value.definingOp;
  if (value.type !== index) return Role.None;
  if (isTopLevel(value) || constantOf(value)) return Role.Symbol;
  if (!op) return ["affine.for", "affine.parallel"].includes(value.block?.parentOp?.name ?? "") ? Role.Dim : Role.None;
  if (op.name === "affine.apply") return op.operands;
  const dim = MemRefDim.match(op) ?? TensorDim.match(op);
  if (!dim || isTopLevel(dim.source)) return dim ? Role.Symbol : Role.None;
  const source = Cast.match(dim.source.definingOp)?.source ?? dim.source;
  const axis = knownAxis({ source, index: dim.index });
  if (axis === undefined || ![Alloc, View, SubView].some((kind) => kind.is(source.definingOp))) return Role.None;
  const size = (source.type as ShapedType).shape[axis] === DYNAMIC ? givenSizes(source)?.[axis] : 0;
  return typeof size === "object" ? [size] : Role.Symbol;
}

/** It remembers its answers, which hold until ops are moved. */
export class Validity {
  private readonly roles = new Map<Value, Role>();

  isSymbol(value: Value): boolean {
    return this.roleOf(value) === Role.Symbol;
  }

  isDim(value: Value): boolean {
    return this.roleOf(value) !== Role.None;
  }

  private roleOf(wanted: Value): Role | undefined {
    const { roles } = this;
    const pending = [{ value: wanted, isOpen: false }];
    for (let top = pending.pop(); top; top = pending.pop()) {
      const { value, isOpen } = top;
      if (roles.has(value) && !isOpen) continue;
      const verdict = judge(value);
      if (typeof verdict === "number") roles.set(value, verdict);
      else if (isOpen) {
        const weakest = verdict.reduce(
          (least: Role, each) => Math.min(least, roles.get(each) ?? Role.None),
          Role.Symbol,
        );
        roles.set(value, weakest === Role.Dim && value.definingOp?.name !== "affine.apply" ? Role.None : weakest);
      } else {
        // Until its operands are judged it counts as invalid, which ends a cycle in code that cannot be reached.
        roles.set(value, Role.None);
        pending.push({ value, isOpen: true });
        for (const operand of verdict) pending.push({ value: operand, isOpen: false });
      }
    }
    return roles.get(wanted);
  }
}

/** One for each run of the verifier, which has symbol tables of its own. */
const validities = new WeakMap<SymbolTables, Validity>();

/** The subscripts of an access need only be dimensions, whatever their map calls them. */
export function verifyOperands(
  inputs: Inputs,
  operands: readonly Value[],
  run: SymbolTables,
  { areSubscripts = false } = {},
): string | undefined {
  const validity = validities.get(run) ?? new Validity();
  validities.set(run, validity);
  const problem = (operand: Value, i: number): string | undefined => {
    if (areSubscripts)
      return validity.isDim(operand) ? undefined : "index must be a valid dimension or symbol identifier";
    if (i < inputs.dims) return validity.isDim(operand) ? undefined : "operand cannot be used as a dimension id";
    return validity.isSymbol(operand) ? undefined : "operand cannot be used as a symbol";
  };
  return expectInputs(inputs, operands) ?? operands.map(problem).find(Boolean);
}
