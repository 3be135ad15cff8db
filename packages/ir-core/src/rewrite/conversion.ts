import type { OpDefinition } from "../define/op.ts";
import type { Block } from "../ir/block.ts";
import { Builder } from "../ir/builder.ts";
import { fail } from "../ir/diagnostic.ts";
import type { Type } from "../ir/interned.ts";
import type { Operation } from "../ir/operation.ts";
import type { Value } from "../ir/value.ts";
import { indexByRoot, type Pattern, Rewriter, type Rewritten, rule } from "./pattern.ts";
import { rewriteWatcher } from "./watch-rewrites.ts";

export interface TypeConverter {
  /** Gives a type that needs no conversion back as it is. */
  convert(type: Type): Type;
  /** The op, of one operand and one result, that stands between converted and unconverted code. */
  readonly cast: OpDefinition;
}

export interface Conversion {
  readonly patterns: readonly Pattern<ConversionRewriter>[];
  readonly types?: TypeConverter;
  /** The target: an op for which this holds must not be left. Others are converted where a pattern can. */
  readonly isIllegal?: (op: Operation) => boolean;
  /** Goes through each block from its end, so that a lowering which splits it moves each op only once. */
  readonly backward?: boolean;
}

/** The casts that one conversion has made. Those that end up unused are erased. */
class Bridges {
  private readonly casts: Operation[] = [];
  private readonly forward = new Map<Value, Value>();

  constructor(readonly types: TypeConverter | undefined) {}

  cast(builder: Builder, value: Value, type: Type): Value {
    if (value.type === type) return value;
    if (!this.types) throw new Error(`a pattern replaced a ${type} by a ${value.type}, with no type converter`);
    const cast = builder.generic(this.types.cast, { operands: [value], resultTypes: [type] });
    this.casts.push(cast);
    return cast.results[0];
  }

  converted(value: Value): Value {
    const type = this.types?.convert(value.type) ?? value.type;
    if (type === value.type) return value;
    const { definingOp, block } = value;
    if (definingOp?.uses.length === 1 && this.types?.cast.is(definingOp) && definingOp.results.length === 1) {
      if (definingOp.uses[0].value.type === type) return definingOp.uses[0].value;
    }
    const known = this.forward.get(value);
    if (known?.block) return known;
    const place = definingOp ? Builder.after(definingOp) : Builder.atStart(block as Block, value.location);
    const cast = this.cast(place, value, type);
    this.forward.set(value, cast);
    return cast;
  }

  /** Uses that were converted before `value` was can now take its replacement directly. */
  bypass(value: Value, replacement: Value): void {
    const cast = this.forward.get(value);
    if (cast?.type === replacement.type && cast !== replacement) cast.definingOp?.replaceWith([replacement]);
    this.forward.delete(value);
  }

  eraseUnused(): void {
    for (const cast of this.casts.reverse()) if (cast.block && !cast.isUsed) cast.erase();
  }
}

/** A rewriter whose replacements may have converted types. */
export class ConversionRewriter extends Rewriter {
  /** Why patterns did not match. */
  readonly objections: string[] = [];

  constructor(
    op: Operation,
    inserted: (op: Operation) => void,
    private readonly bridges: Bridges,
  ) {
    super(op, { inserted });
  }

  /** What a pattern that does not match may give. If the op is left, the error says why. */
  decline(reason: string): undefined {
    this.objections.push(reason);
  }

  convertType(type: Type): Type {
    return this.bridges.types?.convert(type) ?? type;
  }

  /** The value in its converted type. */
  converted(value: Value): Value {
    return this.bridges.converted(value);
  }

  convertedAll(values: readonly Value[]): Value[] {
    return values.map((value) => this.converted(value));
  }

  /** `place` is where a cast back to the old type goes, if one is needed. */
  override replaceUses(value: Value, replacement: Value, place: Builder = this): void {
    this.bridges.bypass(value, replacement);
    if (value.isUsed) value.replaceUsesWith(this.bridges.cast(place, replacement, value.type));
  }

  /** Gives the block's arguments their converted types. */
  convertArguments(block: Block): void {
    if (block.arguments.every(({ type }) => this.convertType(type) === type)) return;
    const old = [...block.arguments];
    for (const argument of old) {
      const replacement = block.addArgument(this.convertType(argument.type), argument.location);
      this.replaceUses(argument, replacement, Builder.atStart(block, argument.location));
    }
    block.eraseArgument(0, old.length);
  }
}

/** `rule`, for a conversion. */
export const lowering = <View, Named>(
  root: OpDefinition<View, Named>,
  rewrite: (view: View, rewriter: ConversionRewriter) => Rewritten,
): Pattern<ConversionRewriter> => rule(root, rewrite);

const failToLegalize = (op: Operation, reason: string): never =>
  fail(op.location, `failed to legalize operation '${op.name}': ${reason}`);

/** A chain of lowerings that is longer than this goes round in a circle. */
const LONGEST_CHAIN = 64;

/** Lowers the ops inside `root`, outermost first, and then whatever the patterns made of each. Says if any was found. */
export function convert(root: Operation, { patterns, types, isIllegal, backward }: Conversion): boolean {
  const index = indexByRoot(patterns);
  const bridges = new Bridges(types);
  /** For each illegal op that patterns have met: what they said of it, and the ops whose lowering made it. */
  const leftovers = new Map<Operation, { objections: readonly string[]; ancestors: readonly string[] }>();
  const legalize = (op: Operation, ancestors: readonly string[]): void => {
    if (!op.block) return;
    if (ancestors.length > LONGEST_CHAIN) failToLegalize(op, "its lowerings form a cycle");
    const candidates = index.get(op.definition);
    const made: Operation[] = [];
    const rewriter = candidates && new ConversionRewriter(op, (each) => made.push(each), bridges);
    const fired = rewriter && candidates.find((pattern) => pattern.apply(op, rewriter));
    if (fired) {
      rewriteWatcher?.({ kind: "conversion", name: fired.name, op, made });
      const lineage = [...ancestors, op.name];
      for (const each of made) legalize(each, lineage);
    } else if (isIllegal?.(op)) leftovers.set(op, { objections: rewriter?.objections ?? [], ancestors });
  };
  const pending: Operation[] = [];
  root.walk((op) => index.has(op.definition) && pending.push(op), backward ? "post" : "pre");
  for (const op of backward ? pending.reverse() : pending) legalize(op, []);
  bridges.eraseUnused();
  if (!isIllegal) return pending.length > 0;
  root.walk((op) => {
    if (!isIllegal(op)) return;
    const { objections = [], ancestors = [] } = leftovers.get(op) ?? {};
    const usual = index.has(op.definition) ? "no lowering accepts this form of it" : "this pass has no lowering for it";
    const origin = ancestors.length > 0 ? `; it was made in lowering '${ancestors.join("', then '")}'` : "";
    failToLegalize(op, (objections.join("; ") || usual) + origin);
  });
  return pending.length > 0;
}
