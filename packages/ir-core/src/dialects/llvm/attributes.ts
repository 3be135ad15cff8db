import { integerAttribute, optional, withDefault } from "../../define/attribute-specs.ts";
import { flagsEnum, integerEnum, keywordEnum } from "../../define/enums.ts";
import type { Syntax } from "../../define/op-spec.ts";
import type { Attribute } from "../../ir/interned.ts";
import { i64 } from "../../ir/types.ts";

const words = (text: string): string[] => text.split(/\s+/);

export const LINKAGES = [
  "external",
  "private",
  "internal",
  "available_externally",
  "linkonce",
  "weak",
  "common",
  "appending",
  "extern_weak",
  "linkonce_odr",
  "weak_odr",
] as const;
export type Linkage = (typeof LINKAGES)[number];

export const CONVENTIONS = words(`ccc fastcc coldcc cc_10 cc_11 anyregcc preserve_mostcc preserve_allcc swiftcc
  cxx_fast_tlscc tailcc swifttailcc x86_stdcallcc x86_fastcallcc x86_thiscallcc x86_64_sysvcc x86_regcallcc win64cc
  arm_apcscc arm_aapcscc arm_aapcs_vfpcc ptx_kernelcc ptx_devicecc spir_funccc spir_kernelcc amdgpu_kernelcc`);
export const TAIL_CALL_KINDS = ["none", "notail", "musttail", "tail"];
export const VISIBILITIES = ["default", "hidden", "protected"];
export const UNNAMED_ADDRESSES = ["none", "local_unnamed_addr", "unnamed_addr"];

/** By their numbers, of which 3 is not used. */
const ORDERINGS = words("not_atomic unordered monotonic _ acquire release acq_rel seq_cst");

export const linkageKind = keywordEnum("llvm.linkage", LINKAGES);
export const callingConvention = keywordEnum("llvm.cconv", CONVENTIONS);
export const tailCallKind = keywordEnum("llvm.tailcallkind", TAIL_CALL_KINDS);
export const overflow = flagsEnum("llvm.overflow", ["nsw", "nuw"], { separator: ", " });
export const fastmath = flagsEnum("llvm.fastmath", words("nnan ninf nsz arcp contract afn reassoc"), {
  separator: ", ",
  all: "fast",
});

/** `#llvm.linkage<internal>`, which a `func.func` may carry as `llvm.linkage`. */
export const linkageAttr = (linkage: Linkage): Attribute => linkageKind.encode(linkage) as Attribute;

export const fastmathFlags = withDefault(fastmath, []);
export const alignment = optional(integerAttribute(i64));
export const ordering = withDefault(integerEnum(i64, ORDERINGS), "not_atomic");

/** MLIR 19 prints some of the dialect's attribute dictionaries after a space of their own, even when empty. */
export const gap: { readonly Gap: Syntax<unknown> } = { Gap: { parse() {}, print() {} } };
