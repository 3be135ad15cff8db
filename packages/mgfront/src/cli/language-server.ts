// `mgfront --lsp`. It is a bundle of its own, so that a compilation does not load it.
import { DiagnosticError } from "@mountain-goat/ir-core";
import { createConnection, MarkupKind, TextDocumentSyncKind, TextDocuments } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import manifest from "../../package.json" with { type: "json" };
import { format } from "../format/views.ts";
import { publishable } from "../lsp/diagnostics.ts";
import { explain } from "../lsp/hover.ts";
import { fileOf, Workspace } from "./workspace.ts";

/** A burst of keystrokes is checked once. */
const PAUSE_MS = 100;

const connection = createConnection(process.stdin, process.stdout);
const documents = new TextDocuments(TextDocument);
const workspace = new Workspace(documents);
const unpublished = new Set<TextDocument>();
let timer: NodeJS.Timeout | undefined;
let showsMarkdown = false;

function publish(): void {
  for (const document of documents.all().filter((each) => unpublished.has(each))) {
    const { uri, version } = document;
    try {
      const diagnostics = publishable(workspace.analysisOf(document), workspace.locate);
      connection.sendDiagnostics({ uri, version, diagnostics });
    } catch (error) {
      const trace = error instanceof Error ? error.stack : error;
      connection.console.error(`internal error in checking ${uri}; this is a bug in mgfront\n${trace}`);
    }
  }
  unpublished.clear();
}

function checkAgain(changed?: TextDocument): void {
  for (const document of workspace.invalidate(changed)) unpublished.add(document);
  clearTimeout(timer);
  timer = setTimeout(publish, PAUSE_MS);
}

connection.onInitialize(({ capabilities }) => {
  showsMarkdown = capabilities.textDocument?.hover?.contentFormat?.includes(MarkupKind.Markdown) ?? false;
  return {
    serverInfo: { name: "mgfront", version: manifest.version },
    capabilities: {
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
      hoverProvider: true,
      definitionProvider: true,
      documentFormattingProvider: true,
    },
  };
});

documents.onDidChangeContent(({ document }) => checkAgain(document));
documents.onDidSave(() => checkAgain());
connection.onDidChangeWatchedFiles(() => checkAgain());
documents.onDidClose(({ document }) => {
  checkAgain(document);
  connection.sendDiagnostics({ uri: document.uri, diagnostics: [] });
});

connection.onHover(({ textDocument, position }) => {
  const document = documents.get(textDocument.uri);
  const explanation = document && explain(workspace.analysisOf(document), document.offsetAt(position));
  if (!explanation) return null;
  const text = explanation.lines.join("\n");
  return {
    range: workspace.locate(explanation.span).range,
    contents: showsMarkdown
      ? { kind: MarkupKind.Markdown, value: `\`\`\`mg\n${text}\n\`\`\`` }
      : { kind: MarkupKind.PlainText, value: text },
  };
});

connection.onDefinition(({ textDocument, position }) => {
  const document = documents.get(textDocument.uri);
  const origin = document && workspace.analysisOf(document).originAt(document.offsetAt(position));
  return (origin && workspace.locateDeclaration(origin)) ?? null;
});

connection.onDocumentFormatting(({ textDocument }) => {
  const document = documents.get(textDocument.uri);
  if (!document) return null;
  const text = document.getText();
  try {
    const newText = format(text, fileOf(document));
    const range = { start: document.positionAt(0), end: document.positionAt(text.length) };
    return newText === text ? [] : [{ range, newText }];
  } catch (error) {
    if (error instanceof DiagnosticError) return null; // its syntax errors are on show already
    throw error;
  }
});

documents.listen(connection);
connection.listen();
