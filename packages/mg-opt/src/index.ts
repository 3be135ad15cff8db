export { interpret } from "./interpreter/index.ts";
export * from "./passes.ts";
export { LEVELS } from "./pipelines.ts";
