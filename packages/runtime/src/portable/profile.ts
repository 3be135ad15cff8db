// The table of `mgc run --profile`, as io/profile.c writes it.

const MOST_ROWS = 50;

interface Row {
  readonly label: string;
  calls: number;
  nanoseconds: number;
  flops: number;
  bytes: number;
}

const emptyRow = (label: string): Row => ({ label, calls: 0, nanoseconds: 0, flops: 0, bytes: 0 });

function add(total: Row, part: Omit<Row, "label">): Row {
  for (const key of ["calls", "nanoseconds", "flops", "bytes"] as const) total[key] += part[key];
  return total;
}

const cell = (decimals: number, amount: number, per: number): string =>
  amount > 0 && per > 0 ? (amount / per).toFixed(decimals) : "-";

const line = ([time, share, ...numbers]: readonly string[], label: string): string =>
  `${[time.padStart(10), share.padStart(6), ...numbers.map((text) => text.padStart(9))].join(" ")}  ${label}\n`;

function rowText({ label, calls, nanoseconds, flops, bytes }: Row, whole: number): string {
  const share = `${(whole > 0 ? (100 * nanoseconds) / whole : 0).toFixed(1)}%`;
  const rates = [flops, bytes].map((amount) => cell(2, amount, nanoseconds));
  return line([(nanoseconds / 1e6).toFixed(3), share, cell(0, calls, 1), ...rates], label);
}

const now = (): number => Math.round(performance.now() * 1e6);

export class Profile {
  private readonly heading: string;
  private readonly rows: readonly Row[];
  private readonly started = now();
  private entered = 0;

  constructor(labels: string) {
    const [heading, ...rows] = labels.split("\n").slice(0, -1);
    this.heading = heading;
    this.rows = rows.map(emptyRow);
  }

  enter(): void {
    this.entered = now();
  }

  leave(row: number, flops: number, bytes: number): void {
    add(this.rows[row], { calls: 1, nanoseconds: now() - this.entered, flops, bytes });
  }

  report(): string {
    const whole = now() - this.started;
    const ran = this.rows.filter(({ calls }) => calls > 0).sort((a, b) => b.nanoseconds - a.nanoseconds);
    const [total, rest] = [ran.reduce(add, emptyRow("total")), ran.slice(MOST_ROWS)];
    const rows = [
      ...ran.slice(0, MOST_ROWS),
      ...(rest.length > 0 ? [rest.reduce(add, emptyRow(`${rest.length} more`))] : []),
      { ...emptyRow("outside kernels"), nanoseconds: whole - total.nanoseconds },
      { ...total, nanoseconds: whole },
    ];
    const heading = line(["ms", "share", "calls", "GFLOP/s", "GB/s"], this.heading);
    return heading + rows.map((row) => rowText(row, whole)).join("");
  }
}
