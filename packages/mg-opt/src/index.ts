export * from "./passes.ts";
export { interpret } from "./interpreter/index.ts";
export { LEVELS } from "./pipelines.ts";
