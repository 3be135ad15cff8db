// What a check works out from tensors that a loop keeps, such as its labels, is worked out and fetched ahead of the loop.
// The check itself stays, so the program still fails where its source says.
import { blockOf, type Operation, pure, type Value } from "@mountain-goat/ir-core";
import { tensor } from "@mountain-goat/ir-core/dialects";
import { isElementwise } from "../../emit/arithmetic.ts";
import { isAllStatic, rankOf } from "../../tensors/tensor-code.ts";
import { outermostLoop } from "./device-scalars.ts";

/** Looking no further back than this keeps the pass linear. */
const MOST_OPS = 64;

/** Whether the op relies on no check of sizes or of an index, which it would otherwise overtake. */
function needsNoCheck(op: Operation): boolean {
  if (!op.has(pure) || op.regions.length > 0) return false;
  const tensors = new Set(op.operands.filter((operand) => rankOf(operand) > 0));
  if (isElementwise(op) && tensors.size === 1 && [...tensors][0].type === op.results[0].type) return true;
  const isScalarWork = tensors.size === 0 && op.results.every((result) => rankOf(result) === 0);
  if (isScalarWork) return op.definition.spec.isSpeculatable?.(op.definition.view(op)) ?? true;
  return isAllStatic(op) || tensor.Dim.is(op);
}

/** Moves all that `verdict` is computed from out of each loop that changes none of it. `trusted` ops need no check. */
export function hoistVerdict(verdict: Value, trusted: ReadonlySet<Operation>): void {
  const { definingOp: last } = verdict;
  const loop = last && outermostLoop(last, []);
  if (!last || !loop || loop === last) return;
  const [seen, ops, leaves] = [new Set<Value>(), [] as Operation[], [] as Value[]];
  const visit = (value: Value): void => {
    if (seen.has(value)) return;
    seen.add(value);
    const { definingOp: op } = value;
    const isInside = loop.regions.some((region) => region.defines(value));
    if (op && isInside && seen.size <= MOST_OPS && (trusted.has(op) || needsNoCheck(op))) {
      op.operands.forEach(visit);
      ops.push(op);
    } else leaves.push(value);
  };
  visit(verdict);
  const anchor = outermostLoop(last, leaves);
  if (anchor === last) return;
  for (const op of ops)
    if (anchor.regions.some((region) => region.defines(op.results[0]))) blockOf(anchor).insert(op, anchor);
}
