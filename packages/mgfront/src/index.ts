export type { Importer } from "./check/program.ts";
export { type Compilation, type CompileOptions, compile } from "./compile.ts";
export { format, SYNTAX_VIEWS } from "./format/views.ts";
export { cHeader } from "./library/header.ts";
export { pythonModule } from "./library/python.ts";
export { type Signature, signaturesJson } from "./library/signatures.ts";
export { LIMITS } from "./limits.ts";
