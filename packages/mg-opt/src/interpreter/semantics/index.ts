import type { Operation } from "@mountain-goat/ir-core";
import type { Semantics } from "../translator.ts";
import { Fault } from "../values.ts";
import { AFFINE } from "./affine.ts";
import { ARITH, INDEX, MATH, UB } from "./arith.ts";
import { BUILTIN } from "./builtin.ts";
import { CF, FUNC, SCF } from "./control.ts";
import { declaredSemantics } from "./declared.ts";
import { GPU } from "./gpu.ts";
import { LLVM } from "./llvm.ts";
import { MEMREF } from "./memref.ts";
import { MG } from "./mg.ts";
import { TENSOR } from "./tensor.ts";
import { VECTOR } from "./vector.ts";

/** By the op's name. */
export const SEMANTICS: ReadonlyMap<string, Semantics> = new Map(
  [BUILTIN, FUNC, CF, SCF, AFFINE, ARITH, MATH, INDEX, UB, MEMREF, VECTOR, TENSOR, MG, GPU, LLVM].flat(),
);

/** It is a fault only if it is reached. */
const unknown: Semantics = (op, t) =>
  t.step(() => {
    throw new Fault(`'${op.name}' has no semantics to interpret: lower it first, or declare it with 'evaluate'`);
  });

export const semanticsOf = ({ definition, name }: Operation): Semantics =>
  definition.spec.evaluate
    ? declaredSemantics
    : ((definition.isRegistered ? SEMANTICS.get(name) : undefined) ?? unknown);
