// What names mean at one point of a program, and why one means nothing.
import { type Diagnostic, nearest } from "@mountain-goat/ir-core";
import type { Datum } from "../emit/datum.ts";
import { excerpt, hint, noteAt, quoted, reject } from "../errors.ts";
import type { Token } from "../syntax/lexer.ts";
import type { Span } from "../syntax/source.ts";
import type { Statement } from "../syntax/tree.ts";
import { BUILT_INS } from "./built-ins.ts";
import type { Callable } from "./call-site.ts";

export interface Binding {
  /** Undefined when its expression has an error, which has been reported. */
  readonly datum: Datum | undefined;
  readonly origin: Span;
}

/** Names from NumPy, and how they are said here. */
const ELSEWHERE: ReadonlyMap<string, string> = new Map([
  ...["sum", "max", "mean"].map((name) => [name, `use 'row_${name}' or 'col_${name}'`] as const),
  ...["dot", "matmul"].map((name) => [name, "the matrix product is 'a @ b'"] as const),
  ...["tensordot", "einsum"].map((name) => [name, "use 'contract'"] as const),
  ...["array", "tensor"].map((name) => [name, "a literal needs no call: [[1, 2], [3, 4]]"] as const),
  ["ln", "'log' is the natural logarithm"],
]);

function suggestion(name: Token, known: Iterable<string>): Diagnostic | undefined {
  const meant = nearest(name.text, known);
  return hint(meant && `did you mean '${meant}'?`);
}

export class Scope {
  private readonly variables = new Map<string, Binding>();

  private constructor(
    private readonly program: readonly Statement[],
    /** Undefined for a function whose `def` has a syntax error. */
    private readonly functions: Map<string, Callable | undefined>,
    /** In a function's body: its name, and the top level. */
    private readonly within?: { readonly name: Token; readonly outer: Scope },
  ) {}

  static topLevel(program: readonly Statement[]): Scope {
    return new Scope(program, new Map(BUILT_INS));
  }

  bodyOf(name: Token): Scope {
    return new Scope(this.program, this.functions, { name, outer: this });
  }

  bind(name: Token, binding: Binding): void {
    this.variables.set(name.text, binding);
  }

  define(name: Token, callable: Callable | undefined): void {
    this.functions.set(name.text, callable);
  }

  /** A body sees its parameters, and the constants of the top level. */
  variable(name: Token): Binding {
    const own = this.variables.get(name.text);
    if (own) return own;
    const outer = this.within?.outer.variables.get(name.text);
    if (!this.within || !outer) return this.rejectVariable(name);
    if (typeof outer.datum !== "object") return outer;
    return reject(
      name,
      `${quoted(this.within.name)} cannot see ${quoted(name)}: a function sees only its parameters and top-level numbers`,
      noteAt(outer.origin, `${quoted(name)} is bound here`),
      hint(`pass ${quoted(name)} in as a parameter`),
    );
  }

  function(name: Token): Callable | undefined {
    return this.functions.has(name.text) ? this.functions.get(name.text) : this.rejectFunction(name);
  }

  private rejectVariable(name: Token): never {
    const later = this.declarationAfter("let", name);
    const visible = [...this.variables.keys(), ...(this.within?.outer.variables.keys() ?? [])];
    const asFunction = this.functions.has(name.text) && `it is a function; call it as '${excerpt(name)}(...)'`;
    const advice = later
      ? noteAt(later, "it is not bound until here")
      : (hint(asFunction) ?? suggestion(name, visible));
    reject(name, `unknown name ${quoted(name)}`, advice);
  }

  private rejectFunction(name: Token): never {
    if (name.text === this.within?.name.text) {
      reject(name, `${quoted(name)} cannot call itself`, hint("a function calls only the functions above it"));
    }
    const later = this.declarationAfter("def", name);
    const asVariable = this.variables.has(name.text) && "it is a variable; to multiply by it, write '*' or '@'";
    const advice = later
      ? noteAt(later, "it is not defined until here; move this above the call")
      : (hint(asVariable || ELSEWHERE.get(name.text)) ?? suggestion(name, this.functions.keys()));
    reject(name, `unknown function ${quoted(name)}`, advice);
  }

  private declarationAfter(kind: "let" | "def", use: Token): Token | undefined {
    for (const statement of this.program) {
      const name = statement.kind === "let" ? statement.targets[0].name : statement.kind === "def" && statement.name;
      if (name && statement.kind === kind && statement.start > use.start && name.text === use.text) return name;
    }
    return undefined;
  }
}
