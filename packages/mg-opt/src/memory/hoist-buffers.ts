import { blockOf, type Operation, sameElements, type Value } from "@mountain-goat/ir-core";
import { memref, scf } from "@mountain-goat/ir-core/dialects";
import { eliminateCommonSubexpressions } from "../transforms/cse.ts";
import { hoistLoopInvariants } from "../transforms/loop-invariant-code-motion.ts";

const isLoop = (op: Operation): boolean => scf.For.is(op) || scf.While.is(op);
const isDefinedIn = (loop: Operation, value: Value): boolean => loop.regions.some((region) => region.defines(value));

/** A size that is worked out in the loop may be nonsense until a check or a branch there has passed it. */
function isSafeEarly({ parentOp: loop, operands }: Operation): boolean {
  return !!loop && isLoop(loop) && operands.every((size) => memref.Dim.is(size.definingOp) || !isDefinedIn(loop, size));
}

/** Moves the buffers that each trip would allocate and free out of the loop. Equal ones that never meet become one. */
function hoistFrom(loop: Operation, movable: ReadonlySet<Operation>): void {
  const isInvariant = (alloc: Operation): boolean =>
    alloc.parentOp === loop && !alloc.operands.some((size) => isDefinedIn(loop, size));
  const spare: Operation[] = [];
  const allocOf = new Map<Operation, Operation>();
  for (const op of loop.descendants()) {
    const freed = allocOf.get(op);
    if (freed) spare.push(freed);
    const [buffer] = op.results;
    const dealloc =
      movable.has(op) &&
      isInvariant(op) &&
      buffer.users.find((user) => memref.Dealloc.is(user) && user.block === op.block);
    if (!dealloc) continue;
    const place = spare.findIndex(
      (other) => other.results[0].type === buffer.type && sameElements(other.operands, op.operands),
    );
    const [twin] = place < 0 ? [] : spare.splice(place, 1);
    allocOf.set(dealloc, twin ?? op);
    if (twin) {
      dealloc.erase();
      op.replaceWith(twin.results);
    } else {
      blockOf(loop).insert(op, loop);
      blockOf(loop).insert(dealloc, loop.next);
    }
  }
}

/** For the buffers, among `allocs`, whose sizes are known only at run time but are the same on every trip. */
export function hoistBuffers(owner: Operation, allocs: readonly Operation[]): void {
  const movable = new Set(allocs.filter((alloc) => alloc.uses.length > 0 && isSafeEarly(alloc)));
  const loops = owner.descendants("post").filter(isLoop);
  if (movable.size === 0 || loops.length === 0) return;
  hoistLoopInvariants(owner);
  eliminateCommonSubexpressions(owner);
  for (const loop of loops) if (loop.block) hoistFrom(loop, movable);
}
