import type { DiagnosticError } from "@mountain-goat/ir-core";
import { type ErrorLog, errorAt, FatalError, hint } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { CLOSERS, Cursor } from "./cursor.ts";
import { requireText, type Token } from "./lexer.ts";
import { type Blocks, parseStatement } from "./parse-statement.ts";
import { brokenStatement, extentOfBroken } from "./recovery.ts";
import type { SourceFile } from "./source.ts";
import type { Body, Statement } from "./tree.ts";

const neverClosed = (opener: Token): DiagnosticError =>
  errorAt(opener, `this '${opener.text}' is never closed`, hint(`add a '${CLOSERS.get(opener.text)}'`));

class ProgramParser implements Blocks {
  private depth = 0;

  constructor(
    private readonly cursor: Cursor,
    private readonly log: ErrorLog,
  ) {}

  /** Adds those up to the end of the file or the block. */
  readStatements(statements: Statement[]): void {
    const { cursor } = this;
    const isInBlock = this.depth > 0;
    const recover = (first: Token, error: DiagnosticError): DiagnosticError => {
      const { next, unclosed } = extentOfBroken(first, isInBlock);
      const ranOn = unclosed && cursor.token.start >= next.start;
      cursor.resume(next);
      statements.push(brokenStatement(first, next));
      return ranOn ? neverClosed(unclosed) : error;
    };
    while (cursor.token.kind !== "end" && !(isInBlock && cursor.at("}"))) {
      const first = cursor.token;
      if (first.kind === "newline") cursor.take();
      else {
        this.log.attempt(
          () => statements.push(parseStatement(cursor, this, isInBlock)),
          (error) => recover(first, error),
        );
      }
    }
  }

  body(): Body {
    const { cursor } = this;
    const opener = cursor.expect("{", "to start a block");
    const statements: Statement[] = [];
    this.nested(() => this.readStatements(statements));
    if (!cursor.accept("}")) throw neverClosed(opener);
    return { kind: "body", statements, ...cursor.since(opener) };
  }

  nested<T>(parse: () => T): T {
    if (this.depth === LIMITS.blocks) {
      const message = `blocks nest deeper than the limit of ${LIMITS.blocks}`;
      throw new FatalError(this.cursor.previous, message, hint("each 'else if' counts as one level"));
    }
    this.depth++;
    try {
      return parse();
    } finally {
      this.depth--;
    }
  }
}

/** Every statement, those with errors as `Broken`. */
export function parseProgram(source: SourceFile, log: ErrorLog): Statement[] {
  requireText(source);
  const statements: Statement[] = [];
  log.phase(() => new ProgramParser(new Cursor(source), log).readStatements(statements));
  return statements;
}
