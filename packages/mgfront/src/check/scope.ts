// What the names of variables mean at one point of a program.
import type { Diagnostic } from "@mountain-goat/ir-core";
import type { Datum } from "../emit/datum.ts";
import { quoted, reject } from "../errors.ts";
import type { Token } from "../syntax/lexer.ts";
import type { Span } from "../syntax/source.ts";
import type { Callable } from "./call-site.ts";

export interface Binding {
  /** Undefined when its expression has an error, which has been reported. */
  readonly datum: Datum | undefined;
  /** Undefined for `pi`, `inf` and `nan`. */
  readonly origin?: Span;
  readonly isCounter?: boolean;
}

/** What lies beyond the outermost scope of a file, or of a function's body. */
export interface Surroundings {
  constant(name: string): Binding | undefined;
  /** Rejects an unknown name. Undefined for a function with an error that has been reported. */
  function(name: Token, caller?: Token): Callable | undefined;
  /** Rejects a name that nothing binds, unless that has been done. */
  rejectVariable(name: Token, visible: readonly string[]): undefined;
}

export class Scope {
  /** What has been bound here, and not in a scope around this one. */
  readonly own = new Map<string, Binding>();
  /** For names that ended with a block inside this scope: why. */
  readonly ended = new Map<string, readonly (Diagnostic | undefined)[]>();

  constructor(
    readonly surroundings: Surroundings,
    readonly outer?: Scope,
  ) {}

  find(name: string): Binding | undefined {
    return this.own.get(name) ?? (this.outer ? this.outer.find(name) : this.surroundings.constant(name));
  }

  variable(name: Token): Binding | undefined {
    const binding = this.find(name.text);
    if (binding) return binding;
    const scopes: Scope[] = [];
    for (let scope: Scope | undefined = this; scope; scope = scope.outer) scopes.push(scope);
    const reasons = scopes.find(({ ended }) => ended.has(name.text))?.ended.get(name.text);
    if (reasons) reject(name, `${quoted(name)} ended with its block`, ...reasons);
    return this.surroundings.rejectVariable(
      name,
      scopes.flatMap(({ own }) => [...own.keys()]),
    );
  }
}
