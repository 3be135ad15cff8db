import { integerAttribute, optional, withDefault } from "../../define/attribute-specs.ts";
import type { NamedSyntax } from "../../define/dialect.ts";
import { flagsEnum, integerEnum, keywordEnum } from "../../define/enums.ts";
import type { Syntax } from "../../define/op-spec.ts";
import { Attribute, intern } from "../../ir/interned.ts";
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
  arm_apcscc arm_aapcscc arm_aapcs_vfpcc ptx_kernelcc ptx_devicecc spir_funccc spir_kernelcc amdgpu_kernelcc
  cfguard_checkcc msp430_intrcc intel_ocl_bicc x86_vectorcallcc x86_intrcc hhvmcc hhvm_ccc avr_intrcc avr_signalcc
  avr_builtincc amdgpu_vscc amdgpu_gscc amdgpu_pscc amdgpu_cscc amdgpu_hscc amdgpu_lscc amdgpu_escc amdgpu_gfxcc
  m68k_intrcc`);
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

const MEMORY_KINDS = ["other", "argMem", "inaccessibleMem"] as const;
const ACCESSES = ["none", "read", "write", "readwrite"];

/** What a function may do to the memory that its arguments point to, that the module cannot reach, and all other. */
export class MemoryEffectsAttr extends Attribute {
  constructor(readonly effects: Readonly<Record<(typeof MEMORY_KINDS)[number], string>>) {
    super();
  }

  format(): string {
    return `#llvm.memory_effects<${MEMORY_KINDS.map((kind) => `${kind} = ${this.effects[kind]}`).join(", ")}>`;
  }
}

export const NO_MEMORY_EFFECTS = intern(
  new MemoryEffectsAttr({ other: "none", argMem: "none", inaccessibleMem: "none" }),
);

export const memoryEffects: NamedSyntax<Attribute> = {
  name: "llvm.memory_effects",
  parse(parser) {
    const effects = { ...NO_MEMORY_EFFECTS.effects };
    const given = parser.list("<", ">", () => {
      const kind = parser.choice(MEMORY_KINDS);
      parser.expect("=");
      effects[kind] = parser.choice(ACCESSES);
      return kind;
    });
    const missing = MEMORY_KINDS.find((kind) => !given.includes(kind));
    return missing ? parser.fail(`expected an effect for '${missing}'`) : intern(new MemoryEffectsAttr(effects));
  },
};

export const fastmathFlags = withDefault(fastmath, []);
export const alignment = optional(integerAttribute(i64));
export const ordering = withDefault(integerEnum(i64, ORDERINGS), "not_atomic");

/** MLIR 19 prints some of the dialect's attribute dictionaries after a space of their own, even when empty. */
export const gap: { readonly Gap: Syntax<unknown> } = { Gap: { parse() {}, print() {} } };
