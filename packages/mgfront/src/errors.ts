import {
  type Diagnostic,
  DiagnosticError,
  describeLocation,
  note,
  type Severity,
  sourcePosition,
} from "@mountain-goat/ir-core";
import { LIMITS } from "./limits.ts";
import { locationOf, type Span, textOf } from "./syntax/source.ts";

/** What a message underlines. The caret is at its start, unless a part of it is singled out. */
export interface Mark extends Span {
  readonly caret?: Span;
}

type Notes = readonly (Diagnostic | false | undefined)[];

function diagnosticAt(severity: Severity, mark: Mark, message: string, notes: Notes = []): Diagnostic {
  const caret = mark.caret ?? mark;
  return {
    severity,
    message,
    location: locationOf(caret),
    lead: caret.start - mark.start,
    length: mark.end - caret.start,
    notes: notes.filter((each) => !!each),
  };
}

export const errorAt = (mark: Mark, message: string, ...notes: Notes): DiagnosticError =>
  new DiagnosticError([diagnosticAt("error", mark, message, notes)]);

export function reject(mark: Mark, message: string, ...notes: Notes): never {
  throw errorAt(mark, message, ...notes);
}

export const warningAt = (mark: Mark, message: string, ...notes: Notes): Diagnostic =>
  diagnosticAt("warning", mark, message, notes);

export const noteAt = (mark: Mark, message: string): Diagnostic => diagnosticAt("note", mark, message);

/** Nothing, when there is nothing to say. */
export const hint = (message: string | false | undefined): Diagnostic | undefined =>
  message ? { severity: "hint", message } : undefined;

const LONGEST_QUOTE = 40;

/** The user's own words, on one line, with the middle left out if they are long. */
export function excerpt(span: Span): string {
  const text = textOf(span);
  const kept = LONGEST_QUOTE / 2 - 2;
  const short = text.length > LONGEST_QUOTE ? `${text.slice(0, kept)} ... ${text.slice(-kept)}` : text;
  return short.replace(/#.*\r?\n/g, " ").replace(/[\s\p{Cc}]+/gu, " ");
}

export const quoted = (span: Span): string => `'${excerpt(span)}'`;

export const counted = (count: number, noun: string, plural: string = `${noun}s`): string =>
  `${count} ${count === 1 ? noun : plural}`;

/** Ends the phase that is running. */
class Halt extends Error {}

/** An error after which nothing more is worth reading. */
export class FatalError extends DiagnosticError {
  constructor(mark: Mark, message: string, ...notes: Notes) {
    super([diagnosticAt("error", mark, message, notes)]);
  }
}

function bySourceOrder(a: Diagnostic, b: Diagnostic): number {
  const [first, second] = [a, b].map(({ location }) => location && sourcePosition(location));
  if (!first || !second) return 0;
  if (first.file !== second.file) return first.file < second.file ? -1 : 1;
  return first.line - second.line || first.column - second.column;
}

function firstFew(all: readonly Diagnostic[], noun: string): Diagnostic[] {
  const shown = all.toSorted(bySourceOrder).slice(0, LIMITS.errors);
  if (all.length > shown.length) shown.push(note(undefined, `stopped after ${LIMITS.errors} ${noun}`));
  return shown;
}

type Explain = (error: Diagnostic) => Diagnostic;

/** Gathers independent errors, so that one run reports them all. */
export class ErrorLog {
  private readonly errors: Diagnostic[] = [];
  private readonly seen = new Set<string>();
  private readonly contexts: Explain[] = [];
  private readonly warningsByPlace = new Map<string, Diagnostic>();
  private phaseStart = 0;

  /** Runs `work` until it ends, or until it has found more errors than will be shown. */
  phase(work: () => void): void {
    this.phaseStart = this.errors.length;
    try {
      work();
    } catch (error) {
      if (!(error instanceof Halt)) throw error;
    }
  }

  /** Gives undefined if `step` rejects the program. `revise` may put a better error in the place of that one. */
  attempt<T>(step: () => T, revise?: (error: DiagnosticError) => DiagnosticError): T | undefined {
    try {
      return step();
    } catch (error) {
      if (!(error instanceof DiagnosticError) || error instanceof FatalError) throw error;
      for (const diagnostic of (revise?.(error) ?? error).diagnostics) this.add(diagnostic);
      if (this.errors.length - this.phaseStart > LIMITS.errors) throw new Halt();
      return undefined;
    }
  }

  /** Runs `work`, and passes each error that it finds through `explain`. */
  within<T>(explain: Explain, work: () => T): T {
    this.contexts.push(explain);
    try {
      return work();
    } finally {
      this.contexts.pop();
    }
  }

  private explained(found: Diagnostic): Diagnostic {
    return this.contexts.reduceRight((inner, explain) => explain(inner), found);
  }

  /** A function's body is checked more than once, and each of its errors is reported only the first time. */
  private add(found: Diagnostic): void {
    const error = this.explained(found);
    const key = `${error.location && describeLocation(error.location)} ${error.message}`;
    if (!this.seen.has(key)) this.errors.push(error);
    this.seen.add(key);
  }

  /** A place is warned of once, however many instances its function has. */
  warn(found: Diagnostic | undefined): void {
    const place = found?.location && describeLocation(found.location);
    if (place && !this.warningsByPlace.has(place)) this.warningsByPlace.set(place, this.explained(found));
  }

  warnings(): Diagnostic[] {
    return firstFew([...this.warningsByPlace.values()], "warnings");
  }

  throwIfAny(): void {
    if (this.errors.length > 0) throw new DiagnosticError(firstFew(this.errors, "errors"));
  }
}
