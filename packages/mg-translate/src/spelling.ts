// How LLVM IR spells types and names.
import { IntegerType, quote, type Type } from "@mountain-goat/ir-core";
import { llvm } from "@mountain-goat/ir-core/dialects";

const FLOAT_NAMES: Readonly<Record<string, string>> = {
  f16: "half",
  bf16: "bfloat",
  f32: "float",
  f64: "double",
  f80: "x86_fp80",
  f128: "fp128",
};

export const addressSpaceText = (space: number): string => (space === 0 ? "" : ` addrspace(${space})`);

/** Puts a struct's members, be they types or values, in its braces. */
export function structText({ traits }: llvm.StructType, members: readonly string[]): string {
  const braced = members.length === 0 ? "{}" : `{ ${members.join(", ")} }`;
  return traits.isPacked ? `<${braced}>` : braced;
}

export const parametersText = (parameters: readonly string[], isVariadic: boolean): string =>
  `(${(isVariadic ? [...parameters, "..."] : parameters).join(", ")})`;

export const resultText = ([result]: readonly Type[]): string => (result ? typeText(result) : "void");

function spellType(type: Type): string {
  if (type instanceof llvm.PointerType) return `ptr${addressSpaceText(type.addressSpace)}`;
  if (type instanceof llvm.ArrayType) return `[${type.length} x ${typeText(type.elementType)}]`;
  if (type instanceof llvm.StructType) return structText(type, type.fields.map(typeText));
  if (type instanceof llvm.FuncType) {
    return `${resultText(type.results)} ${parametersText(type.inputs.map(typeText), type.isVariadic)}`;
  }
  const lanes = llvm.lanesOf(type);
  if (lanes) return `<${lanes.isScalable ? "vscale x " : ""}${lanes.length} x ${typeText(lanes.elementType)}>`;
  return type instanceof IntegerType
    ? `i${type.width}`
    : (FLOAT_NAMES[String(type)] ?? String(type).replace("!llvm.", ""));
}

const spellings = new Map<Type, string>();

/** A named struct is spelled by its fields. */
export function typeText(type: Type): string {
  let text = spellings.get(type);
  if (text === undefined) {
    text = spellType(type);
    spellings.set(type, text);
  }
  return text;
}

/** The type as a suffix of an overloaded intrinsic's name. */
export function mangledType(type: Type): string {
  if (type instanceof llvm.PointerType) return `p${type.addressSpace}`;
  const lanes = llvm.lanesOf(type);
  return lanes ? `${lanes.isScalable ? "nx" : ""}v${lanes.length}${mangledType(lanes.elementType)}` : String(type);
}

export const globalName = (name: string): string => `@${/^[A-Za-z_$.-][\w$.-]*$/.test(name) ? name : quote(name)}`;

/** Those of the words that are there, with spaces between. */
export const phrase = (...words: (string | false | undefined)[]): string => words.filter(Boolean).join(" ");

export const alignmentText = (alignment: number | undefined): string => (alignment ? `, align ${alignment}` : "");

/** Nothing for the C convention. */
export function conventionText(convention: string): string | undefined {
  return convention === "ccc"
    ? undefined
    : convention.replace(/^cc_/, "cc ").replace(/^(ptx_.*|spir_.*|amdgpu_.*)cc$/, "$1");
}
