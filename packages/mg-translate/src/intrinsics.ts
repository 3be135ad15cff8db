import { i1, i32, type OpDefinition, type Operation, type Type, typesOf, Value } from "@mountain-goat/ir-core";
import { llvm } from "@mountain-goat/ir-core/dialects";
import { flagsText, type Scope, type Spelling, spelling } from "./instructions.ts";
import { mangledType, resultText, typeText } from "./spelling.ts";

/** An operand, or an immediate with its type. */
type Argument = Value | readonly [Type, string | number | boolean];

const PREFIX = "llvm.intr.";

/** `overloads` are the values whose types become part of the intrinsic's name. */
function callIntrinsic(op: Operation, scope: Scope, overloads: readonly Value[], args: readonly Argument[]): string {
  const name = ["llvm", op.name.slice(PREFIX.length), ...typesOf(overloads).map(mangledType)].join(".");
  return callNamed(op, scope, name, args);
}

export function callNamed(op: Operation, scope: Scope, name: string, args: readonly Argument[]): string {
  const callee = `${resultText(typesOf(op.results))} @${name}`;
  const types = args.map((each) => typeText(each instanceof Value ? each.type : each[0]));
  scope.declareIntrinsic(name, `declare ${callee}(${types.join(", ")})`);
  const spelled = args.map((each, i) => `${types[i]} ${each instanceof Value ? scope.name(each) : each[1]}`);
  return `call${flagsText(op)} ${callee}(${spelled.join(", ")})`;
}

const irregular = <View extends { op: Operation }, Named>(
  definition: OpDefinition<View, Named>,
  describe: (view: View) => { overloads: readonly Value[]; args: readonly Argument[] },
): [OpDefinition, Spelling] =>
  spelling(definition, (view, scope) => {
    const { overloads, args } = describe(view);
    return callIntrinsic(view.op, scope, overloads, args);
  });

/** Most take their operands as they are, and are named for the type of the last. */
const regular: Spelling = (op, scope) => callIntrinsic(op, scope, op.operands.slice(-1), op.operands);

/** A later entry replaces an earlier one for the same op. */
export const INTRINSICS: readonly [OpDefinition, Spelling][] = [
  ...llvm.dialect.ops
    .filter(({ name }) => name.startsWith(PREFIX))
    .map((op): [OpDefinition, Spelling] => [op, regular]),
  irregular(llvm.PowI, ({ op }) => ({ overloads: op.operands, args: op.operands })),
  irregular(llvm.Abs, (view) => ({ overloads: [view.in], args: [view.in, [i1, view.is_int_min_poison]] })),
  ...[llvm.CountLeadingZeros, llvm.CountTrailingZeros].map((count) =>
    irregular(count, (view) => ({ overloads: [view.in], args: [view.in, [i1, view.is_zero_poison]] })),
  ),
  irregular(llvm.MaskedLoad, ({ data, alignment, mask, pass_thru, result }) => ({
    overloads: [result, data],
    args: [data, [i32, alignment], mask, pass_thru[0] ?? [result.type, "poison"]],
  })),
  irregular(llvm.MaskedStore, ({ value, data, alignment, mask }) => ({
    overloads: [value, data],
    args: [value, data, [i32, alignment], mask],
  })),
  ...[llvm.Memcpy, llvm.Memmove].map((transfer) =>
    irregular(transfer, ({ op, isVolatile }) => ({ overloads: op.operands, args: [...op.operands, [i1, isVolatile]] })),
  ),
  irregular(llvm.Memset, ({ dst, val, len, isVolatile }) => ({
    overloads: [dst, len],
    args: [dst, val, len, [i1, isVolatile]],
  })),
  irregular(llvm.Prefetch, ({ addr, rw, hint, cache }) => ({
    overloads: [addr],
    args: [addr, [i32, rw], [i32, hint], [i32, cache]],
  })),
  irregular(llvm.StackSave, ({ result }) => ({ overloads: [result], args: [] })),
];
