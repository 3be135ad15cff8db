import type { OpDefinition } from "../../define/op.ts";
import { Region } from "../../ir/block.ts";
import type { Type } from "../../ir/interned.ts";
import type { Operation } from "../../ir/operation.ts";
import { functionType } from "../../ir/types.ts";
import { type ConversionRewriter, convert, lowering } from "../../rewrite/conversion.ts";
import { definePass, type Pass } from "../../rewrite/pass.ts";
import type { Pattern } from "../../rewrite/pattern.ts";
import * as arith from "../arith/index.ts";
import { UnrealizedConversionCast } from "../builtin/index.ts";
import * as cf from "../cf/index.ts";
import * as func from "../func/index.ts";
import * as scf from "../scf/index.ts";

const blocksIn = (op: Operation) => op.regions.flatMap((region) => region.blocks);

/** The same op in converted types, for one that only passes values on. */
const retyping = (definition: OpDefinition): Pattern<ConversionRewriter> =>
  lowering(definition, (view, rewriter) => {
    const { op } = view as { op: Operation };
    if ([...op.operands, ...op.results].every(({ type }) => rewriter.convertType(type) === type)) return undefined;
    for (const block of blocksIn(op)) rewriter.convertArguments(block);
    const regions = op.regions.map(() => new Region());
    for (const [i, region] of regions.entries()) region.takeBlocks(op.regions[i]);
    const resultTypes = op.results.map(({ type }) => rewriter.convertType(type));
    const { attributes, successors } = op;
    return rewriter.generic(definition, {
      operands: rewriter.convertedAll(op.operands),
      resultTypes,
      attributes,
      successors,
      regions,
    }).results;
  });

const PASSING_ON = [
  func.Call,
  func.Return,
  scf.For,
  scf.If,
  scf.While,
  scf.Condition,
  scf.Yield,
  cf.Branch,
  cf.CondBranch,
  arith.Select,
];

const STRUCTURAL: readonly Pattern<ConversionRewriter>[] = [
  lowering(func.Func, ({ op, function_type: { inputs, results } }, rewriter) => {
    const [from, to] = [inputs, results].map((types) => types.map((type) => rewriter.convertType(type)));
    func.setFunctionType(op, functionType(from, to));
    for (const block of blocksIn(op)) rewriter.convertArguments(block);
    return true;
  }),
  ...PASSING_ON.map(retyping),
];

export interface ConversionDeclaration {
  readonly name: string;
  readonly summary: string;
  readonly patterns: readonly Pattern<ConversionRewriter>[];
  /** Dialects and ops, by name, that must not be left. The rest are converted where a pattern can. */
  readonly illegal?: readonly string[];
  /** For a full conversion: the only dialects and ops that may be left. */
  readonly legal?: readonly string[];
  /** Undefined for a type that stays. Functions, calls, branches and loops follow by themselves. */
  convertType?(type: Type): Type | undefined;
}

/** A pass that is one dialect conversion. */
export function conversionPass({
  name,
  summary,
  patterns,
  illegal = [],
  legal,
  convertType,
}: ConversionDeclaration): Pass {
  const isAmong = (op: Operation, names: readonly string[]): boolean =>
    names.includes(op.name) || names.includes(op.definition.dialect);
  const types = convertType && { convert: (type: Type) => convertType(type) ?? type, cast: UnrealizedConversionCast };
  return definePass({
    name,
    summary,
    run(root) {
      const isIllegal = (op: Operation): boolean =>
        isAmong(op, illegal) || (!!legal && op !== root && !isAmong(op, legal));
      convert(root, { patterns: [...patterns, ...(types ? STRUCTURAL : [])], types, isIllegal });
    },
  });
}
