// Building for another architecture, with a cross toolchain laid out as Debian's is, and running under qemu-user.
import { existsSync } from "node:fs";
import { ToolError, UsageError } from "@mountain-goat/ir-core/tool";
import { which } from "./toolchain.ts";

export interface Target {
  /** The first word of its triples, by which qemu knows it too. */
  readonly name: string;
  readonly spellings: readonly string[];
  readonly debianName: string;
  readonly cpuFlag: string;
  /** The first runs on every machine of the architecture. */
  readonly commonCpus: readonly string[];
}

const X86_64: Target = {
  name: "x86_64",
  spellings: ["x86_64", "amd64"],
  debianName: "amd64",
  cpuFlag: "-march",
  commonCpus: ["x86-64", "x86-64-v3", "x86-64-v4"],
};

const AARCH64: Target = {
  name: "aarch64",
  spellings: ["aarch64", "arm64"],
  debianName: "arm64",
  cpuFlag: "-mcpu",
  commonCpus: ["generic", "cortex-a72", "neoverse-n1"],
};

const AARCH64_CPUS = /^(generic$|cortex-|neoverse-|ampere|apple-)/;

export const [HOST, FOREIGN] = process.arch === "x64" ? [X86_64, AARCH64] : [AARCH64, X86_64];

export const tripleOf = ({ name }: Target): string => `${name}-linux-gnu`;

export function targetNamed(triple: string | undefined): Target {
  if (triple === undefined) return HOST;
  const [, first] = /^(\w+)(?:(?:-unknown|-pc|-none)?-linux(?:-gnu)?)?$/.exec(triple) ?? [];
  const target = [HOST, FOREIGN].find(({ spellings }) => spellings.includes(first));
  if (target) return target;
  throw new UsageError(`cannot build for '${triple}': --target takes ${tripleOf(HOST)} or ${tripleOf(FOREIGN)}`);
}

/** Undefined for this machine's own. Stage 2 knows every name, so a misspelt one is left to it. */
export function cpuFor(target: Target, cpu: string | undefined): string | undefined {
  if (cpu === undefined) return target === HOST ? undefined : target.commonCpus[0];
  if (cpu === "native" && target === HOST) return undefined;
  if (cpu !== "native" && AARCH64_CPUS.test(cpu) === (target === AARCH64)) return cpu;
  const other = target === HOST ? `, or add --target ${tripleOf(FOREIGN)}` : "";
  throw new UsageError(
    `--cpu ${cpu} does not fit ${tripleOf(target)}; name one of its CPUs, such as ${target.commonCpus.join(", ")}${other}`,
  );
}

/** For every call of clang. One from conda-forge would look for the cross toolchain in a root of its own. */
export const targetFlags = (target: Target): string[] =>
  target === HOST ? [] : [`--target=${tripleOf(target)}`, "--sysroot=/"];

export interface CrossTool {
  readonly what: string;
  /** Undefined if it is missing. */
  readonly path: string | undefined;
  readonly debianPackage: string;
}

const libcFolder = (target: Target): string => `/usr/${tripleOf(target)}`;

export function crossToolchain(target: Target): CrossTool[] {
  const [triple, libc, { debianName }] = [tripleOf(target), libcFolder(target), target];
  const libgcc = `/usr/lib/gcc-cross/${triple}`;
  return [
    { what: "linker", path: which(`${triple}-ld`), debianPackage: `binutils-${triple.replace("_", "-")}` },
    {
      what: "libc",
      path: existsSync(`${libc}/include/stdio.h`) ? libc : undefined,
      debianPackage: `libc6-dev-${debianName}-cross`,
    },
    {
      what: "libgcc",
      path: existsSync(libgcc) ? libgcc : undefined,
      debianPackage: `libgcc-12-dev-${debianName}-cross`,
    },
  ];
}

export const emulatorOf = ({ name }: Target): CrossTool => ({
  what: "emulator",
  path: which(`qemu-${name}`) ?? which(`qemu-${name}-static`),
  debianPackage: "qemu-user",
});

export const howToGet = (tools: readonly CrossTool[]): string =>
  `\`apt-get install ${tools.map(({ debianPackage }) => debianPackage).join(" ")}\``;

export function expectToolchain(target: Target): void {
  const missing = target === HOST ? [] : crossToolchain(target).filter(({ path }) => !path);
  if (missing.length === 0) return;
  const list = missing.map(({ what }) => what).join(" and ");
  throw new ToolError(`building for ${tripleOf(target)} needs its ${list}; run ${howToGet(missing)}`);
}

/** The words that go before a program, to start it on this machine. */
export function launcherFor(target: Target): string[] {
  if (target === HOST) return [];
  const emulator = emulatorOf(target);
  if (emulator.path) return [emulator.path, "-L", libcFolder(target)];
  throw new ToolError(
    `running a program for ${tripleOf(target)} needs qemu-${target.name}; run ${howToGet([emulator])}, or use 'mgc build'`,
  );
}
