import { type Dialect, opsIn } from "../../define/dialect.ts";
import { ATTRIBUTES, asyncToken } from "./attributes.ts";
import * as kernels from "./kernels.ts";
import * as launch from "./launch.ts";
import * as memory from "./memory.ts";
import * as threads from "./threads.ts";

export { addressSpace, asyncToken, type Dimension, type ShuffleMode } from "./attributes.ts";
export * from "./kernels.ts";
export * from "./launch.ts";
export * from "./memory.ts";
export * from "./threads.ts";

export const dialect: Dialect = {
  name: "gpu",
  summary: "Kernels for a GPU, and the host's ops that launch them and manage its memory.",
  ops: opsIn(kernels, threads, launch, memory),
  types: [{ name: "gpu.async.token", parse: () => asyncToken }],
  attributes: ATTRIBUTES,
};
