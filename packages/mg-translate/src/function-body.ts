import { type Block, failOp, type Operation, type Region, reversePostOrder, type Value } from "@mountain-goat/ir-core";
import { inlineText } from "./constants.ts";
import { INSTRUCTIONS, type Scope } from "./instructions.ts";
import { INTRINSICS } from "./intrinsics.ts";
import { LIBM_CALLS } from "./libm.ts";
import { NVVM_INTRINSICS } from "./nvvm.ts";
import { typeText } from "./spelling.ts";

const SPELLINGS = new Map([...INSTRUCTIONS, ...INTRINSICS, ...LIBM_CALLS, ...NVVM_INTRINSICS]);

export type ModuleScope = Pick<Scope, "metadata" | "declareIntrinsic">;

/** One way into a block. */
interface Edge {
  /** The label that control comes from. */
  readonly from: number;
  readonly values: readonly Value[];
}

/** What is known of a block once the function has been numbered. */
interface Layout {
  label: number;
  readonly instructions: Operation[];
  readonly incoming: Edge[];
  /**
   * A phi tells its values apart by the block that they come from. So a second edge to one block goes through a
   * block of its own: these are their labels, by the successor's place.
   */
  readonly detours: Map<number, number>;
}

/** Writes a function's blocks, with values and labels numbered as LLVM numbers them. */
class BodyWriter implements Scope {
  readonly metadata: Scope["metadata"];
  readonly declareIntrinsic: Scope["declareIntrinsic"];
  private readonly names = new Map<Value, string>();
  private readonly layouts = new Map<Block, Layout>();
  private nextNumber = 0;
  private current: Block;

  constructor(
    private readonly body: Region,
    module: ModuleScope,
    private readonly attachmentOf: (op: Operation) => string,
  ) {
    this.metadata = module.metadata;
    this.declareIntrinsic = module.declareIntrinsic;
    this.current = body.entry;
  }

  name(value: Value): string {
    return this.names.get(value) as string;
  }

  typed(value: Value): string {
    return `${typeText(value.type)} ${this.names.get(value)}`;
  }

  label(successor: number): string {
    const detour = this.layout(this.current).detours.get(successor);
    return `label %${detour ?? this.layout(this.current.successors[successor]).label}`;
  }

  /** Blocks that cannot be reached are left out. */
  write(): string {
    const reachable = new Set(reversePostOrder(this.body));
    const blocks = this.body.blocks.filter((block) => reachable.has(block));
    for (const block of blocks) this.number(block);
    return blocks.map((block) => this.blockText(block)).join("");
  }

  private layout(block: Block): Layout {
    let layout = this.layouts.get(block);
    if (!layout) {
      layout = { label: 0, instructions: [], incoming: [], detours: new Map() };
      this.layouts.set(block, layout);
    }
    return layout;
  }

  private define(values: readonly Value[]): void {
    for (const value of values) this.names.set(value, `%${this.nextNumber++}`);
  }

  private number(block: Block): void {
    const layout = this.layout(block);
    if (!block.previous) this.define(block.arguments);
    layout.label = this.nextNumber++;
    if (block.previous) this.define(block.arguments);
    for (let op = block.first; op; op = op.next) {
      const inline = inlineText(op);
      if (inline === undefined) {
        layout.instructions.push(op);
        this.define(op.results);
      } else this.names.set(op.results[0], inline);
    }
    this.recordEdges(block.terminator, layout);
  }

  private recordEdges(branch: Operation, { label, detours }: Layout): void {
    const { definition, successors } = branch;
    const passed = definition.spec.successorOperands?.(definition.view(branch)) ?? [];
    const seen = new Set<Block>();
    for (const [i, target] of successors.entries()) {
      if (seen.has(target) && target.arguments.length > 0) detours.set(i, this.nextNumber++);
      seen.add(target);
      this.layout(target).incoming.push({ from: detours.get(i) ?? label, values: passed[i] });
    }
  }

  private blockText(block: Block): string {
    this.current = block;
    const { instructions, detours } = this.layout(block);
    const lines = block.previous ? this.heading(block) : [];
    for (const op of instructions) {
      const spell = SPELLINGS.get(op.definition) ?? failOp(op, "cannot stand inside a function");
      const result = op.results.length > 0 ? `${this.name(op.results[0])} = ` : "";
      lines.push(`  ${result}${spell(op, this)}${this.attachmentOf(op)}\n`);
    }
    for (const [i, label] of detours)
      lines.push(`\n${label}:\n  br label %${this.layout(block.successors[i]).label}\n`);
    return lines.join("");
  }

  /** The block's label, and a phi for each of its arguments. */
  private heading(block: Block): string[] {
    const { label, incoming } = this.layout(block);
    const edges = incoming.toReversed();
    const phis = block.arguments.map((argument, i) => {
      const choices = edges.map(({ from, values }) => `[ ${this.name(values[i])}, %${from} ]`);
      return `  ${this.name(argument)} = phi ${typeText(argument.type)} ${choices.join(", ")}\n`;
    });
    return [`\n${`${label}:`.padEnd(50)}; preds = ${edges.map(({ from }) => `%${from}`).join(", ")}\n`, ...phis];
  }
}

export const bodyText = (body: Region, module: ModuleScope, attachmentOf = (_: Operation): string => ""): string =>
  new BodyWriter(body, module, attachmentOf).write();
