import { constantOf, Tracked } from "../emit/datum.ts";
import { hint, noteAt, quoted, reject } from "../errors.ts";
import type { Token } from "../syntax/lexer.ts";
import type { Callable } from "./call-site.ts";
import type { Binding, Scope, Surroundings } from "./scope.ts";

/** What a body sees of the top level. It notes each name that is asked for at the `def`, and answers the same later. */
export class Closure implements Surroundings {
  readonly constants = new Map<string, Binding>();
  readonly tracked = new Set<Binding>();
  private readonly functions = new Map<string, Callable | undefined>();
  private readonly unknown = new Set<string>();
  private isSealed = false;

  constructor(
    private readonly owner: Token,
    private readonly top: Scope,
  ) {}

  seal(): void {
    this.isSealed = true;
  }

  constant(name: string): Binding | undefined {
    const binding = this.isSealed ? undefined : this.top.find(name);
    if (binding && (binding.datum === undefined || constantOf(binding.datum) !== undefined)) {
      this.constants.set(name, binding);
      if (binding.datum instanceof Tracked) this.tracked.add(binding);
    }
    return this.constants.get(name);
  }

  function(name: Token): Callable | undefined {
    if (this.isSealed) return this.functions.get(name.text);
    const callable = this.top.surroundings.function(name, this.owner);
    this.functions.set(name.text, callable);
    for (const binding of callable?.tracked ?? []) this.tracked.add(binding);
    return callable;
  }

  rejectVariable(name: Token, visible: readonly string[]): undefined {
    if (this.isSealed && this.unknown.has(name.text)) return undefined;
    this.unknown.add(name.text);
    const origin = this.top.find(name.text)?.origin;
    if (!origin) return this.top.surroundings.rejectVariable(name, [...visible, ...this.top.own.keys()]);
    return reject(
      name,
      `${quoted(this.owner)} cannot see ${quoted(name)}: a function sees only its parameters and top-level constants`,
      noteAt(origin, `${quoted(name)} is bound here, and is not a constant`),
      hint(`pass ${quoted(name)} in as a parameter`),
    );
  }
}
