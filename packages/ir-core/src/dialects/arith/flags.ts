// The types and flags that `arith` shares with `math` and `vector`.
import { withDefault } from "../../define/attribute-specs.ts";
import { flagsEnum } from "../../define/enums.ts";
import { anyFloat, exactly, scalarOrContainerOf, signlessIntegerOrIndex } from "../../define/value-specs.ts";
import { i1 } from "../../ir/types.ts";

export const integerLike = scalarOrContainerOf(signlessIntegerOrIndex, "signless-integer-like");
export const floatLike = scalarOrContainerOf(anyFloat, "floating-point-like");
export const boolLike = scalarOrContainerOf(exactly(i1), "bool-like");

export const FASTMATH_FLAGS = ["reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"] as const;
export type FastMathFlag = (typeof FASTMATH_FLAGS)[number];

export const fastMathEnum = flagsEnum("arith.fastmath", FASTMATH_FLAGS, { separator: ",", all: "fast" });
export const overflowEnum = flagsEnum("arith.overflow", ["nsw", "nuw"], { separator: ", " });

/** For an op's `attributes`, and its place in a format. */
export const fastMath = { fastmath: withDefault(fastMathEnum, []) };
export const FASTMATH = "(`fastmath` `` $fastmath^)?";
