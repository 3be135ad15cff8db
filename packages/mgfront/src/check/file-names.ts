// The functions that a file's top level can call, and why a name means nothing.
import { type Diagnostic, nearest } from "@mountain-goat/ir-core";
import { excerpt, hint, noteAt, quoted, reject } from "../errors.ts";
import { foreignFunctionHint, foreignVariableHint } from "../foreign-names.ts";
import type { Token } from "../syntax/lexer.ts";
import type { Statement } from "../syntax/tree.ts";
import { BUILT_INS } from "./built-ins/index.ts";
import type { Callable } from "./call-site.ts";
import type { Surroundings } from "./scope.ts";

/** Undefined for a function whose declaration has an error. */
export type Functions = ReadonlyMap<string, Callable | undefined>;

function suggestion(name: Token, known: Iterable<string>): Diagnostic | undefined {
  const meant = nearest(name.text, known);
  return hint(meant && `did you mean '${meant}'?`);
}

function variablesOf(statement: Statement): Token[] {
  if (statement.kind === "let") return statement.targets.map(({ name }) => name);
  return statement.kind === "input" ? [statement.name] : [];
}

const functionsOf = (statement: Statement): Token[] =>
  statement.kind === "def" || statement.kind === "extern" ? [statement.name] : [];

export class FileNames implements Surroundings {
  /** Its own so far, and those that it has imported. */
  readonly functions = new Map<string, Callable | undefined>();
  /** Then any unknown name may be from the missing file, and is not reported. */
  lacksAnImport = false;

  constructor(
    private readonly statements: readonly Statement[],
    private readonly prelude: () => Functions,
    private readonly isVariable: (name: string) => boolean,
  ) {}

  constant(): undefined {
    return undefined;
  }

  function(name: Token, caller?: Token): Callable | undefined {
    const holder = this.holderOf(name.text);
    if (holder || this.lacksAnImport) return holder?.get(name.text);
    if (name.text === caller?.text) {
      reject(name, `${quoted(name)} cannot call itself`, hint("a function calls only the functions above it"));
    }
    const later = this.declarationAfter(name, functionsOf);
    const asVariable =
      this.isVariable(name.text) && "it is a variable; to multiply by it, write '*' or '@', and to index it, '[...]'";
    const known = [this.functions, BUILT_INS, this.prelude()].flatMap((functions) => [...functions.keys()]);
    const advice = later
      ? noteAt(later, "it is not defined until here; move this above the call")
      : (hint(asVariable || foreignFunctionHint(name.text)) ?? suggestion(name, known));
    return reject(name, `unknown function ${quoted(name)}`, advice);
  }

  rejectVariable(name: Token, visible: readonly string[]): undefined {
    if (this.lacksAnImport) return undefined;
    const later = this.declarationAfter(name, variablesOf);
    const asFunction = this.holderOf(name.text) && `it is a function; call it as '${excerpt(name)}(...)'`;
    const advice = later
      ? noteAt(later, "it is not bound until here")
      : (hint(asFunction || foreignVariableHint(name.text)) ?? suggestion(name, visible));
    return reject(name, `unknown name ${quoted(name)}`, advice);
  }

  private holderOf(name: string): Functions | undefined {
    const near = [this.functions, BUILT_INS].find((functions) => functions.has(name));
    return near ?? (this.prelude().has(name) ? this.prelude() : undefined);
  }

  private declarationAfter(use: Token, declared: (statement: Statement) => Token[]): Token | undefined {
    return this.statements
      .filter(({ start }) => start > use.start)
      .flatMap(declared)
      .find(({ text }) => text === use.text);
  }
}
