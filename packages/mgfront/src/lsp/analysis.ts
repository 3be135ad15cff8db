// All that one run of the checker learns of a file, errors or no errors.
import { type Diagnostic, DiagnosticError } from "@mountain-goat/ir-core";
import type { Callable } from "../check/call-site.ts";
import type { Frame } from "../check/frame.ts";
import { Definition } from "../check/functions.ts";
import type { Observer } from "../check/observer.ts";
import type { Importer } from "../check/program.ts";
import type { Binding } from "../check/scope.ts";
import { compile } from "../compile.ts";
import type { Datum } from "../emit/datum.ts";
import { SourceFile, type Span } from "../syntax/source.ts";
import type { Def } from "../syntax/tree.ts";

/** What a stretch of text means in one frame. */
export interface Fact {
  readonly span: Span;
  readonly frame?: Frame;
  readonly data?: readonly Datum[];
  /** Where the name is declared, or the start of the file that the path names. */
  readonly origin?: Span;
  readonly callable?: Callable;
}

export interface Instance {
  readonly def: Def;
  readonly results: readonly Datum[] | undefined;
}

export interface ImportedFile {
  readonly source: SourceFile;
  /** The path, in the analysed file, of the import that led to it. */
  readonly entry: Span;
}

/** The errors that `work` throws, or else the diagnostics that it gives. */
function diagnosticsOf(work: () => readonly Diagnostic[]): readonly Diagnostic[] {
  try {
    return work();
  } catch (error) {
    if (error instanceof DiagnosticError) return error.diagnostics;
    throw error;
  }
}

export class Analysis implements Observer {
  readonly source: SourceFile;
  readonly diagnostics: readonly Diagnostic[];
  /** Of every file, in the order learnt. */
  readonly facts: Fact[] = [];
  readonly instances = new Map<Frame, Instance>();
  readonly imports = new Map<string, ImportedFile>();

  constructor(file: string, text: string, importer: Importer) {
    this.source = new SourceFile(file, text);
    this.diagnostics = diagnosticsOf(
      () => compile(text, { file, importer, warnsOfUnused: true, observer: this }).warnings,
    );
    this.instantiateUncalled();
  }

  variable(span: Span, binding: Binding | undefined, frame: Frame): void {
    const data = binding?.datum === undefined ? undefined : [binding.datum];
    if (span.end > span.start) this.facts.push({ span, frame, data, origin: binding?.origin });
  }

  value(span: Span, data: readonly Datum[], frame: Frame): void {
    this.facts.push({ span, frame, data });
  }

  function(span: Span, callable: Callable, frame: Frame): void {
    this.facts.push({ span, frame, callable, origin: callable.def?.name });
  }

  instance(def: Def, results: readonly Datum[] | undefined, frame: Frame): void {
    this.instances.set(frame, { def, results });
  }

  import(span: Span, { file, text }: { file: string; text: string }, entry: Span): void {
    const source = new SourceFile(file, text);
    if (!this.imports.has(file)) this.imports.set(file, { source, entry });
    this.facts.push({ span, origin: { source, start: 0, end: 0 } });
  }

  /** Those of the shortest stretch that holds the character at `offset`. */
  factsAt(offset: number): Fact[] {
    const around = this.facts.filter(({ span }) => this.owns(span) && span.start <= offset && offset < span.end);
    const lengthOf = ({ span }: Fact): number => span.end - span.start;
    const least = around.reduce((length, fact) => Math.min(length, lengthOf(fact)), Number.POSITIVE_INFINITY);
    return around.filter((fact) => lengthOf(fact) === least);
  }

  /** Where the name that `offset` is in, or just after, is declared. */
  originAt(offset: number): Span | undefined {
    return [offset, offset - 1].flatMap((each) => this.factsAt(each)).find(({ origin }) => origin)?.origin;
  }

  private owns({ source }: Span): boolean {
    return source.file === this.source.file;
  }

  /** A function that nothing calls yet still has shapes, if its parameters have types. Its errors wait for a call. */
  private instantiateUncalled(): void {
    const called = new Set([...this.instances.values()].map(({ def }) => def));
    for (const { span, frame, callable } of this.facts.filter(({ span, callable }) => span === callable?.def?.name)) {
      if (!(callable instanceof Definition) || !this.owns(span) || called.has(callable.def)) continue;
      diagnosticsOf(() => {
        frame?.session.log.phase(() => callable.forLibrary());
        return [];
      });
    }
  }
}
