import { Block } from "@mountain-goat/ir-core";
import { constantOf } from "../emit/datum.ts";
import { hint, noteAt, quoted, reject } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { parseProgram } from "../syntax/parse-program.ts";
import { SourceFile, textOf } from "../syntax/source.ts";
import type { Import, Input, Output, Statement } from "../syntax/tree.ts";
import { checkArgument } from "./arguments.ts";
import { Evaluator } from "./evaluator.ts";
import { checkExtern } from "./extern.ts";
import { FileNames, type Functions } from "./file-names.ts";
import { type Frame, newFrame, type Session } from "./frame.ts";
import { Definition } from "./functions.ts";
import { checkGradPaths, namesGivenToGrad } from "./grad.ts";
import { preludeSource } from "./prelude-text.ts";
import { Scope } from "./scope.ts";
import { checkStatement } from "./statements.ts";

/** How `import` reaches files. */
export interface Importer {
  /** The file that `path` names in the file `from`, or else why it cannot be read. */
  open(path: string, from: string): { readonly file: string; readonly text: string } | string;
  /** The same for all the names of one file. */
  identify(file: string): string;
}

interface CheckedFile {
  readonly statements: readonly Statement[];
  readonly scope: Scope;
  readonly names: FileNames;
}

const CONSTANTS = { pi: Math.PI, inf: Number.POSITIVE_INFINITY, nan: Number.NaN };
const IMPORTABLE: readonly Statement["kind"][] = ["def", "extern", "import", "let", "broken"];
const ONLY_THESE = "an imported file holds only functions, constants and imports";

/** Checks a file and those that it imports. The results are whole only if the session's log stays empty. */
export class ProgramChecker {
  /** The ops of the top level's statements. */
  readonly main = new Block();
  /** What each `import` has read. */
  readonly imported = new Map<Import, readonly Statement[]>();
  /** Imported files share it, so that a `grad` can follow their constants. */
  private readonly frame: Frame;
  private readonly arguments = new Map<string, Input | Output>();
  /** By identity. Undefined while a file is being checked. */
  private readonly files = new Map<string, CheckedFile | undefined>();
  /** The imports that led to the file that is being checked. */
  private readonly route: Import[] = [];
  private prelude: Functions | undefined;

  constructor(
    private readonly session: Session,
    private readonly importer?: Importer,
  ) {
    this.frame = newFrame(session);
  }

  /** Gives the last function of each name. */
  check(source: SourceFile, statements: readonly Statement[]): Functions {
    let functions: Functions = new Map();
    if (this.importer) this.files.set(this.importer.identify(source.file), undefined);
    this.session.log.phase(() => {
      functions = this.checkFile(source, statements, this.frame).names.functions;
      checkGradPaths(this.frame, this.main);
    });
    return functions;
  }

  private checkFile(source: SourceFile, statements: readonly Statement[], frame: Frame): CheckedFile {
    const names = new FileNames(
      statements,
      () => (frame === this.frame ? this.preludeFunctions() : new Map()),
      (name) => scope.own.has(name),
    );
    const scope: Scope = new Scope(names);
    const at = new Evaluator(scope, this.main, frame);
    if (source.text.includes("grad")) for (const name of namesGivenToGrad(statements)) frame.variables.add(name);
    for (const [text, value] of Object.entries(CONSTANTS))
      at.bind({ text, source, start: 0, end: 0 }, value, { origin: undefined });
    const isImported = frame === this.frame && this.route.length > 0;
    for (const statement of statements) {
      if (!isImported || IMPORTABLE.includes(statement.kind)) this.checkTopLevel(at, names, statement);
      if (isImported) at.log.attempt(() => this.requireImportable(scope, statement));
    }
    return { statements, scope, names };
  }

  private checkTopLevel(at: Evaluator, names: FileNames, statement: Statement): void {
    const { functions } = names;
    const { session } = this;
    if (statement.kind === "def") functions.set(statement.name.text, new Definition(statement, at.scope, session));
    else if (statement.kind === "extern")
      functions.set(
        statement.name.text,
        at.log.attempt(() => checkExtern(statement, session)),
      );
    else if (statement.kind === "input" || statement.kind === "output") checkArgument(at, statement, this.arguments);
    else if (statement.kind === "import") this.bringIn(at, names, statement);
    else checkStatement(at, statement);
    if (statement.kind === "broken" && statement.function) functions.set(statement.function.text, undefined);
    if (statement.kind !== "def" && statement.kind !== "extern") return;
    const callable = functions.get(statement.name.text);
    if (callable) session.observer?.function(statement.name, callable, at.frame);
  }

  private requireImportable(scope: Scope, statement: Statement): void {
    const imported = noteAt(this.route[this.route.length - 1], "the file is imported here");
    if (!IMPORTABLE.includes(statement.kind)) reject(statement, ONLY_THESE, imported);
    for (const { name } of statement.kind === "let" ? statement.targets : []) {
      if (constantOf(scope.find(name.text)?.datum ?? 0) !== undefined) continue;
      const advice = hint(`make it a function: 'def ${name.text}() = ...'`);
      reject(name, `${quoted(name)} is not a constant, and ${ONLY_THESE}`, imported, advice);
    }
  }

  private bringIn(at: Evaluator, names: FileNames, statement: Import): void {
    const file = at.log.attempt(() => this.load(statement));
    if (file) this.imported.set(statement, file.statements);
    names.lacksAnImport ||= !file || file.names.lacksAnImport;
    for (const [name, callable] of file?.names.functions ?? []) names.functions.set(name, callable);
    for (const [name, binding] of file?.scope.own ?? []) if (binding.origin) at.scope.own.set(name, binding);
  }

  private load(statement: Import): CheckedFile {
    const { importer, route, files } = this;
    const { path } = statement;
    const opened = importer?.open(path.value, path.source.file) ?? "there are no files here";
    if (!importer || typeof opened === "string") return reject(path, `cannot import ${textOf(path)}: ${opened}`);
    this.session.observer?.import(path, opened, (route[0] ?? statement).path);
    const identity = importer.identify(opened.file);
    const known = files.get(identity);
    if (known) return known;
    if (files.has(identity)) {
      const steps = route.toReversed().map((step) => noteAt(step, "reached from this import"));
      reject(path, `this import makes a cycle: '${opened.file}' imports itself`, ...steps);
    }
    if (route.length === LIMITS.calls) reject(path, `imports nest deeper than the limit of ${LIMITS.calls}`);
    const source = new SourceFile(opened.file, opened.text);
    const statements = parseProgram(source, this.session.log);
    files.set(identity, undefined);
    route.push(statement);
    const file = this.checkFile(source, statements, this.frame);
    route.pop();
    files.set(identity, file);
    return file;
  }

  /** Read when a program first names a function that is neither its own nor built in. */
  private preludeFunctions(): Functions {
    if (this.prelude) return this.prelude;
    const source = preludeSource();
    const { names } = this.checkFile(source, parseProgram(source, this.session.log), newFrame(this.session));
    this.prelude = new Map([...names.functions].filter(([name]) => !name.startsWith("_")));
    return this.prelude;
  }
}
