import {
  type Attributes,
  Builder,
  boolAttr,
  failOp,
  type Operation,
  type OpView,
  type Type,
  tryDecode,
  typesOf,
  type Value,
} from "@mountain-goat/ir-core";
import { func, llvm } from "@mountain-goat/ir-core/dialects";
import { exportToC, importFromC } from "./c-interface.ts";
import { Convention } from "./calling-convention.ts";
import { Emitter, type Lowerer, type Lowering, lower } from "./emitter.ts";

type Func = OpView<typeof func.Func>;

const isVariadic = (op: Operation | undefined): boolean => op?.attributes["func.varargs"] === boolAttr(true);

/** The attributes of a `func.func` that its `llvm.func` does not take over as they are. */
const TRANSLATED = ["function_type", "arg_attrs", "res_attrs", "llvm.linkage", "llvm.readnone", "func.varargs"];

function linkageOf(op: Operation): llvm.Linkage | undefined {
  const attribute = op.attributes["llvm.linkage"];
  const linkage = tryDecode(llvm.linkageKind, attribute);
  return attribute && !linkage ? failOp(op, "expects 'llvm.linkage' to be a #llvm.linkage attribute") : linkage;
}

/** A parameter that becomes several loses its attributes. */
export function parameterAttributes(
  { function_type, arg_attrs }: Pick<Func, "function_type" | "arg_attrs">,
  convention: Convention,
): Attributes[] | undefined {
  const attributes = arg_attrs?.flatMap((entries, i) => {
    const parameters = convention.parametersFor(function_type.inputs[i]);
    return parameters.length === 1 ? [entries] : parameters.map(() => ({}));
  });
  return attributes?.some((entries) => Object.keys(entries).length > 0) ? attributes : undefined;
}

export function lowerParameters(
  e: Lowerer,
  { body, function_type }: OpView<typeof llvm.Func>,
  convention: Convention,
): void {
  const { entry } = body;
  const old = [...entry.arguments];
  const parameters = old.flatMap(({ type, location }) =>
    convention.parametersFor(type).map((each) => entry.addArgument(each, location)),
  );
  const start = new Emitter(Builder.atStart(entry, e.builder.location), e.target);
  const values = convention.receiveArguments(start, typesOf(old), parameters);
  for (const [i, argument] of old.entries()) e.builder.replaceUses(argument, values[i], start.builder);
  entry.eraseArgument(0, entry.arguments.length - function_type.inputs.length);
}

/** Undefined if the function has a type that LLVM, or its convention, cannot pass. */
function conventionOf(e: Emitter, callee: Operation | undefined, types: readonly Type[]): Convention | undefined {
  const convention = new Convention(e.target, callee);
  return convention.accepts(types) ? convention : undefined;
}

const conventionOfFunc = (e: Emitter, { op, function_type }: Func): Convention | undefined =>
  conventionOf(e, op, [...function_type.inputs, ...function_type.results]);

const lowerFunction = lower(func.Func, (view, e) => {
  const { op, sym_name, function_type, body } = view;
  const convention = conventionOfFunc(e, view);
  if (!convention) return false;
  const lowered = e.builder.create(
    llvm.Func,
    {
      sym_name,
      function_type: convention.signature(function_type, isVariadic(op)),
      linkage: linkageOf(op),
      memory: op.attributes["llvm.readnone"] && llvm.NO_MEMORY_EFFECTS,
      arg_attrs: parameterAttributes(view, convention),
      res_attrs: function_type.results.length === 1 ? view.res_attrs : undefined,
    },
    Object.fromEntries(Object.entries(op.attributes).filter(([name]) => !TRANSLATED.includes(name))),
  );
  lowered.body.takeBlocks(body);
  if (!lowered.body.isEmpty) lowerParameters(e, lowered, convention);
  if (op.attributes["llvm.emit_c_interface"] && !convention.isBare) {
    if (isVariadic(op)) failOp(op, "is variadic, and so can have no C interface");
    (lowered.body.isEmpty ? importFromC : exportToC)(e, view, lowered, convention);
  }
  return [];
});

/** `callee` is a function's name or a pointer to it. */
function lowerCall(
  e: Lowerer,
  callee: string | Value,
  args: readonly Value[],
  results: readonly Value[],
): Value[] | false {
  const isDirect = typeof callee === "string";
  const target = isDirect ? e.symbols.lookup(callee) : undefined;
  const convention = conventionOf(e, target, typesOf([...args, ...results]));
  if (!convention) return false;
  const operands = args.flatMap((arg) => convention.passArgument(e, arg.type, e.operand(arg)));
  const resultTypes = convention.resultsFor(typesOf(results));
  const returned = e.builder.value(llvm.Call, {
    callee: isDirect ? callee : undefined,
    callee_operands: isDirect ? operands : [callee, ...operands],
    var_callee_type: isVariadic(target) ? llvm.funcType(typesOf(operands), resultTypes, true) : undefined,
    result: resultTypes[0],
  });
  return convention.receiveResults(e, typesOf(results), returned);
}

export function lowerReturn({ op, values }: OpView<typeof func.Return>, e: Lowerer): Value[] | false {
  if (!llvm.Func.is(op.parentOp)) return false;
  const arg = new Convention(e.target, op.parentOp).passResults(e, typesOf(values), e.operands(values));
  e.builder.create(llvm.Return, { arg });
  return [];
}

export const FUNC_LOWERINGS: readonly Lowering[] = [
  lowerFunction,
  lower(func.Call, ({ callee, args, results }, e) => lowerCall(e, callee, args, results)),
  lower(func.CallIndirect, ({ callee, args, results }, e) => lowerCall(e, e.operand(callee), args, results)),
  lower(func.Constant, ({ op, value }, e) => {
    const pending = func.Func.match(e.target.symbols.lookup(op, value));
    if (pending && !conventionOfFunc(e, pending)) return false;
    return e.builder.value(llvm.AddressOf, { global_name: value, result: llvm.ptr });
  }),
  lower(func.Return, lowerReturn),
];
