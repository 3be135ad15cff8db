// The programs that we need and do not ship. After set-up each answers to one name, wherever it came from.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { condaPrefix, installAdvice, installWithConda, installWithSystem } from "./installers.js";
import { executables, giveUp, say, toolchain, which } from "./shell.js";

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

// `programs` maps the name that we call a program by to its place in the conda environment.
export const CLANG = {
  title: "clang 18",
  folder: "clang",
  versions: process.env.MG_ONLY_CLANG_18 === "1" ? [18] : range(18, 40),
  programs: { "clang-18": "bin/clang-18" },
  conda: ["clang=18.1.8"],
  system: { "apt-get": ["clang-18", "clang-19", "clang"], dnf: ["clang"], zypper: ["clang"], pacman: ["clang"] },
};

/** conda's clang comes without the C++ library's headers. */
export const CLANG_CXX = {
  ...CLANG,
  title: "clang++ 18",
  folder: "clang++",
  programs: { "clang++-18": "bin/clang++-18" },
  conda: ["clangxx=18.1.8"],
};

export const MLIR_19 = {
  title: "MLIR 19 with FileCheck",
  folder: "mlir-19",
  versions: [19],
  programs: {
    "mlir-opt-19": "bin/mlir-opt",
    "mlir-translate-19": "bin/mlir-translate",
    "mlir-cpu-runner-19": "bin/mlir-cpu-runner",
    "FileCheck-19": "libexec/llvm/FileCheck",
  },
  conda: ["mlir=19.1.7", "llvm-tools=19.1.7"],
  system: { "apt-get": ["mlir-19-tools llvm-19-tools"] },
};

export const MLIR_21 = {
  title: "MLIR 21",
  folder: "mlir-21",
  versions: [21],
  programs: { "mlir-opt-21": "bin/mlir-opt" },
  conda: ["mlir=21.1.8"],
  system: {},
};

export const VALGRIND = {
  title: "valgrind",
  folder: "valgrind",
  versions: [],
  programs: { valgrind: "bin/valgrind" },
  conda: ["valgrind"],
  system: { "apt-get": ["valgrind"], dnf: ["valgrind"], zypper: ["valgrind"], pacman: ["valgrind"] },
};

export const GDB = {
  title: "gdb",
  folder: "gdb",
  versions: [],
  programs: { gdb: "bin/gdb" },
  conda: ["gdb"],
  system: { "apt-get": ["gdb"], dnf: ["gdb"], zypper: ["gdb"], pacman: ["gdb"] },
};

export const ZSH = {
  title: "zsh",
  folder: "zsh",
  versions: [],
  programs: { zsh: "bin/zsh" },
  conda: ["zsh"],
  system: { "apt-get": ["zsh"], dnf: ["zsh"], zypper: ["zsh"], pacman: ["zsh"] },
};

export const GCC = {
  title: "gcc with g++",
  folder: "gcc",
  versions: [],
  programs: { gcc: "bin/gcc", "g++": "bin/g++" },
  conda: ["gcc", "gxx"],
  system: { "apt-get": ["g++"], dnf: ["gcc-c++"], zypper: ["gcc-c++"], pacman: ["gcc"] },
};

export const NUMPY = {
  title: "Python with NumPy",
  folder: "numpy",
  versions: [],
  programs: { python3: "bin/python3" },
  willDo: (python) => spawnSync(python, ["-c", "import numpy"]).status === 0,
  conda: ["numpy"],
  system: { "apt-get": ["python3-numpy"], dnf: ["python3-numpy"], zypper: ["python3-numpy"], pacman: ["python-numpy"] },
};

export const CHROMIUM = {
  title: "Chromium",
  folder: "chromium",
  versions: [],
  programs: { chromium: "bin/chromium" },
  system: { "apt-get": ["chromium"], dnf: ["chromium"], zypper: ["chromium"], pacman: ["chromium"] },
  otherNames: ["chromium-browser", "google-chrome"],
};

/** What `mgc run --target aarch64-linux-gnu` needs on x86-64. */
export const AARCH64 = {
  title: "AArch64's cross toolchain with qemu-user",
  folder: "aarch64",
  versions: [],
  programs: { "aarch64-linux-gnu-ld": "bin/aarch64-linux-gnu-ld", "qemu-aarch64": "bin/qemu-aarch64" },
  files: ["/usr/aarch64-linux-gnu/include/stdio.h", "/usr/lib/gcc-cross/aarch64-linux-gnu"],
  system: {
    "apt-get": [12, 14].map(
      (gcc) => `qemu-user binutils-aarch64-linux-gnu libc6-dev-arm64-cross libgcc-${gcc}-dev-arm64-cross`,
    ),
  },
};

const majorVersion = (program) =>
  Number(/version (\d+)/.exec(spawnSync(program, ["--version"], { encoding: "utf8" }).stdout)?.[1]);

function onPath(name, { versions, otherNames = [] }) {
  const stem = name.replace(/-\d+$/, "");
  const versioned = [name, ...otherNames, ...versions.map((version) => `${stem}-${version}`)].map(which).find(Boolean);
  const bare = which(stem);
  return versioned ?? (bare && versions.includes(majorVersion(bare)) ? realpathSync(bare) : undefined);
}

/** Each program's name and path, if all of them are there. */
function locate(tool) {
  const prefix = condaPrefix(tool);
  const { willDo = () => true } = tool;
  const ifFit = (path) => (path && willDo(path) ? path : undefined);
  const found = Object.entries(tool.programs).map(([name, place]) => [
    name,
    ifFit(which(name)) ?? ifFit(prefix ? join(prefix, place) : onPath(name, tool)),
  ]);
  const needed = [...found.map(([, path]) => path), ...(tool.files ?? [])];
  return needed.every((path) => path && existsSync(path)) ? found : undefined;
}

/** Makes `name` start `path`, from .toolchain/bin and node_modules/.bin, unless it does so from PATH already. */
function expose(name, path) {
  const [wrapper, link] = [join(toolchain, "bin", name), join(executables, name)];
  // A script, because conda's clang cannot link when it is called through a symbolic link.
  const script = `#!/bin/sh\nexec '${path.replaceAll("'", "'\\''")}' "$@"\n`;
  if (existsSync(link) && readFileSync(link, "utf8") === script) return;
  for (const stale of [wrapper, link]) rmSync(stale, { force: true });
  if (path === which(name)) return;
  mkdirSync(join(toolchain, "bin"), { recursive: true });
  writeFileSync(wrapper, script, { mode: 0o755 });
  symlinkSync(wrapper, link);
}

export function setUpTool(tool) {
  if (!locate(tool)) say(`${tool.title} was not found`);
  for (const install of [installWithConda, installWithSystem]) if (!locate(tool)) install(tool);
  const programs = locate(tool) ?? giveUp(`${tool.title} is needed. Install one of these:${installAdvice(tool)}`);
  for (const [name, path] of programs) expose(name, path);
}
