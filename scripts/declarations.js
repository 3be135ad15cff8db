// Writes each package's types/: the .d.ts files of what it exports, and those that they refer to.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import ts from "typescript";
import { giveUp, root } from "./setup/shell.js";
import { exportsOf, folderOf, PACKAGES, pathToExport, SOURCE_CONDITION } from "./workspace-packages.js";

const SPECIFIER = /(?<=(?:from |import\(?|import )")(?:\.|@mountain-goat\/)[^"]+/g;

const declarationPathOf = (source) =>
  source.replace(/(.*\/packages\/[^/]+)\/src\/(.*)\.ts$/s, (_, home, name) => `${home}/types/${name}.d.ts`);

function declarationOf(program, source) {
  let text;
  const { diagnostics } = program.emit(program.getSourceFile(source), (_, written) => {
    text = written;
  });
  const reasons = diagnostics.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"));
  return text ?? giveUp(`cannot write the types of ${source}: ${reasons.join("\n")}`);
}

export function writeDeclarations() {
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const { options, fileNames } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  // `npm run typecheck` does the checking.
  const emitting = { noEmit: false, noCheck: true, incremental: false, declaration: true, emitDeclarationOnly: true };
  const program = ts.createProgram(fileNames, { ...options, ...emitting });
  const sources = new Set(
    PACKAGES.flatMap((name) =>
      Object.values(exportsOf(name)).map((entry) => join(folderOf(name), entry[SOURCE_CONDITION])),
    ),
  );
  for (const name of PACKAGES) rmSync(join(folderOf(name), "types"), { recursive: true, force: true });
  for (const source of sources) {
    const [from, path] = [dirname(source), declarationPathOf(source)];
    const text = declarationOf(program, source).replace(SPECIFIER, (specifier) => {
      const relative = specifier.startsWith(".") ? specifier : pathToExport(specifier, SOURCE_CONDITION, from);
      sources.add(resolve(from, relative));
      return relative.replace("/src/", "/types/").replace(/\.ts$/, ".js");
    });
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}
