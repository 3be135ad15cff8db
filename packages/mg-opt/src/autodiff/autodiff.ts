import {
  type Block,
  Builder,
  DYNAMIC,
  definePass,
  isRemovable,
  type Operation,
  type OpView,
  SymbolTable,
  type Value,
} from "@mountain-goat/ir-core";
import { arith, mg, tensor } from "@mountain-goat/ir-core/dialects";
import { checkSizes } from "../tensors/check-sizes.ts";
import { dropMarkers, holdsGrad } from "../tensors/expand.ts";
import { specializeShapes } from "../tensors/specialize-shapes.ts";
import { blocksOf, tensorFunctions } from "../tensors/tensor-code.ts";
import { Callees } from "./callees.ts";
import { Flow } from "./flow.ts";
import { prune } from "./prune.ts";
import { Sweep } from "./sweep.ts";

function checkOneElement(b: Builder, output: mg.Tensor): void {
  for (const [axis, size] of output.type.shape.entries()) {
    if (size !== DYNAMIC) continue;
    const message = `mg.grad: the value must have one element, but has another size in dimension ${axis}`;
    b.create(mg.CheckEqual, { first: tensor.dim(b, output, axis), second: arith.indexConstant(b, 1), message });
  }
}

/** Replaces the grads of a function from first to last, so that each finds only ordinary ops behind it. */
class Differentiator {
  /** The ops met so far, counted in the order written. */
  private readonly order = new Map<Operation | undefined, number>();
  /** The blocks around the op that is being looked at. */
  private readonly open = new Set<Block | undefined>();

  constructor(
    private readonly flow: Flow,
    private readonly callees: Callees,
  ) {}

  visit(parent: Operation): void {
    this.order.set(parent, this.order.size);
    for (const block of blocksOf(parent)) {
      this.open.add(block);
      for (let op = block.first; op; ) {
        const grad = mg.Grad.match(op);
        if (grad) op = this.replace(grad, block);
        else {
          this.visit(op);
          op = op.next;
        }
      }
      this.open.delete(block);
    }
  }

  /** Gives the first of the ops that now stand in its place. */
  private replace({ op, output, variables }: OpView<typeof mg.Grad>, block: Block): Operation | undefined {
    const { flow, callees } = this;
    const { previous, location } = op;
    const path = flow.between(variables, [output], this.isBefore(variables));
    const sweep = new Sweep({ flow, callees, location, variables: new Set(variables), path }, Builder.before(op));
    checkOneElement(sweep.t.builder, output);
    const ops = new Set(
      [...path].flatMap(({ definingOp }) => (definingOp && this.open.has(definingOp.block) ? [definingOp] : [])),
    );
    const seed = sweep.t.stretch(
      1,
      output.type.shape.map(() => 1),
    );
    sweep.run(
      [...ops].sort((a, b) => this.placeOf(a) - this.placeOf(b)),
      [[output, { value: seed }]],
    );
    op.replaceWith(variables.map((variable) => sweep.cotangents.spelledOut(variable)[0]));
    callees.writeBodies();
    return previous ? previous.next : block.first;
  }

  /** A test for where the search back can stop, so that a grad costs nothing for what precedes its variables. */
  private isBefore(variables: readonly Value[]): (value: Value) => boolean {
    const earliest = variables.reduce(
      (least, { definingOp, block }) => Math.min(least, this.placeOf(definingOp ?? block?.parentOp)),
      this.order.size,
    );
    // What a loop around the grad carries is bound afresh on each trip.
    return ({ definingOp, block }) => (definingOp ? this.placeOf(definingOp) < earliest : this.open.has(block));
  }

  /** An op that was added to save a loop's values has no place of its own, and is never skipped. */
  private placeOf(op: Operation | undefined): number {
    return this.order.get(op) ?? this.order.size;
  }
}

export const autodiffPass = definePass({
  name: "mg-autodiff",
  summary: "Replace each mg.grad by the ops that compute it, in reverse mode",
  needsModule: true,
  run(module) {
    if (!holdsGrad(module)) return dropMarkers(module);
    // First, so that a check names the program's own op, and stays when only a derivative needs that op's sizes.
    checkSizes(module);
    const symbols = new SymbolTable(module);
    const flow = new Flow(symbols);
    const callees = new Callees(symbols, flow);
    const owners = new Set(tensorFunctions(module).filter(holdsGrad));
    const done = new Set<Operation>();
    for (const owner of owners) {
      for (const op of flow.calleesFirst(owner, (each) => done.has(each))) {
        if (owners.has(op)) new Differentiator(flow, callees).visit(op);
        done.add(op);
      }
    }
    dropMarkers(module);
    for (const op of [...owners, ...callees.made]) {
      specializeShapes(op);
      prune(op, (inner) => !isRemovable(inner));
    }
    return true;
  },
});
