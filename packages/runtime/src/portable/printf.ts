import { floatStyles, hasSignBit, nonFiniteName } from "./digits.ts";

/** An integer or an address is a number or a bigint, and the argument of `%s` is its text. */
export type PrintfArgument = number | bigint | string;

interface Conversion {
  readonly flags: string;
  readonly precision: number | undefined;
  readonly length: string;
  readonly letter: string;
}

/** Zeros that pad a field go between its prefix and its body. */
interface Field {
  readonly prefix: string;
  readonly body: string;
  readonly takesZeros: boolean;
}

const CONVERSION = /%([-+ #0]*)(\*|\d+)?(?:\.(\*|\d*))?(hh|h|ll|l|j|z|t|L)?(.?)/gs;
const INTEGER_WIDTHS: Readonly<Record<string, number>> = { hh: 8, h: 16, "": 32 };
const RADIXES: Readonly<Record<string, number>> = { d: 10, i: 10, u: 10, o: 8, x: 16 };

const signOf = (isNegative: boolean, flags: string): string =>
  isNegative ? "-" : flags.includes("+") ? "+" : flags.includes(" ") ? " " : "";

function integerField(argument: PrintfArgument, { flags, precision, length, letter }: Conversion): Field {
  const isSigned = letter === "d" || letter === "i";
  const value = (isSigned ? BigInt.asIntN : BigInt.asUintN)(INTEGER_WIDTHS[length] ?? 64, BigInt(argument));
  const digits = value === 0n ? "" : (value < 0n ? -value : value).toString(RADIXES[letter]);
  const isMarked = flags.includes("#");
  return {
    prefix: isSigned ? signOf(value < 0n, flags) : isMarked && letter === "x" && digits ? "0x" : "",
    body: (isMarked && letter === "o" ? `0${digits}` : digits).padStart(precision ?? 1, "0"),
    takesZeros: precision === undefined,
  };
}

function floatField(value: number, { flags, precision = 6, letter }: Conversion): Field {
  const prefix = signOf(hasSignBit(value), flags);
  if (!Number.isFinite(value)) return { prefix, body: nonFiniteName(Math.abs(value)), takesZeros: false };
  const keepsPoint = flags.includes("#");
  const body = floatStyles[letter as keyof typeof floatStyles](Math.abs(value), precision, keepsPoint);
  return { prefix, body: keepsPoint && !body.includes(".") ? body.replace(/e|$/, ".$&") : body, takesZeros: true };
}

function fieldOf(argument: PrintfArgument, conversion: Conversion): Field {
  const { letter, precision } = conversion;
  const text = (body: string): Field => ({ prefix: "", body, takesZeros: false });
  if (letter in RADIXES) return integerField(argument, conversion);
  if (letter in floatStyles) return floatField(Number(argument), conversion);
  if (letter === "c") return text(String.fromCharCode(Number(argument) & 0xff));
  if (letter === "s") return text(String(argument).slice(0, precision));
  return text(Number(argument) === 0 ? "(nil)" : `0x${BigInt(argument).toString(16)}`);
}

function padded({ prefix, body, takesZeros }: Field, flags: string, width: number): string {
  if (flags.includes("-") || width < 0) return (prefix + body).padEnd(Math.abs(width));
  if (flags.includes("0") && takesZeros) return prefix + body.padStart(width - prefix.length, "0");
  return (prefix + body).padStart(width);
}

/** What C's `printf` writes. Throws a RangeError for too few arguments, and for `%a`, `%n` or an unknown conversion. */
export function formatPrintf(format: string, args: readonly PrintfArgument[]): string {
  let taken = 0;
  const take = (): PrintfArgument => {
    if (taken === args.length) throw new RangeError(`the format ${JSON.stringify(format)} has too few arguments`);
    return args[taken++];
  };
  const amount = (text: string): number => (text === "*" ? Number(take()) | 0 : Number(text));
  const convert = (whole: string, ...[flags, width = "", places, length = "", letter]: string[]): string => {
    if (letter === "%") return "%";
    if (!/[diuoxXfFeEgGcsp]/.test(letter)) throw new RangeError(`the conversion '${whole}' is not supported`);
    const columns = amount(width);
    const precision = places === undefined ? -1 : amount(places);
    const conversion = {
      flags,
      precision: precision < 0 ? undefined : precision,
      length,
      letter: letter.toLowerCase(),
    };
    const text = padded(fieldOf(take(), conversion), flags, columns);
    return letter === conversion.letter ? text : text.toUpperCase();
  };
  return format.replace(CONVERSION, convert);
}
