// Code for the device: its modules and functions.
import {
  anyAttribute,
  attributeOf,
  discardable,
  flagAttribute,
  integerArrayAttribute,
  integerAttribute,
  optional,
  stringAttribute,
  symbolNameAttribute,
  typeAttribute,
} from "../../define/attribute-specs.ts";
import { defineOp } from "../../define/op.ts";
import {
  allocationScope,
  hasParent,
  isolatedFromAbove,
  pure,
  singleBlock,
  symbolTable,
  terminator,
} from "../../define/traits.ts";
import { anyType, instanceOf, variadic } from "../../define/value-specs.ts";
import { expectTypes } from "../../define/verifier.ts";
import { ArrayAttr, type Attributes } from "../../ir/attributes.ts";
import type { Region } from "../../ir/block.ts";
import { symbolName } from "../../ir/spelling.ts";
import { FunctionType, functionType, i32, i64, MemRefType } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import type { OpState } from "../../text/op-state.ts";
import type { Argument, Parser } from "../../text/parser.ts";
import type { Printer } from "../../text/printer.ts";
import { parseSignatureAndBody, printSignatureAndBody, signatureAttributes } from "../func/signature.ts";
import { addressSpace } from "./attributes.ts";

export const ModuleEnd = defineOp("gpu.module_end", {
  summary: "Ends a `gpu.module`, whose custom form leaves it out.",
  traits: [terminator, hasParent("gpu.module")],
  format: "attr-dict",
});

const targets = optional({
  ...attributeOf(ArrayAttr, "array of targets"),
  syntax: {
    parse: (parser) => parser.attribute(),
    // MLIR 19 prints a space of its own after them.
    print: (attribute, show) => `${show(attribute)} `,
    isNext: (parser) => parser.at("["),
  },
});

export const Module = defineOp("gpu.module", {
  summary: "Holds the functions that are compiled together for a device.",
  attributes: { sym_name: symbolNameAttribute, targets, offloadingHandler: optional(anyAttribute) },
  regions: { body: "one" },
  traits: [isolatedFromAbove, symbolTable, singleBlock],
  implicitTerminator: ModuleEnd.name,
  newerHasNoTerminator: true,
  format: "$sym_name (` ` `<` $offloadingHandler^ `>`)? ($targets^)? attr-dict-with-keyword $body",
  verify: ({ body }) => (body.isEmpty ? "expects one block" : undefined),
});

/** The memories in which a function may declare buffers. These follow its parameters among the body's arguments. */
const MEMORIES = ["workgroup", "private"] as const;
type Memory = (typeof MEMORIES)[number];

export const KERNEL = "gpu.kernel";

interface Buffered {
  readonly body: Region;
  readonly function_type: FunctionType;
  readonly workgroup_attributions: number | undefined;
}

export function buffersIn(memory: Memory, { body, function_type, workgroup_attributions = 0 }: Buffered): Value[] {
  const buffers = body.entry.arguments.slice(function_type.inputs.length);
  return memory === "workgroup" ? buffers.slice(0, workgroup_attributions) : buffers.slice(workgroup_attributions);
}

function parseBuffers(parser: Parser, state: OpState, memory: Memory): Argument[] {
  const buffers = parser.accept(memory)
    ? parser.list("(", ")", () => parser.argument(undefined, { withAttributes: true }))
    : [];
  const dictionaries = buffers.map(({ attributes }) => attributes ?? {});
  if (dictionaries.some((each) => Object.keys(each).length > 0)) state.set(`${memory}_attrib_attrs`, dictionaries);
  return buffers;
}

function spellBuffers(printer: Printer, memory: Memory, buffers: Value[], attributes?: readonly Attributes[]): string {
  const spelled = buffers.map(
    (buffer, i) =>
      `${printer.spell(buffer)} : ${printer.show(buffer.type)}${printer.dictionary(attributes?.[i] ?? {})}`,
  );
  return buffers.length > 0 ? ` ${memory}(${spelled.join(", ")})` : "";
}

function verifyBuffer(memory: Memory, { type }: Value): string | undefined {
  if (!(type instanceof MemRefType)) return "expected memref type in attribution";
  // A numbered space means something only to its target.
  const { memorySpace: space } = type;
  const isElsewhere = space && addressSpace.accepts(space) && addressSpace.decode(space) !== memory;
  return isElsewhere ? `expected memory space ${memory} in attribution` : undefined;
}

const spelledByFunc = {
  sym_name: discardable(stringAttribute),
  function_type: typeAttribute(instanceOf(FunctionType, "function type")),
  ...signatureAttributes,
  workgroup_attributions: discardable(optional(integerAttribute(i64))),
  workgroup_attrib_attrs: signatureAttributes.arg_attrs,
  private_attrib_attrs: signatureAttributes.arg_attrs,
  [KERNEL]: discardable(flagAttribute),
};

const knownSizes = optional(integerArrayAttribute(i32));

export const Func = defineOp("gpu.func", {
  summary: "A function that runs on the device. The host can launch one that is marked `kernel`.",
  attributes: { ...spelledByFunc, known_block_size: knownSizes, known_grid_size: knownSizes },
  regions: { body: "one" },
  traits: [isolatedFromAbove, allocationScope, hasParent(Module.name)],
  syntax: {
    parse(parser, state) {
      state.set("sym_name", parser.symbolName());
      const { inputs, results, isVariadic } = parseSignatureAndBody(parser, state, () => {
        const [shared, own] = MEMORIES.map((memory) => parseBuffers(parser, state, memory));
        state.set("workgroup_attributions", shared.length);
        state.set(KERNEL, parser.accept("kernel"));
        return [...shared, ...own];
      });
      if (isVariadic) state.fail(parser, "cannot be variadic");
      state.set("function_type", functionType(inputs, results));
    },
    print(printer, view) {
      printer.print` ${symbolName(view.sym_name)}`;
      printSignatureAndBody(printer, view, view.function_type, () =>
        [
          ...MEMORIES.map((memory) =>
            spellBuffers(printer, memory, buffersIn(memory, view), view[`${memory}_attrib_attrs`]),
          ),
          view[KERNEL] ? " kernel" : "",
          printer.attributeDictionary(view.op, Object.keys(spelledByFunc), { keyword: true }),
        ].join(""),
      );
    },
  },
  verify(view) {
    const { body, function_type, workgroup_attributions = 0, known_block_size, known_grid_size } = view;
    const { inputs, results } = function_type;
    if (view[KERNEL] && results.length > 0) return "expected void return type for kernel function";
    if ([known_block_size, known_grid_size].some((sizes) => sizes && sizes.length !== 3))
      return "expects a known size to have 3 elements";
    if (body.isEmpty) return "expected body with at least one block";
    const least = inputs.length + workgroup_attributions;
    if (body.entry.arguments.length < least) return `expected at least ${least} arguments to body region`;
    return (
      expectTypes("the first arguments of its body", body.entry.arguments.slice(0, inputs.length), inputs) ??
      MEMORIES.flatMap((memory) => buffersIn(memory, view).map((buffer) => verifyBuffer(memory, buffer))).find(Boolean)
    );
  },
});

export const Return = defineOp("gpu.return", {
  summary: "Leaves a `gpu.func`.",
  operands: { values: variadic(anyType) },
  traits: [pure, terminator, hasParent(Func.name)],
  format: "attr-dict ($values^ `:` type($values))?",
  verify: ({ op, values }) => expectTypes("its operands", values, Func.match(op.parentOp)?.function_type.results ?? []),
});
