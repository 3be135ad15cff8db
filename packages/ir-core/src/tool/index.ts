export { cac } from "cac";
export * from "./command-line.ts";
export * from "./failure.ts";
export * from "./files.ts";
export * from "./reporter.ts";
export * from "./run-tool.ts";
