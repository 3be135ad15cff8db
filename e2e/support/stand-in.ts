/** The stand-in for the CUDA driver. e2e/gpu/README.md lists its settings. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buildStandIn } from "../gpu/stand-in/build.js";
import { tempFolder } from "./tools.ts";

let folder: string | undefined;

/** The environment in which a program finds the stand-in as its driver. */
export function standIn(settings: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  folder ??= buildStandIn();
  return { LD_LIBRARY_PATH: folder, ...settings };
}

/** `standIn`, and a way to read the calls made so far, such as `cuMemcpy host-to-device 64`. */
export function loggingStandIn(settings: NodeJS.ProcessEnv = {}) {
  const log = join(tempFolder(), "calls");
  return {
    env: standIn({ STAND_IN_LOG: log, ...settings }),
    calls: (): string[] => (existsSync(log) ? readFileSync(log, "utf8").split("\n").slice(0, -1) : []),
  };
}

/** Where cuda.h is, if CUDA is installed. */
export const cudaHeaders = [process.env.CUDA_HOME, "/usr/local/cuda", "/usr"]
  .flatMap((prefix) => (prefix ? [join(prefix, "include")] : []))
  .find((headers) => existsSync(join(headers, "cuda.h")));
