import { type AttributeSpec, decodedAttribute, flagAttribute } from "../../define/attribute-specs.ts";
import type { Dialect } from "../../define/dialect.ts";
import { defineOp } from "../../define/op.ts";
import { pure } from "../../define/traits.ts";
import { anyOf, anyType, exactly } from "../../define/value-specs.ts";
import { Attribute, intern } from "../../ir/interned.ts";
import { f32, i1, i32 } from "../../ir/types.ts";
import type { Parser } from "../../text/parser.ts";
import { NEWER, skipping, without } from "../common/newer-text.ts";
import { structType } from "../llvm/index.ts";

/** On an `llvm.func` that the host can launch. */
export const KERNEL = "nvvm.kernel";
/** On a kernel: the most threads of a block, along each dimension. */
export const MAX_THREADS = "nvvm.maxntid";
/** The address space of what a block's threads share. */
export const SHARED_MEMORY = 3;

const REGISTERS = {
  tid: "The thread's place in its block",
  ntid: "How many threads a block has",
  ctaid: "The block's place in the grid",
  nctaid: "How many blocks the grid has",
};

export type Register = keyof typeof REGISTERS;

const registerReader = (register: Register, dimension: string) =>
  defineOp(`nvvm.read.ptx.sreg.${register}.${dimension}`, {
    summary: `${REGISTERS[register]}, along ${dimension}.`,
    results: { result: exactly(i32) },
    traits: [pure],
    format: `${NEWER} attr-dict \`:\` type($result)`,
    directives: skipping("range", (parser) => parser.list("<", ">", () => parser.accept("i32") || parser.attribute())),
    fromNewer: without("range"),
  });

const readersOf = (register: Register) => ({
  x: registerReader(register, "x"),
  y: registerReader(register, "y"),
  z: registerReader(register, "z"),
});

export const ReadRegister = {
  tid: readersOf("tid"),
  ntid: readersOf("ntid"),
  ctaid: readersOf("ctaid"),
  nctaid: readersOf("nctaid"),
};

export const Barrier = defineOp("nvvm.barrier0", {
  summary: "Waits for all threads of the block, whose writes can then be seen.",
  format: "attr-dict",
});

const SHUFFLE_KINDS = ["bfly", "up", "down", "idx"] as const;
export type ShuffleKind = (typeof SHUFFLE_KINDS)[number];

class ShuffleKindAttr extends Attribute {
  constructor(readonly kind: ShuffleKind) {
    super();
  }

  format(): string {
    return `#nvvm<shfl_kind ${this.kind}>`;
  }
}

const shuffleKindAttr = (kind: ShuffleKind): ShuffleKindAttr => intern(new ShuffleKindAttr(kind));
const parseShuffleKind = (parser: Parser): Attribute => shuffleKindAttr(parser.choice(SHUFFLE_KINDS));

const shuffleKind: AttributeSpec<ShuffleKind, true> = decodedAttribute(ShuffleKindAttr, "a kind of shuffle", {
  decode: (attribute) => attribute.kind,
  encode: shuffleKindAttr,
  // MLIR keeps the space that follows `shfl_kind` in the full spelling.
  syntax: { parse: parseShuffleKind, print: (attribute) => ` ${(attribute as ShuffleKindAttr).kind}` },
});

export const Shuffle = defineOp("nvvm.shfl.sync", {
  summary: "Gives 32 bits from another thread of the warp, and on request whether that thread was in range.",
  operands: {
    dst: exactly(i32),
    val: anyOf(exactly(i32), exactly(f32)),
    offset: exactly(i32),
    mask_and_clamp: exactly(i32),
  },
  results: { result: anyType },
  attributes: { kind: shuffleKind, return_value_and_is_valid: flagAttribute },
  format: "$kind $dst `,` $val `,` $offset `,` $mask_and_clamp attr-dict `:` type($val) `->` type($result)",
  verify({ val, result, return_value_and_is_valid }) {
    const expected = return_value_and_is_valid ? structType([val.type, i1]) : val.type;
    return result.type === expected ? undefined : `expects its result to be '${expected}'`;
  },
});

export const dialect: Dialect = {
  name: "nvvm",
  summary: "What code for NVIDIA's GPUs needs beyond the llvm dialect.",
  ops: [...Object.values(ReadRegister).flatMap((readers) => Object.values(readers)), Barrier, Shuffle],
  attributes: [
    {
      name: "nvvm",
      parse: (parser) =>
        parser.between("<", ">", () => {
          parser.expect("shfl_kind");
          return parseShuffleKind(parser);
        }),
    },
  ],
};
