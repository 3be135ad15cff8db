import type { Block, Value } from "@mountain-goat/ir-core";
import type { Emitter } from "../emit/emitter.ts";
import type { OpAction } from "../op-table.ts";
import type { MatmulOrder } from "../plain/nests.ts";
import type { BlockBuffers, Home } from "./block-buffers.ts";
import type { Convention } from "./conventions.ts";
import type { ModuleBuffers } from "./module-buffers.ts";

export interface BufferizeOptions {
  readonly matmulOrder?: MatmulOrder;
  /** By the name of the callee. */
  readonly conventions?: ReadonlyMap<string, Convention>;
  /** By the definition of an op, what lowers it in place of the usual way. */
  readonly overrides?: ReadonlyMap<unknown, Lowering>;
}

/** How a nested block ends. */
export interface BlockEnd {
  readonly homes: readonly Home[];
  /** Of what the block passes on, that which has no home, and which its new terminator therefore still takes. */
  homeless(passed: readonly Value[]): readonly Value[];
}

export interface LoweringContext extends BufferizeOptions {
  /** Writes in front of the op. */
  readonly e: Emitter;
  readonly buffers: BlockBuffers;
  readonly shared: ModuleBuffers;
  lowerNested(block: Block, end: BlockEnd): void;
}

/** Writes what an op on tensors does to buffers, and says which buffer each result has. The op is then erased. */
export type Lowering = OpAction<LoweringContext>;
