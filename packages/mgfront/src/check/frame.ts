import type { Location } from "@mountain-goat/ir-core";
import type { ModuleEmitter } from "../emit/module.ts";
import type { ErrorLog } from "../errors.ts";
import type { Flow } from "./flow.ts";
import type { GradSite } from "./grad.ts";
import type { Observer } from "./observer.ts";
import type { Binding } from "./scope.ts";

/** What all of one compilation shares. */
export interface Session {
  readonly log: ErrorLog;
  readonly emitter: ModuleEmitter;
  readonly flow: Flow;
  readonly observer?: Observer;
  /** How many function bodies are being checked, each for a call in the one before. */
  depth: number;
  /** The expressions and blocks that are open, in all those instances together. */
  nesting: number;
  /** How many operations have been checked in function bodies. */
  operations: number;
}

/** The top level, or one instance of a function. */
export interface Frame {
  readonly session: Session;
  /** Resolves names, and leaves every value unknown. */
  readonly isDry: boolean;
  /** In the prelude: the user's call, which is the location of every op. */
  readonly location?: Location;
  /** The names that a `grad` is given, each binding of which becomes an `mg.variable`. */
  readonly variables: Set<string>;
  readonly grads: GradSite[];
  /** What stands here for each top-level constant that a `grad` may follow. */
  readonly passedIn: Map<Binding, Binding>;
}

export const newFrame = (
  session: Session,
  settings: Partial<Pick<Frame, "isDry" | "location" | "variables">> = {},
): Frame => ({
  session,
  isDry: false,
  variables: new Set(),
  grads: [],
  passedIn: new Map(),
  ...settings,
});
