// The --mlir-print-ir flags, with mlir-opt's headers and file names.
import {
  DiagnosticError,
  type Instrument,
  type Operation,
  type PrintOptions,
  printOp,
  rootsIn,
  type Step,
  symbolNameOf,
  verify,
} from "@mountain-goat/ir-core";
import { banner, runsOnFunctions, titleOf } from "./pass-titles.ts";

export interface DumpOptions {
  readonly before: (step: Step) => boolean;
  readonly after: (step: Step) => boolean;
  readonly onlyOnChange?: boolean;
  readonly onlyOnFailure?: boolean;
  /** Prints the whole module, even for a pass that runs on a part. */
  readonly moduleScope?: boolean;
  readonly print: PrintOptions;
  /** `path` is where the dump belongs in a tree of them. */
  write(text: string, path: readonly string[]): void;
}

/** Names dumps by the ops around them, and numbers those of each op. */
class DumpTree {
  private readonly counts = new Map<Operation, number>();

  pathFor(op: Operation, { pass }: Step): string[] {
    this.counts.set(op, (this.counts.get(op) ?? -1) + 1);
    const chain = [op];
    while (chain[0].parentOp) chain.unshift(chain[0].parentOp);
    for (const each of chain) this.counts.set(each, this.counts.get(each) ?? 0);
    const folders = chain.map((each) => `${each.name.replaceAll(".", "_")}_${symbolNameOf(each) ?? "no-symbol-name"}`);
    const file = `${chain.map((each) => this.counts.get(each)).join("_")}_${pass.name}.mlir`;
    // A symbol may be any text, and must stay one name in its folder.
    return [...folders, file].map((name) => name.replace(/[/\\\0]/g, "_"));
  }
}

/** The custom forms may be printed only of IR that is valid. */
function isValid(op: Operation): boolean {
  try {
    verify(op);
    return true;
  } catch (error) {
    if (error instanceof DiagnosticError) return false;
    throw error;
  }
}

const subjectsOf = ({ pass, inside = [] }: Step, root: Operation): Operation[] =>
  rootsIn(root, inside.length === 0 && runsOnFunctions(pass) ? ["func.func"] : inside);

const fingerprint = (op: Operation): string => printOp(op, { debugInfo: true, localScope: true });

export function dumpInstrument(options: DumpOptions): Instrument {
  const { before, after, onlyOnChange, onlyOnFailure, moduleScope, print, write } = options;
  const tree = new DumpTree();
  let earlier = new Map<Operation, string>();
  const dump = (when: string, step: Step, op: Operation, root: Operation, failure?: PrintOptions): void => {
    const symbol = symbolNameOf(op);
    const scope = moduleScope ? ` ('${op.name}' operation${symbol === undefined ? "" : `: @${symbol}`})` : "";
    const header = banner(
      `IR Dump ${when} ${titleOf(step.pass)}${failure ? " Failed" : ""} (${step.pass.name})${scope}`,
    );
    const shown = moduleScope ? root : op;
    const localScope = print.localScope || shown !== root;
    const text = printOp(shown, { ...print, localScope, ...failure }).trimEnd();
    write(`${header}${text}\n\n${localScope ? "" : "\n"}`, tree.pathFor(op, step));
  };
  return {
    before(step, root) {
      if (onlyOnChange && after(step)) earlier = new Map(subjectsOf(step, root).map((op) => [op, fingerprint(op)]));
      if (before(step)) for (const op of subjectsOf(step, root)) dump("Before", step, op, root);
    },
    after(step, root) {
      if (onlyOnFailure || !after(step)) return;
      for (const op of subjectsOf(step, root))
        if (!onlyOnChange || earlier.get(op) !== fingerprint(op)) dump("After", step, op, root);
    },
    failed(step, root) {
      if (!after(step)) return;
      const generic = print.generic || !isValid(root);
      for (const op of subjectsOf(step, root)) dump("After", step, op, root, { generic });
    },
  };
}
