// The text of each instruction, less the name of its result.
import { EnumAttr, type OpDefinition, type Operation, quote, typesOf, type Value } from "@mountain-goat/ir-core";
import { llvm } from "@mountain-goat/ir-core/dialects";
import { numberText } from "./constants.ts";
import {
  addressSpaceText,
  alignmentText,
  conventionText,
  globalName,
  phrase,
  resultText,
  typeText,
} from "./spelling.ts";

/** What an instruction needs from the function and module around it. */
export interface Scope {
  name(value: Value): string;
  /** `type name`. */
  typed(value: Value): string;
  /** `label %n`, for a successor of the terminator that is being written. */
  label(successor: number): string;
  /** The name of a metadata node with these contents. */
  metadata(contents: string): string;
  declareIntrinsic(name: string, declaration: string): void;
}

export type Spelling = (op: Operation, scope: Scope) => string;

export const spelling = <View, Named>(
  definition: OpDefinition<View, Named>,
  spell: (view: View, scope: Scope) => string,
): [OpDefinition, Spelling] => [definition, (op, scope) => spell(definition.view(op), scope)];

/** Each flag after a space. LLVM allows fast-math flags only where floats are compared or come out. */
export function flagsText({ attributes, results, definition }: Operation): string {
  const { overflowFlags, fastmathFlags } = attributes;
  const flags = overflowFlags ?? fastmathFlags;
  if (!(flags instanceof EnumAttr) || flags.keywords.length === 0) return "";
  const applies = overflowFlags || definition === llvm.FCmp || (results[0] && llvm.floatLike.accepts(results[0].type));
  return applies ? ` ${flags.body.replaceAll(",", "")}` : "";
}

const opcode = (op: Operation): string => op.name.slice("llvm.".length) + flagsText(op);

const operandPair = ({ uses }: Operation, scope: Scope): string =>
  `${scope.typed(uses[0].value)}, ${scope.name(uses[1].value)}`;

const typedList = (values: readonly Value[], scope: Scope): string =>
  values.map((value) => scope.typed(value)).join(", ");

const binary: Spelling = (op, scope) => `${opcode(op)} ${operandPair(op, scope)}`;
const plain: Spelling = (op, scope) => `${opcode(op)} ${typedList(op.operands, scope)}`;
const cast: Spelling = (op, scope) => `${plain(op, scope)} to ${typeText(op.results[0].type)}`;

const each = (spell: Spelling, definitions: readonly OpDefinition[]): [OpDefinition, Spelling][] =>
  definitions.map((definition) => [definition, spell]);

interface Access {
  readonly op: Operation;
  readonly volatile_: boolean;
  readonly nontemporal: boolean;
  readonly ordering: string;
  readonly syncscope: string | undefined;
  readonly alignment: number | undefined;
}

function access(
  { op, volatile_, nontemporal, ordering, syncscope, alignment }: Access,
  operands: string,
  scope: Scope,
): string {
  const isAtomic = ordering !== "not_atomic";
  const order = isAtomic && phrase(syncscope && `syncscope(${quote(syncscope)})`, ordering);
  const hint = nontemporal ? `, !nontemporal ${scope.metadata("i32 1")}` : "";
  return (
    phrase(opcode(op), isAtomic && "atomic", volatile_ && "volatile", operands, order) + alignmentText(alignment) + hint
  );
}

function weightsText(weights: readonly number[] | undefined, scope: Scope): string {
  if (!weights) return "";
  return `, !prof ${scope.metadata(`!"branch_weights"${weights.map((weight) => `, i32 ${weight}`).join("")}`)}`;
}

const call = spelling(llvm.Call, (view, scope) => {
  const { op, callee, callee_operands: operands, var_callee_type, TailCallKind } = view;
  const target = callee === undefined ? scope.name(operands[0]) : globalName(callee);
  return phrase(
    TailCallKind !== "none" && TailCallKind,
    opcode(op),
    conventionText(view.CConv),
    var_callee_type ? typeText(var_callee_type) : resultText(typesOf(op.results)),
    `${target}(${typedList(callee === undefined ? operands.slice(1) : operands, scope)})`,
  );
});

