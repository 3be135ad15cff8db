export type { Importer } from "./check/program.ts";
export { type Compilation, type CompileOptions, compile } from "./compile.ts";
export { cHeader, type Signature } from "./emit/header.ts";
export { format, SYNTAX_VIEWS } from "./format/views.ts";
export { LIMITS } from "./limits.ts";
