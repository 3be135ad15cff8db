// Functions and globals.
import {
  anyAttribute,
  attributeOf,
  boolAttribute,
  flagAttribute,
  integerAttribute,
  optional,
  stringAttribute,
  symbolRefAttribute,
  typeAttribute,
  withDefault,
} from "../../define/attribute-specs.ts";
import { integerEnum } from "../../define/enums.ts";
import { defineOp } from "../../define/op.ts";
import { allocationScope, isolatedFromAbove, pure, singleBlock } from "../../define/traits.ts";
import { instanceOf } from "../../define/value-specs.ts";
import { ArrayAttr, type Attributes, IntegerAttr, StringAttr } from "../../ir/attributes.ts";
import type { Attribute } from "../../ir/interned.ts";
import { symbolName } from "../../ir/spelling.ts";
import { i8, i32, i64 } from "../../ir/types.ts";
import type { OpState } from "../../text/op-state.ts";
import type { Parser } from "../../text/parser.ts";
import {
  parseSignatureAndBody,
  printSignatureAndBody,
  signatureAttributes,
  verifySignature,
} from "../func/signature.ts";
import {
  alignment,
  CONVENTIONS,
  callingConvention,
  LINKAGES,
  linkageKind,
  MemoryEffectsAttr,
  UNNAMED_ADDRESSES,
  VISIBILITIES,
} from "./attributes.ts";
import { hint, scaleRange } from "./metadata.ts";
import { anyPointer, anyValue, arrayType, FuncType, funcType, isValueType, voidType } from "./types.ts";

/** Reads one of the keywords, if one comes next. The first is what their absence means. */
export function parseKeywordInto(parser: Parser, state: OpState, name: string, keywords: readonly string[]): void {
  state.set(name, keywords.find((keyword, i) => i > 0 && parser.accept(keyword)) ?? keywords[0]);
}

/** The keywords that say something, each after a space. */
export const spellKeywords = (...keywords: (string | false | undefined)[]): string =>
  keywords.map((keyword) => (keyword && !["default", "none", "ccc"].includes(keyword) ? ` ${keyword}` : "")).join("");

function parseLinkageAndVisibility(parser: Parser, state: OpState): void {
  parser.accept("external");
  parseKeywordInto(parser, state, "linkage", LINKAGES);
  parser.accept("default");
  parseKeywordInto(parser, state, "visibility_", VISIBILITIES);
  parseKeywordInto(parser, state, "unnamed_addr", UNNAMED_ADDRESSES);
}

const symbolAttributes = {
  sym_name: stringAttribute,
  linkage: withDefault(linkageKind, "external"),
  visibility_: withDefault(integerEnum(i64, VISIBILITIES), "default"),
  unnamed_addr: optional(integerEnum(i64, UNNAMED_ADDRESSES)),
  dso_local: flagAttribute,
  section: optional(stringAttribute),
  alignment,
};

const each = <Spec, Name extends string>(spec: Spec, ...names: Name[]): Record<Name, Spec> =>
  Object.fromEntries(names.map((name) => [name, spec])) as Record<Name, Spec>;

/** MLIR 21 calls it `memory_effects`. */
const withMemoryRenamed = ({ memory_effects: memory, ...others }: Attributes): Attributes =>
  memory ? { ...others, memory } : others;

function parseScaleRange(parser: Parser, state: OpState): void {
  if (!parser.accept("vscale_range")) return;
  const [least, most, extra] = parser.list("(", ")", () => parser.attribute(i32));
  if (!most || extra) state.fail(parser, "expects two numbers in 'vscale_range'");
  state.set("vscale_range", scaleRange.make(least, most));
}

function spellScaleRange(range: Attribute | undefined): string {
  if (!range) return "";
  const bounds = scaleRange.boundsOf(range).map((bound) => (bound instanceof IntegerAttr ? bound.value : bound));
  return ` vscale_range(${bounds.join(", ")})`;
}

const SPELLED = ["sym_name", "linkage", "visibility_", "unnamed_addr"];
const SPELLED_BY_FUNC = [...SPELLED, "function_type", "CConv", "arg_attrs", "res_attrs", "vscale_range"];
const SPELLED_BY_GLOBAL = [...SPELLED, "global_type", "constant", "thread_local_", "value"];

