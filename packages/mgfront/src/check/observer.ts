import type { Datum } from "../emit/datum.ts";
import type { Span } from "../syntax/source.ts";
import type { Def } from "../syntax/tree.ts";
import type { Callable } from "./call-site.ts";
import type { Frame } from "./frame.ts";
import type { Binding } from "./scope.ts";

/** Is told what the checker learns, for an editor. It hears of a function's body once for each frame. */
export interface Observer {
  /** A name is bound or used. */
  variable(name: Span, binding: Binding | undefined, frame: Frame): void;
  /** An expression is sound. A call may have several values. */
  value(expression: Span, data: readonly Datum[], frame: Frame): void;
  /** A function is declared or called. */
  function(name: Span, callable: Callable, frame: Frame): void;
  /** A body has been checked. One with an error has no results. */
  instance(def: Def, results: readonly Datum[] | undefined, frame: Frame): void;
  /** `entry` is the path, in the first file, of the import that led to this one. */
  import(path: Span, opened: { readonly file: string; readonly text: string }, entry: Span): void;
}
