import type { RuntimeFunctionName } from "../abi.ts";
import { ArgumentTable, numberOf } from "./arguments.ts";
import { readInput, writeOutput } from "./data-files.ts";
import { general } from "./digits.ts";
import { type Format, formats } from "./formats.ts";
import { ExitStatus, exitWith, type Host, ProgramExit, type Tensor } from "./host.ts";
import { Profile } from "./profile.ts";

/** The functions of abi.ts for one run of a program. One that fills a memref writes into its `data`. */
export class PortableRuntime implements Record<Exclude<RuntimeFunctionName, "mg_parallel_for">, unknown> {
  private readonly table: ArgumentTable;
  private startsLine = true;
  /** Between `mg_open_input` and `mg_read_input`. */
  private pending: ArrayLike<number> = [];
  private profile?: Profile;

  constructor(readonly host: Host) {
    this.table = new ArgumentTable(host);
  }

  private get format(): Format {
    const name = this.host.env.MG_PRINT || "plain";
    return (
      formats.get(name) ??
      exitWith(this.host, ExitStatus.usage, `MG_PRINT must be plain, json or memref, not '${name}'`)
    );
  }

  mg_print_tensor(tensor: Tensor): void {
    this.host.stdout(this.format.tensor(tensor, this.startsLine));
    this.startsLine = false;
  }

  mg_print_text(text: string): void {
    this.host.stdout(this.format.text(text, this.startsLine));
    this.startsLine = false;
  }

  mg_print_end(): void {
    this.host.stdout(this.startsLine ? this.format.emptyLine : this.format.lineEnd);
    this.startsLine = true;
  }

  mg_fail(location: string, message: string): never {
    this.host.stderr(`${location}: error: ${message}\n`);
    throw new ProgramExit(ExitStatus.abort);
  }

  mg_fail_number(location: string, message: string, number: number): never {
    this.mg_fail(location, `${message}, but is ${general(number, 17)}`);
  }

  mg_fail_index(location: string, index: number, size: number): never {
    this.mg_fail(location, `index ${BigInt(index)} is outside an axis of size ${BigInt(size)}`);
  }

  mg_fail_sizes(location: string, message: string, first: number, second: number): never {
    this.mg_fail(location, `${message} (${BigInt(first)} vs ${BigInt(second)})`);
  }

  mg_fail_memory(location: string, elements: number): never {
    const message = `out of memory: the tensor at ${location} would have ${general(elements)} elements`;
    exitWith(this.host, ExitStatus.failure, message);
  }

  mg_declare_input(name: string, type: string, rank: number, fallback: string): void {
    this.table.declare({ name, type, isNumber: rank === 0, fallback: fallback || undefined });
  }

  mg_declare_output(name: string): void {
    this.table.declare({ name });
  }

  mg_parse_arguments(): void {
    this.table.parse();
  }

  mg_read_number(name: string, scalar: Tensor): void {
    scalar.data[0] = numberOf(this.table.get(name)) ?? Number.NaN;
  }

  mg_open_input(name: string, sizes: Tensor): void {
    const { shape, data } = readInput(this.host, this.table.get(name), [...sizes.data]);
    sizes.data.set(shape);
    this.pending = data;
  }

  mg_read_input(tensor: Tensor): void {
    tensor.data.set(this.pending);
    this.pending = [];
  }

  mg_profile_start(labels: string): void {
    this.profile = new Profile(labels);
  }

  mg_profile_enter(): void {
    this.profile?.enter();
  }

  mg_profile_leave(row: number, flops: number, bytes: number): void {
    this.profile?.leave(row, flops, bytes);
  }

  mg_profile_report(): void {
    if (this.profile) this.host.stderr(this.profile.report());
  }

  mg_write_output(name: string, tensor: Tensor): void {
    const path = this.table.get(name).value;
    if (path) {
      writeOutput(this.host, name, path, tensor);
      return;
    }
    this.mg_print_text(name);
    this.mg_print_tensor(tensor);
    this.mg_print_end();
  }
}
