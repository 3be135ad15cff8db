// Installs and builds whatever is missing. With --tests, also the tools that the tests compare against.
import {
  AARCH64,
  CHROMIUM,
  CLANG,
  CLANG_CXX,
  GCC,
  GDB,
  MLIR_19,
  MLIR_21,
  NUMPY,
  setUpTool,
  VALGRIND,
  ZSH,
} from "./setup/tools.js";
import { setUpWorkspace } from "./setup/workspace.js";

const testTools = [
  MLIR_19,
  VALGRIND,
  GDB,
  ZSH,
  GCC,
  CLANG_CXX,
  NUMPY,
  CHROMIUM,
  ...(process.arch === "x64" ? [AARCH64] : []),
  ...(process.env.MG_TEST_ALL === "1" ? [MLIR_21] : []),
];

setUpWorkspace();
for (const tool of [CLANG, ...(process.argv.includes("--tests") ? testTools : [])]) setUpTool(tool);
