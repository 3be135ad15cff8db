// --check-each: interprets the program between passes, and stops at the first pass that changes what it does.
import {
  type Diagnostic,
  DiagnosticError,
  fail,
  type Instrument,
  note,
  type Operation,
  printOp,
  type Registry,
  type Step,
  verify,
} from "@mountain-goat/ir-core";
import type { Host } from "@mountain-goat/runtime/portable";
import { interpret } from "../interpreter/index.ts";
import { firstDifference, type Outcome } from "./output-difference.ts";

export interface CheckOptions {
  readonly registry: Registry;
  readonly args: readonly string[];
  /** A fraction of each tensor's largest finite magnitude. */
  readonly tolerance: number;
  readonly maxSteps?: number;
  /** Asked once for each path. No file is ever written. */
  readFile(path: string): Uint8Array;
  report(diagnostic: Diagnostic): void;
  /** Saves `text`, and says how to check these steps on it. */
  reproducer(text: string, steps: readonly Step[]): string;
}

/** The last state of the program that could be run, and the passes since. */
interface Reference {
  readonly text: string;
  readonly outcome: Outcome;
  readonly steps: Step[];
}

const textOf = (root: Operation): string => `${printOp(root, { debugInfo: true })}\n`;

const asNotes = ({ diagnostics }: DiagnosticError): Diagnostic[] =>
  diagnostics.map((diagnostic) => ({ ...diagnostic, severity: "note" }));

/** The interpreter's own limit, which says nothing against the program. */
const cannotRun = ({ message }: DiagnosticError): boolean => /has no semantics|the interpreter /.test(message);

export class EachPassCheck implements Instrument {
  private reference: Reference | undefined;
  private isStarted = false;
  private readonly inputs = new Map<string, Uint8Array>();

  constructor(private readonly options: CheckOptions) {}

  before(_: Step, root: Operation): void {
    if (this.isStarted) return;
    this.isStarted = true;
    this.start(root, "the input");
  }

  after(step: Step, root: Operation): void {
    const { reference } = this;
    const subject = `the result of --${step.pass.name}`;
    if (!reference) {
      this.start(root, subject);
      return;
    }
    const text = textOf(root);
    if (text === reference.text) return;
    reference.steps.push(step);
    const outcome = this.run(root);
    if (outcome instanceof DiagnosticError) {
      if (!cannotRun(outcome)) this.blame(reference, "breaks the program", asNotes(outcome));
      this.warn(subject, outcome);
      return;
    }
    const difference = firstDifference(reference.outcome, outcome, this.options.tolerance);
    if (difference) this.blame(reference, "changes the program's output", [note(undefined, difference)]);
    this.reference = { text, outcome, steps: [] };
  }

  /** Call it after the last pass. */
  finish(): void {
    if (this.isStarted && !this.reference) fail(undefined, "--check-each could not run the program at any point");
  }

  private start(root: Operation, subject: string): void {
    const outcome = this.run(root);
    if (outcome instanceof DiagnosticError) {
      if (!cannotRun(outcome)) fail(undefined, `--check-each cannot run ${subject}`, ...asNotes(outcome));
      this.warn(subject, outcome);
      return;
    }
    // A program that stops at a missing argument or file would agree with anything.
    const complaint = /^error: (.*)/m.exec(outcome.stderr)?.[1];
    if (complaint && outcome.status !== 0) {
      const hint = note(undefined, 'its arguments go in --run-args="NAME=VALUE ..."');
      fail(undefined, `--check-each cannot run ${subject}: ${complaint}`, hint);
    }
    this.reference = { text: textOf(root), outcome, steps: [] };
  }

  private warn(subject: string, reason: DiagnosticError): void {
    this.options.report({ severity: "warning", message: `--check-each cannot run ${subject}`, notes: asNotes(reason) });
  }

  private blame({ text, steps }: Reference, deed: string, notes: readonly Diagnostic[]): never {
    const names = steps.map(({ pass }) => `--${pass.name}`).join(", ");
    const command = note(undefined, this.options.reproducer(text, steps));
    fail(undefined, `${steps.length > 1 ? "one of the passes" : "the pass"} ${names} ${deed}`, ...notes, command);
  }

  private run(root: Operation): Outcome | DiagnosticError {
    const { registry, args, maxSteps, readFile } = this.options;
    const outcome = { stdout: "", stderr: "", files: new Map<string, Uint8Array>() };
    const host: Host = {
      name: "program",
      args,
      env: { MG_PRINT: "json" },
      stdout(text) {
        outcome.stdout += text;
      },
      stderr(text) {
        outcome.stderr += text;
      },
      readFile: (path) => {
        const bytes = outcome.files.get(path) ?? this.inputs.get(path);
        return bytes ?? (this.inputs.set(path, readFile(path)).get(path) as Uint8Array);
      },
      writeFile: (path, bytes) => void outcome.files.set(path, bytes),
    };
    try {
      verify(root); // --verify-each may be off
      const status = interpret(root, { registry, host, maxSteps });
      return { ...outcome, status };
    } catch (error) {
      if (error instanceof DiagnosticError) return error;
      throw error;
    }
  }
}
