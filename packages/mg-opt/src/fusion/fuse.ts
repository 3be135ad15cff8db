import {
  type Block,
  booleanOption,
  definePass,
  eraseDeadOps,
  integerOption,
  type Location,
  type Operation,
  SymbolTable,
  typesOf,
  unitAttr,
  type Value,
} from "@mountain-goat/ir-core";
import { func, mg } from "@mountain-goat/ir-core/dialects";
import { checkSizes } from "../tensors/check-sizes.ts";
import { addOwnFunction } from "../tensors/seal-symbols.ts";
import { blocksOf, tensorFunctions } from "../tensors/tensor-code.ts";
import { DEVICE_RULES } from "./device-rules.ts";
import { groupOps, HOST_RULES, isSlight } from "./group-ops.ts";
import { fingerprint, KernelBody } from "./kernel-body.ts";
import { isKernel, isView, KERNEL } from "./kernel-ops.ts";

/** A block with more ops than this was written by a program, and is slow to compile unless its kernels repeat. */
export const LONG_BLOCK = 1000;
const SLIGHT_ELEMENTS = 1024;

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

/** The kernels made so far. A group that is just like an earlier one calls the same function. */
class Kernels {
  private readonly byKey = new Map<string, string>();
  private readonly byFingerprint = new Map<string, string>();

  constructor(private readonly symbols: SymbolTable) {}

  nameFor(body: KernelBody, ops: readonly Operation[]): string {
    const known = this.byKey.get(body.key);
    if (known) return known;
    const block = body.build();
    const print = fingerprint(block, { withNumbers: true });
    const name = this.byFingerprint.get(print) ?? this.add(block, ops);
    this.byFingerprint.set(print, name);
    this.byKey.set(body.key, name);
    return name;
  }

  private add(body: Block, ops: readonly Operation[]): string {
    const [inputs, results] = [body.arguments, body.terminator.operands].map(typesOf);
    const kernel = addOwnFunction(this.symbols, stemOf(ops), ops[ops.length - 1], inputs, results);
    kernel.body.erase();
    kernel.op.regions[0].insert(body);
    kernel.op.setAttribute(KERNEL, unitAttr);
    return kernel.name;
  }
}

const lastLocation = (ops: readonly Operation[]): Location => ops[ops.length - 1].location;
const allLocations = (ops: readonly Operation[]): Location => ({
  kind: "fused",
  parts: ops.map(({ location }) => location).reverse(),
});

function fuseBlock(block: Block, groups: readonly Operation[][], kernels: Kernels, locate: typeof lastLocation): void {
  const computed = new Set<Operation | undefined>(groups.flat());
  const calls = groups.map((ops) => {
    const members = new Set(ops);
    const outputs = ops.map((op) => op.results[0]).filter((result) => escapes(result, members, computed));
    const body = new KernelBody(ops, outputs, computed);
    const call = func.Call.make(locate(ops), {
      callee: kernels.nameFor(body, ops),
      args: body.inputs,
      results: typesOf(outputs),
    });
    return { call, outputs, place: ops[ops.length - 1] };
  });
  for (const { call, outputs, place } of calls) {
    block.insert(call, place);
    for (const [position, output] of outputs.entries()) output.replaceUsesWith(call.results[position]);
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
    fuseLocations: booleanOption("Give a kernel's call the locations of all its ops, and not only the last one's"),
    device: booleanOption("Make kernels that suit a GPU, and put every op that computes a tensor in one"),
  },
  needsModule: true,
  run(module, { maxOps, minBlockOps, fuseLocations, device }) {
    checkSizes(module);
    const kernels = new Kernels(new SymbolTable(module));
    const rules = device ? DEVICE_RULES : HOST_RULES;
    const locate = fuseLocations ? allLocations : lastLocation;
    for (const owner of tensorFunctions(module).filter((op) => !isKernel(op))) {
      eraseDeadOps(owner);
      for (const block of [owner, ...owner.descendants()].flatMap(blocksOf).reverse()) {
        const { length } = block.ops;
        const mostOps = (op: Operation): number => (length > LONG_BLOCK && isSlight(op, SLIGHT_ELEMENTS) ? 1 : maxOps);
        if (length >= minBlockOps) fuseBlock(block, groupOps(block, mostOps, rules), kernels, locate);
      }
      eraseDeadOps(owner);
    }
  },
});
