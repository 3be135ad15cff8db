// The editor's open documents, laid over the file system.
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Location, TextDocuments } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { inPreludeFile, isInPrelude } from "../check/prelude-text.ts";
import type { Importer } from "../index.ts";
import { Analysis } from "../lsp/analysis.ts";
import { SourceFile, type Span } from "../syntax/source.ts";
import { FileImporter } from "./file-importer.ts";

/** From the bundle, which is in dist/language-server/. */
const PRELUDE_FOLDER = resolve(import.meta.dirname, "../../prelude");

/** A document that is not a file here goes by its URI. */
export const fileOf = ({ uri }: TextDocument): string => (uri.startsWith("file:///") ? fileURLToPath(uri) : uri);

export class Workspace implements Importer {
  private readonly disk = new FileImporter();
  private readonly analyses = new Map<TextDocument, Analysis>();
  private readonly views = new WeakMap<SourceFile, TextDocument>();

  constructor(private readonly documents: TextDocuments<TextDocument>) {}

  open(path: string, from: string): ReturnType<Importer["open"]> {
    const saved = this.disk.open(path, from);
    const document = this.documentOf(typeof saved === "string" ? resolve(dirname(from), path) : saved.file);
    return document ? { file: fileOf(document), text: document.getText() } : saved;
  }

  identify(file: string): string {
    return this.disk.identify(file);
  }

  analysisOf(document: TextDocument): Analysis {
    const analysis = this.analyses.get(document) ?? new Analysis(fileOf(document), document.getText(), this);
    this.analyses.set(document, analysis);
    return analysis;
  }

  /** Forgets what a change may have made untrue, and gives the open documents that it concerns. */
  invalidate(changed?: TextDocument): TextDocument[] {
    if (changed) this.analyses.delete(changed);
    // An import that failed has left no trace of the file that it wanted.
    const stale = this.documents.all().filter((each) => each === changed || /\bimport\s*"/.test(each.getText()));
    for (const document of stale) this.analyses.delete(document);
    return stale;
  }

  readonly locate = ({ source, start, end }: Span): Location => {
    const view = this.views.get(source) ?? TextDocument.create(this.uriOf(source.file), "mg", 0, source.text);
    this.views.set(source, view);
    return { uri: view.uri, range: { start: view.positionAt(start), end: view.positionAt(end) } };
  };

  /** Undefined for a part of the prelude whose file is not installed. */
  locateDeclaration(span: Span): Location | undefined {
    const part = isInPrelude(span) && inPreludeFile(span);
    if (!part) return this.locate(span);
    const file = resolve(PRELUDE_FOLDER, part.source.file);
    return existsSync(file) ? this.locate({ ...part, source: new SourceFile(file, part.source.text) }) : undefined;
  }

  private uriOf(file: string): string {
    const document = this.documents.all().find((each) => fileOf(each) === file);
    return document?.uri ?? pathToFileURL(this.identify(file)).href;
  }

  private documentOf(file: string): TextDocument | undefined {
    const identity = this.identify(file);
    return this.documents.all().find((document) => this.identify(fileOf(document)) === identity);
  }
}
