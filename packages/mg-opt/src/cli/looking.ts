// The flags that show what passes do.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { didYouMean, type Instrument, type Pass, type PrintOptions, type Step } from "@mountain-goat/ir-core";
import { systemReason, ToolError, UsageError } from "@mountain-goat/ir-core/tool";
import { dumpInstrument } from "../inspect/dumps.ts";
import { diffInstrument } from "../inspect/print-diff.ts";
import { Statistics, traceInstrument } from "../inspect/rewrites.ts";
import { Timing } from "../inspect/timing.ts";
import { lastOf, type Options } from "./command-line.ts";

function passesNamed(lists: string | string[] | undefined, known: ReadonlyMap<string, Pass>): string[] {
  const names = [lists ?? []].flat().flatMap((list) => list.split(","));
  const stray = names.find((name) => !known.has(name));
  if (stray !== undefined) throw new UsageError(`there is no pass '${stray}'${didYouMean(stray, known.keys())}`);
  return names;
}

function writeInTree(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  } catch (error) {
    throw new ToolError(`cannot write '${file}': ${systemReason(error)}`);
  }
}

export class Looking {
  private readonly timing: Timing | undefined;
  private readonly statistics: Statistics | undefined;
  private readonly dumps: Instrument | undefined;

  constructor(
    private readonly options: Partial<Options>,
    passes: ReadonlyMap<string, Pass>,
    private readonly print: PrintOptions,
    private readonly log: (text: string) => void,
  ) {
    this.timing = options.mlirTiming ? new Timing() : undefined;
    this.statistics = options.mlirPassStatistics ? new Statistics() : undefined;
    this.dumps = this.chosenDumps(passes);
  }

  /** For one module. The clock is innermost, so that it times none of the others. */
  instruments(): Instrument[] {
    const { options, print, log } = this;
    return [
      this.dumps,
      options.printDiff ? diffInstrument(print, log) : undefined,
      options.traceRewrites ? traceInstrument(log) : undefined,
      this.statistics?.instrument(),
      this.timing?.instrument(),
    ].filter((instrument) => instrument !== undefined);
  }

  timed<T>(name: string, work: () => T): T {
    return this.timing ? this.timing.measure(name, work) : work();
  }

  finish(): void {
    for (const account of [this.statistics, this.timing]) if (account) this.log(account.report());
  }

  private chosenDumps(passes: ReadonlyMap<string, Pass>): Instrument | undefined {
    const { mlirPrintIrAfterChange: onlyOnChange, mlirPrintIrAfterFailure: onlyOnFailure, ...options } = this.options;
    const [before, after] = [options.mlirPrintIrBefore, options.mlirPrintIrAfter].map((lists) =>
      passesNamed(lists, passes),
    );
    const afterAll = options.mlirPrintIrAfterAll || onlyOnFailure || (onlyOnChange && after.length === 0);
    if (!afterAll && !options.mlirPrintIrBeforeAll && before.length + after.length === 0) return undefined;
    const tree = lastOf(options.mlirPrintIrTreeDir);
    return dumpInstrument({
      before: ({ pass }: Step) => options.mlirPrintIrBeforeAll || before.includes(pass.name),
      after: ({ pass }: Step) => afterAll || after.includes(pass.name),
      onlyOnChange,
      onlyOnFailure,
      moduleScope: options.mlirPrintIrModuleScope,
      print: this.print,
      write: (text, path) => (tree ? writeInTree(join(tree, ...path), text) : this.log(text)),
    });
  }
}
