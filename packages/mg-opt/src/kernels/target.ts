import { didYouMean, type PassOption } from "@mountain-goat/ir-core";
import { ELEMENT_BYTES } from "../emit/buffers.ts";

/** What the loop generator needs to know of a processor. */
export interface Target {
  /** How many `f64` a vector register holds. */
  readonly lanes: number;
  readonly registers: number;
  readonly hasFma: boolean;
  /** Whether one instruction gives a maximum that passes a NaN on. */
  readonly hasMaximum?: boolean;
  /** Whether a masked store is as quick as a whole one. */
  readonly hasMasks?: boolean;
  /** The second-level cache of one core, on the smaller members of the family. */
  readonly cacheBytes: number;
}

export const outgrowsCache = ({ cacheBytes }: Target, elements: number): boolean =>
  elements * ELEMENT_BYTES > cacheBytes;

const KB = 1024;

/** Each family, with clang's names for its members. */
const FAMILIES: readonly (readonly [Target, string])[] = [
  [
    { lanes: 8, registers: 32, hasFma: true, hasMasks: true, cacheBytes: 1024 * KB },
    `x86-64-v4 skylake-avx512 skx cascadelake cooperlake cannonlake icelake-client icelake-server rocketlake tigerlake
     sapphirerapids emeraldrapids graniterapids graniterapids-d diamondrapids knl knm znver4 znver5`,
  ],
  [
    { lanes: 4, registers: 16, hasFma: true, cacheBytes: 512 * KB },
    `x86-64-v3 haswell core-avx2 broadwell skylake alderlake raptorlake meteorlake arrowlake arrowlake-s lunarlake
     pantherlake gracemont sierraforest grandridge clearwaterforest bdver2 bdver3 bdver4 znver1 znver2 znver3`,
  ],
  [
    { lanes: 4, registers: 16, hasFma: false, cacheBytes: 256 * KB },
    "sandybridge corei7-avx ivybridge core-avx-i btver2 bdver1",
  ],
  [
    { lanes: 2, registers: 16, hasFma: false, cacheBytes: 256 * KB },
    `x86-64 x86-64-v2 nocona core2 penryn nehalem corei7 westmere atom silvermont goldmont goldmont-plus tremont k8
     opteron amdfam10 btver1`,
  ],
  [
    { lanes: 2, registers: 32, hasFma: true, hasMaximum: true, cacheBytes: 512 * KB },
    `generic cortex-a53 cortex-a55 cortex-a57 cortex-a72 cortex-a76 cortex-a78 cortex-x1 neoverse-n1 neoverse-n2
     neoverse-v1 neoverse-v2 ampere1 apple-m1 apple-m2 apple-m3 apple-m4`,
  ],
];

const TARGETS = new Map(
  FAMILIES.flatMap(([target, names]) => names.split(/\s+/).map((name) => [name, target] as const)),
);

/** The name must be one that `cpuOption` accepts. */
export const targetNamed = (cpu: string): Target => TARGETS.get(cpu) as Target;

/** What is wrong with a processor's name, if anything. */
export function unknownCpu(cpu: string): string | undefined {
  if (TARGETS.has(cpu)) return undefined;
  const families = "; name its family: x86-64-v2, x86-64-v3, x86-64-v4, or generic for AArch64";
  return `unknown CPU '${cpu}'${didYouMean(cpu, TARGETS.keys()) || families}`;
}

/** The family of a processor, from Node's name for its architecture and Linux's names for its features. */
export function familyOf(architecture: string, features: ReadonlySet<string>): string {
  if (architecture !== "x64") return "generic";
  if (features.has("avx512f")) return "x86-64-v4";
  return features.has("avx2") && features.has("fma") ? "x86-64-v3" : "x86-64";
}

export const cpuOption: PassOption<string> = {
  summary: "The processor to tune for; mg-opt gives its --cpu, or the host",
  initial: "x86-64-v3",
  expected: "a processor's name, such as x86-64-v3",
  parse: (text) => (TARGETS.has(text) ? text : undefined),
};
