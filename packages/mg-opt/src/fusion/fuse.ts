import {
  Block,
  Builder,
  definePass,
  eraseDeadOps,
  integerOption,
  type Operation,
  SymbolTable,
  typesOf,
  unitAttr,
  type Value,
} from "@mountain-goat/ir-core";
import { func, mg } from "@mountain-goat/ir-core/dialects";
import { checkSizes } from "../tensors/check-sizes.ts";
import { addOwnFunction } from "../tensors/seal-symbols.ts";
import { blocksOf, rankOf, tensorFunctions } from "../tensors/tensor-code.ts";
import { groupOps, isSlight } from "./group-ops.ts";
import { isKernel, isView, KERNEL } from "./kernel-ops.ts";

/** A block with more ops than this was written by a program, and is slow to compile unless its kernels repeat. */
export const LONG_BLOCK = 1000;
const SLIGHT_ELEMENTS = 1024;

/** A kernel's body as it is put together, apart from any function. */
class KernelBody {
  readonly block = new Block();
  readonly inputs: Value[] = [];
  private readonly copies = new Map<Value, Value>();

  /** `computed` holds the ops of all kernels: a view among them is in memory, and is not read through again. */
  constructor(private readonly computed: ReadonlySet<Operation | undefined>) {}

  copy(op: Operation): Value {
    const operands = op.operands.map((operand) => this.inside(operand));
    const builder = Builder.atEnd(this.block, op.location);
    const [copy] = builder.generic(op.definition, {
      operands,
      resultTypes: typesOf(op.results),
      attributes: op.attributes,
    }).results;
    // Each use gets its own number, so that kernels which differ only in their numbers look alike.
    if (!mg.Constant.is(op)) this.copies.set(op.results[0], copy);
    return copy;
  }

  inside(value: Value): Value {
    const known = this.copies.get(value);
    if (known) return known;
    const { definingOp: op } = value;
    if (op && (mg.Constant.is(op) ? rankOf(value) === 0 : isView(op) && !this.computed.has(op))) return this.copy(op);
    const argument = this.block.addArgument(value.type, value.location);
    this.inputs.push(value);
    this.copies.set(value, argument);
    return argument;
  }
}

/** For a reader of the IR or of a profile: `kernel.matmul_relu`. */
function stemOf(ops: readonly Operation[]): string {
  const names = new Set(ops.map((op) => mg.Reduce.match(op)?.kind ?? op.name.replace(/^mg\./, "")));
  return `kernel.${[...names].slice(0, 4).join("_")}`;
}

/** Whether anything but the group's own ops needs the value, directly or through views that are not copied. */
function escapes(value: Value, members: ReadonlySet<Operation>, computed: ReadonlySet<Operation | undefined>): boolean {
  return value.users.some(
    (user) =>
      !members.has(user) && (!isView(user) || computed.has(user) || escapes(user.results[0], members, computed)),
  );
}

function fuseBlock(block: Block, groups: readonly Operation[][], symbols: SymbolTable): void {
  const computed = new Set<Operation | undefined>(groups.flat());
  const plans = groups.map((ops) => {
    const body = new KernelBody(computed);
    for (const op of ops) body.copy(op);
    const members = new Set(ops);
    return {
      ops,
      body,
      outputs: ops.map((op) => op.results[0]).filter((result) => escapes(result, members, computed)),
    };
  });
  const calls = plans.map(({ ops, body, outputs }) => {
    const last = ops[ops.length - 1];
    const kernel = addOwnFunction(symbols, stemOf(ops), last, typesOf(body.inputs), typesOf(outputs));
    kernel.body.erase();
    kernel.op.regions[0].insert(body.block);
    kernel.op.setAttribute(KERNEL, unitAttr);
    Builder.atEnd(body.block).create(func.Return, { values: outputs.map((output) => body.inside(output)) });
    return Builder.after(last).create(func.Call, { callee: kernel.name, args: body.inputs, results: typesOf(outputs) });
  });
  for (const [i, { outputs }] of plans.entries()) {
    for (const [position, output] of outputs.entries()) output.replaceUsesWith(calls[i].results[position]);
  }
  for (const op of block.ops.reverse()) if (computed.has(op) || (isView(op) && !op.isUsed)) op.erase();
  sinkViews(block);
}

/** A view may stand before the last op of the group whose value it views, and so before that group's call. */
function sinkViews(block: Block): void {
  const defined = new Set<Operation>();
  const waiting = new Map<Operation, Operation[]>();
  const arrive = (op: Operation): void => {
    defined.add(op);
    for (const view of waiting.get(op) ?? []) {
      block.insert(view, op.next);
      arrive(view);
    }
  };
  for (const op of block.ops) {
    const source = isView(op) ? op.uses[0].value.definingOp : undefined;
    if (source?.block === block && !defined.has(source)) waiting.set(source, [...(waiting.get(source) ?? []), op]);
    else arrive(op);
  }
}

export const fusePass = definePass({
  name: "mg-fuse",
  summary: "Gather ops that share their rows into kernels, each a function",
  options: {
    maxOps: integerOption("The most ops in one kernel", 48),
    minBlockOps: integerOption("Leave alone the blocks that have fewer ops than this", 0),
  },
  run(module, { maxOps, minBlockOps }) {
    checkSizes(module);
    const symbols = new SymbolTable(module);
    for (const owner of tensorFunctions(module).filter((op) => !isKernel(op))) {
      eraseDeadOps(owner);
      for (const block of [owner, ...owner.descendants()].flatMap(blocksOf).reverse()) {
        const { length } = block.ops;
        const mostOps = (op: Operation): number => (length > LONG_BLOCK && isSlight(op, SLIGHT_ELEMENTS) ? 1 : maxOps);
        if (length >= minBlockOps) fuseBlock(block, groupOps(block, mostOps), symbols);
      }
      eraseDeadOps(owner);
    }
  },
});
