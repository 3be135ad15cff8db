import type { Instrument, Step } from "@mountain-goat/ir-core";
import { reportHeading, titleOf } from "./pass-titles.ts";

/** mlir-opt's report, as it is on one thread. A pass's time includes verifying its result. */
export class Timing {
  private readonly started = performance.now();
  private readonly rows: [name: string, milliseconds: number][] = [];

  measure<T>(name: string, work: () => T): T {
    const start = performance.now();
    try {
      return work();
    } finally {
      this.rows.push([name, performance.now() - start]);
    }
  }

  instrument(): Instrument {
    let start = 0;
    const before = (): void => {
      start = performance.now();
    };
    const end = ({ pass }: Step): void => void this.rows.push([titleOf(pass), performance.now() - start]);
    return { before, after: end, failed: end };
  }

  report(): string {
    const total = performance.now() - this.started;
    const rest = this.rows.reduce((left, [, time]) => left - time, total);
    const seconds = (time: number): string => (time / 1000).toFixed(4);
    const line = (name: string, time: number): string =>
      `  ${seconds(time).padStart(8)} (${((100 * time) / total).toFixed(1).padStart(5)}%)  ${name}\n`;
    return [
      reportHeading("Execution time report"),
      `  Total Execution Time: ${seconds(total)} seconds\n\n  ----Wall Time----  ----Name----\n`,
      ...this.rows.map((row) => line(...row)),
      line("Rest", rest),
      line("Total", total),
    ].join("");
  }
}