export const Func = defineOp("llvm.func", {
  summary: "A function. One with no body is defined elsewhere.",
  attributes: {
    ...symbolAttributes,
    ...signatureAttributes,
    function_type: typeAttribute(instanceOf(FuncType, "LLVM function type")),
    sym_visibility: optional(stringAttribute),
    CConv: withDefault(callingConvention, "ccc"),
    passthrough: optional(attributeOf(ArrayAttr, "array attribute")),
    memory: optional(attributeOf(MemoryEffectsAttr, "#llvm.memory_effects attribute")),
    ...each(flagAttribute, "convergent", "no_inline", "always_inline", "no_unwind", "will_return", "optimize_none"),
    ...each(flagAttribute, "arm_streaming", "arm_locally_streaming", "arm_streaming_compatible"),
    ...each(flagAttribute, "arm_new_za", "arm_in_za", "arm_out_za", "arm_inout_za", "arm_preserves_za"),
    ...each(optional(stringAttribute), "target_cpu", "tune_cpu", "garbageCollector", "fp_contract"),
    ...each(optional(stringAttribute), "denormal_fp_math", "denormal_fp_math_f32"),
    ...each(optional(boolAttribute), "unsafe_fp_math", "no_infs_fp_math", "no_nans_fp_math"),
    ...each(optional(boolAttribute), "approx_func_fp_math", "no_signed_zeros_fp_math"),
    ...each(hint, "function_entry_count", "frame_pointer", "target_features", "vscale_range"),
    personality: optional(symbolRefAttribute),
  },
  fromNewer: withMemoryRenamed,
  regions: { body: "one" },
  traits: [isolatedFromAbove, allocationScope],
  syntax: {
    parse(parser, state) {
      parseLinkageAndVisibility(parser, state);
      parser.accept("ccc");
      parseKeywordInto(parser, state, "CConv", CONVENTIONS);
      state.set("sym_name", parser.symbolName());
      const { inputs, results, isVariadic } = parseSignatureAndBody(parser, state, () => {
        parseScaleRange(parser, state);
        return [];
      });
      state.attributes = withMemoryRenamed(state.attributes);
      if (results.length > 1) state.fail(parser, "expects zero or one result");
      state.set("function_type", funcType(inputs, results[0] === voidType ? [] : results, isVariadic));
    },
    print(printer, view) {
      const { op, linkage, visibility_, unnamed_addr, CConv, sym_name, function_type } = view;
      const keywords = spellKeywords(linkage !== "external" && linkage, visibility_, unnamed_addr, CConv);
      printer.print`${keywords} ${symbolName(sym_name)}`;
      printSignatureAndBody(
        printer,
        view,
        function_type,
        () => spellScaleRange(view.vscale_range) + printer.attributeDictionary(op, SPELLED_BY_FUNC, { keyword: true }),
      );
    },
  },
  verify(view) {
    const { function_type, linkage, body } = view;
    const foreign = [...function_type.inputs, ...function_type.results].find((type) => !isValueType(type));
    if (foreign) return `expects LLVM types in its signature, but got '${foreign}'`;
    if (linkage === "common") return "functions cannot have 'common' linkage";
    if (body.isEmpty && linkage !== "external" && linkage !== "extern_weak") {
      return "external functions must have 'external' or 'extern_weak' linkage";
    }
    return verifySignature(view, function_type);
  },
});

export const Global = defineOp("llvm.mlir.global", {
  summary: "A variable or constant in static memory. Its value is an attribute, or what its region returns.",
  attributes: {
    ...symbolAttributes,
    global_type: typeAttribute(anyValue),
    constant: flagAttribute,
    thread_local_: flagAttribute,
    value: optional(anyAttribute),
    dbg_expr: hint,
    addr_space: withDefault(integerAttribute(i32), 0),
  },
  regions: { initializer: "one" },
  traits: [isolatedFromAbove, singleBlock],
  syntax: {
    parse(parser, state) {
      parseLinkageAndVisibility(parser, state);
      state.set("thread_local_", parser.accept("thread_local"));
      state.set("constant", parser.accept("constant"));
      state.set("sym_name", parser.symbolName());
      const value = parser.between("(", ")", () => (parser.at(")") ? undefined : parser.attribute()));
      state.set("value", value);
      parser.attributeDictionary(state);
      const isImplied = value instanceof StringAttr && !parser.at(":");
      if (!isImplied) parser.expect(":");
      state.set("global_type", isImplied ? arrayType(value.value.length, i8) : parser.type());
      if (parser.at("{")) state.regions.initializer = [parser.region()];
    },
    print(printer, view) {
      const { op, linkage, visibility_, unnamed_addr, thread_local_, constant, value, initializer } = view;
      const flags = [thread_local_ && "thread_local", constant && "constant"];
      printer.print`${spellKeywords(linkage, visibility_, unnamed_addr, ...flags)} ${symbolName(view.sym_name)}`;
      printer.print`(${value ?? ""})${printer.attributeDictionary(op, SPELLED_BY_GLOBAL, { withUsual: true })}`;
      if (value instanceof StringAttr) return;
      printer.print` : ${view.global_type}`;
      if (initializer.isEmpty) return;
      printer.write(" ");
      printer.region(initializer);
    },
  },
  verify({ value, global_type, initializer }) {
    if (value && !initializer.isEmpty) return "cannot have both initializer value and region";
    if (!(value instanceof StringAttr) || global_type === arrayType(value.value.length, i8)) return undefined;
    return "requires an i8 array type of the length equal to that of the string attribute";
  },
});

export const AddressOf = defineOp("llvm.mlir.addressof", {
  summary: "A pointer to a global or a function.",
  results: { result: anyPointer },
  attributes: { global_name: symbolRefAttribute },
  traits: [pure],
  format: "$global_name attr-dict `:` type($result)",
  verify({ op, global_name, result }, symbols) {
    const target = symbols.lookup(op, global_name);
    const space = Func.is(target) ? 0 : Global.match(target)?.addr_space;
    if (space === undefined) return "must reference a global defined by 'llvm.mlir.global' or 'llvm.func'";
    return space === result.type.addressSpace ? undefined : "pointer address space must match that of the global";
  },
});
