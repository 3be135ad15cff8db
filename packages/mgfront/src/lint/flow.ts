// What the warnings know of a program: where each value came from. It is read from the syntax of a program that has
// compiled, so a generic function is looked at once, called or not.
import type { Token } from "../syntax/lexer.ts";
import type { Call, Import, Statement } from "../syntax/tree.ts";

/** A name, through all its bindings in one scope. */
export interface Declared {
  readonly name: Token;
  readonly role: "variable" | "parameter" | "input" | "function" | "size" | "counter";
  readonly isTopLevel: boolean;
  isUsed: boolean;
  /** The function that holds its present value. */
  captor?: Token;
}

/** An expression's value, or a binding. */
export interface Flow {
  /** Those whose elements it is computed from. A derivative and the outcome of training start afresh, with none. */
  readonly sources: readonly Flow[];
  /** The depth of the innermost loop that changes it, or 0. */
  readonly loopDepth: number;
  /** A bit for each parameter of its function that it depends on. */
  readonly parameters: bigint;
  readonly isComparison?: boolean;
  readonly binds?: { readonly variable: Declared; readonly at: Token };
}

export type Binding = Flow & Required<Pick<Flow, "binds">>;

export const FIXED: Flow = { sources: [], loopDepth: 0, parameters: 0n };

/** May differ on any trip and with any parameter. */
export const unsteady = (loopDepth: number, sources: readonly Flow[] = []): Flow => ({
  sources,
  loopDepth,
  parameters: -1n,
});

export const computedFrom = (sources: readonly Flow[]): Flow => ({
  sources,
  loopDepth: sources.reduce((deepest, { loopDepth }) => Math.max(deepest, loopDepth), 0),
  parameters: sources.reduce((all, { parameters }) => all | parameters, 0n),
});

export interface BuiltInCall {
  readonly call: Call;
  readonly args: readonly Flow[];
}

/** The file that each `import` has read. */
export type Imported = ReadonlyMap<Import, readonly Statement[]>;

export interface Facts {
  readonly declared: Declared[];
  readonly builtInCalls: BuiltInCall[];
  /** Calls that draw random numbers, themselves or inside, from a seed that their loop does not change. */
  readonly steadyDraws: Set<Call>;
  readonly lateBindings: { readonly name: Token; readonly captor: Token }[];
  /** How many calls so far take a derivative, themselves or inside. */
  derivatives: number;
}

export class Names {
  readonly own = new Map<string, Binding>();

  constructor(readonly outer?: Names) {}

  find(name: string): Binding | undefined {
    return this.own.get(name) ?? this.outer?.find(name);
  }
}