export const INSTRUCTIONS: readonly [OpDefinition, Spelling][] = [
  ...each(binary, [llvm.Add, llvm.Sub, llvm.Mul, llvm.SDiv, llvm.UDiv, llvm.SRem, llvm.URem]),
  ...each(binary, [llvm.And, llvm.Or, llvm.XOr, llvm.Shl, llvm.LShr, llvm.AShr]),
  ...each(binary, [llvm.FAdd, llvm.FSub, llvm.FMul, llvm.FDiv, llvm.FRem]),
  ...each(plain, [llvm.FNeg, llvm.Select, llvm.Freeze, llvm.ExtractElement, llvm.InsertElement]),
  ...each(cast, [llvm.Bitcast, llvm.Trunc, llvm.ZExt, llvm.SExt, llvm.FPExt, llvm.FPTrunc, llvm.AddrSpaceCast]),
  ...each(cast, [llvm.SIToFP, llvm.UIToFP, llvm.FPToSI, llvm.FPToUI, llvm.PtrToInt, llvm.IntToPtr]),
  ...[llvm.ICmp, llvm.FCmp].map((comparison) =>
    spelling<{ op: Operation; predicate: string }, unknown>(
      comparison,
      ({ op, predicate }, scope) => `${opcode(op)} ${predicate.replace("_", "")} ${operandPair(op, scope)}`,
    ),
  ),
  ...[llvm.ExtractValue, llvm.InsertValue].map((member) =>
    spelling<{ op: Operation; position: readonly number[] }, unknown>(
      member,
      ({ op, position }, scope) => `${plain(op, scope)}, ${position.join(", ")}`,
    ),
  ),
  spelling(llvm.ShuffleVector, ({ op, mask }, scope) => {
    const type = llvm.lanesOf(op.results[0].type);
    if (type?.isScalable) return `${plain(op, scope)}, <vscale x ${mask.length} x i32> zeroinitializer`;
    const lanes = mask.map((lane) => `i32 ${lane < 0 ? "poison" : lane}`);
    return `${plain(op, scope)}, <${mask.length} x i32> <${lanes.join(", ")}>`;
  }),

  spelling(llvm.Alloca, ({ inalloca, elem_type, arraySize, alignment, result }, scope) => {
    const space = addressSpaceText(result.type.addressSpace);
    const room = `${typeText(elem_type)}, ${scope.typed(arraySize)}${alignmentText(alignment)}${space && `,${space}`}`;
    return phrase("alloca", inalloca && "inalloca", room);
  }),
  spelling(llvm.Load, (view, scope) => {
    const text = access(view, `${typeText(view.result.type)}, ${scope.typed(view.addr)}`, scope);
    return view.invariant ? `${text}, !invariant.load ${scope.metadata("")}` : text;
  }),
  spelling(llvm.Store, (view, scope) => access(view, typedList(view.op.operands, scope), scope)),
  spelling(llvm.GEP, (view, scope) => {
    const indices = llvm
      .indicesOf(view)
      .map((index) => `, ${typeof index === "number" ? `i32 ${index}` : scope.typed(index)}`);
    const start = `${typeText(view.elem_type)}, ${scope.typed(view.base)}`;
    return `getelementptr ${view.inbounds ? "inbounds " : ""}${start}${indices.join("")}`;
  }),

  call,
  spelling(llvm.Return, ({ arg }, scope) => `ret ${arg ? scope.typed(arg) : "void"}`),
  spelling(llvm.Unreachable, () => "unreachable"),
  spelling(llvm.Br, (_, scope) => `br ${scope.label(0)}`),
  spelling(
    llvm.CondBr,
    ({ condition, branch_weights }, scope) =>
      `br ${scope.typed(condition)}, ${scope.label(0)}, ${scope.label(1)}${weightsText(branch_weights, scope)}`,
  ),
  spelling(llvm.Switch, ({ value, case_values, branch_weights }, scope) => {
    const cases = (case_values?.elements() ?? []).map(
      (number, i) => `    ${typeText(value.type)} ${numberText(number, value.type)}, ${scope.label(i + 1)}\n`,
    );
    return `switch ${scope.typed(value)}, ${scope.label(0)} [\n${cases.join("")}  ]${weightsText(branch_weights, scope)}`;
  }),
];
