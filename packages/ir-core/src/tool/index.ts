export { cac } from "cac";
export { didYouMean } from "../ir/nearest.ts";
export * from "./chunks.ts";
export * from "./command-line.ts";
export * from "./engine.ts";
export * from "./failure.ts";
export * from "./files.ts";
export * from "./reporter.ts";
export * from "./run-tool.ts";
