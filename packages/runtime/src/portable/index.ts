// The runtime in TypeScript, for the interpreter. It writes the same bytes as the C in ../../c, ../../io and ../../runner.
export { type Host, ProgramExit, type Tensor } from "./host.ts";
export { readNpy } from "./npy.ts";
export { formatPrintf, type PrintfArgument } from "./printf.ts";
export { type RunnerArgument, type RunnerFunction, type RunnerMemRef, runnerFunctions } from "./runner.ts";
export { PortableRuntime } from "./runtime.ts";
