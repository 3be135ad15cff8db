// Affine expressions. The constructors simplify just as far as MLIR's do, because that shows in the text.

export type AffineOperator = "+" | "*" | "floordiv" | "ceildiv" | "mod";

export interface AffineVariable {
  readonly kind: "dim" | "symbol";
  readonly position: number;
}

export interface AffineBinary {
  readonly kind: AffineOperator;
  readonly lhs: AffineExpr;
  readonly rhs: AffineExpr;
}

export type AffineExpr = number | AffineVariable | AffineBinary;

export const affineDim = (position: number): AffineVariable => ({ kind: "dim", position });
export const affineSymbol = (position: number): AffineVariable => ({ kind: "symbol", position });

export const isAffineVariable = (expr: AffineExpr): expr is AffineVariable =>
  typeof expr !== "number" && "position" in expr;

const isBinary = (expr: AffineExpr, kind: AffineOperator): expr is AffineBinary & { kind: typeof kind } =>
  typeof expr !== "number" && expr.kind === kind;

/** `expr` as `lhs OPERATOR constant`, if it has that form. */
function withConstant(expr: AffineExpr, kind: AffineOperator): [AffineExpr, number] | undefined {
  return isBinary(expr, kind) && typeof expr.rhs === "number" ? [expr.lhs, expr.rhs] : undefined;
}

export function affineEqual(a: AffineExpr, b: AffineExpr): boolean {
  if (typeof a === "number" || typeof b === "number") return a === b;
  if (a.kind !== b.kind) return false;
  if (isAffineVariable(a)) return a.position === (b as AffineVariable).position;
  return affineEqual(a.lhs, (b as AffineBinary).lhs) && affineEqual(a.rhs, (b as AffineBinary).rhs);
}

/** Whether it names no dimension. */
export function isSymbolic(expr: AffineExpr): boolean {
  if (typeof expr === "number") return true;
  return isAffineVariable(expr) ? expr.kind === "symbol" : isSymbolic(expr.lhs) && isSymbolic(expr.rhs);
}

export const gcd = (a: number, b: number): number => (b === 0 ? Math.abs(a) : gcd(b, a % b));

export function knownDivisor(expr: AffineExpr): number {
  if (typeof expr === "number") return Math.abs(expr);
  if (isAffineVariable(expr)) return 1;
  const lhs = knownDivisor(expr.lhs);
  if (expr.kind === "*") return lhs * knownDivisor(expr.rhs);
  if (expr.kind === "+" || expr.kind === "mod") return gcd(lhs, knownDivisor(expr.rhs));
  return typeof expr.rhs === "number" && lhs % expr.rhs === 0 ? Math.abs(lhs / expr.rhs) : 1;
}

/** The `q` for which `term` is `-(dividend floordiv q) * q`. */
function subtractedMultiple(dividend: AffineExpr, term: AffineExpr): AffineExpr | undefined {
  const [scaled, factor] = withConstant(term, "*") ?? [];
  if (scaled === undefined || factor === undefined) return undefined;
  const [quotient, divisor] = factor === -1 && isBinary(scaled, "*") ? [scaled.lhs, scaled.rhs] : [scaled, -factor];
  return affineEqual(quotient, { kind: "floordiv", lhs: dividend, rhs: divisor }) ? divisor : undefined;
}

export function affineAdd(lhs: AffineExpr, rhs: AffineExpr): AffineExpr {
  if (typeof lhs === "number") return typeof rhs === "number" ? lhs + rhs : affineAdd(rhs, lhs);
  if (isSymbolic(lhs) && !isSymbolic(rhs)) return affineAdd(rhs, lhs);
  if (rhs === 0) return lhs;
  const shifted = withConstant(lhs, "+");
  if (shifted && typeof rhs === "number") return affineAdd(shifted[0], shifted[1] + rhs);
  const [[left, leftFactor], [right, rightFactor]] = [lhs, rhs].map(
    (term) => withConstant(term, "*") ?? ([term, 1] as const),
  );
  if (affineEqual(left, right)) return affineMul(left, leftFactor + rightFactor);
  if (shifted) return affineAdd(affineAdd(shifted[0], rhs), shifted[1]);
  const modulus = subtractedMultiple(lhs, rhs);
  return modulus === undefined ? { kind: "+", lhs, rhs } : affineMod(lhs, modulus);
}

export const affineSub = (lhs: AffineExpr, rhs: AffineExpr): AffineExpr => affineAdd(lhs, affineMul(rhs, -1));

export function affineMul(lhs: AffineExpr, rhs: AffineExpr): AffineExpr {
  if (typeof lhs === "number") return typeof rhs === "number" ? lhs * rhs + 0 : affineMul(rhs, lhs);
  if (!isSymbolic(rhs)) return isSymbolic(lhs) ? affineMul(rhs, lhs) : { kind: "*", lhs, rhs };
  if (rhs === 0 || rhs === 1) return rhs === 0 ? 0 : lhs;
  const scaled = withConstant(lhs, "*");
  if (!scaled) return { kind: "*", lhs, rhs };
  return typeof rhs === "number"
    ? affineMul(scaled[0], scaled[1] * rhs)
    : affineMul(affineMul(scaled[0], rhs), scaled[1]);
}

function divide(kind: "floordiv" | "ceildiv", lhs: AffineExpr, rhs: AffineExpr): AffineExpr {
  if (typeof rhs !== "number" || rhs === 0) return { kind, lhs, rhs };
  if (typeof lhs === "number") return (kind === "floordiv" ? Math.floor : Math.ceil)(lhs / rhs) + 0;
  if (rhs === 1) return lhs;
  const scaled = withConstant(lhs, "*");
  if (scaled && scaled[1] % rhs === 0) return affineMul(scaled[0], scaled[1] / rhs);
  if (kind === "floordiv" && isBinary(lhs, "+") && [lhs.lhs, lhs.rhs].some((term) => knownDivisor(term) % rhs === 0)) {
    return affineAdd(divide(kind, lhs.lhs, rhs), divide(kind, lhs.rhs, rhs));
  }
  return { kind, lhs, rhs };
}

export const affineFloorDiv = (lhs: AffineExpr, rhs: AffineExpr): AffineExpr => divide("floordiv", lhs, rhs);
export const affineCeilDiv = (lhs: AffineExpr, rhs: AffineExpr): AffineExpr => divide("ceildiv", lhs, rhs);

export function affineMod(lhs: AffineExpr, rhs: AffineExpr): AffineExpr {
  if (typeof rhs !== "number" || rhs < 1) return { kind: "mod", lhs, rhs };
  if (typeof lhs === "number") return ((lhs % rhs) + rhs) % rhs;
  if (knownDivisor(lhs) % rhs === 0) return 0;
  if (isBinary(lhs, "+")) {
    if (knownDivisor(lhs.lhs) % rhs === 0) return affineMod(lhs.rhs, rhs);
    if (knownDivisor(lhs.rhs) % rhs === 0) return affineMod(lhs.lhs, rhs);
  }
  const inner = withConstant(lhs, "mod");
  return inner && inner[1] >= 1 && inner[1] % rhs === 0 ? affineMod(inner[0], rhs) : { kind: "mod", lhs, rhs };
}

export const AFFINE_OPERATORS: Readonly<Record<AffineOperator, (lhs: AffineExpr, rhs: AffineExpr) => AffineExpr>> = {
  "+": affineAdd,
  "*": affineMul,
  floordiv: affineFloorDiv,
  ceildiv: affineCeilDiv,
  mod: affineMod,
};

/** Replaces each variable and simplifies. With numbers for all of them, this evaluates. */
export function substituteAffine(expr: AffineExpr, replace: (variable: AffineVariable) => AffineExpr): AffineExpr {
  if (typeof expr === "number") return expr;
  if (isAffineVariable(expr)) return replace(expr);
  return AFFINE_OPERATORS[expr.kind](substituteAffine(expr.lhs, replace), substituteAffine(expr.rhs, replace));
}

const positionalName = ({ kind, position }: AffineVariable): string => `${kind[0]}${position}`;

export function formatAffine(expr: AffineExpr, name: (variable: AffineVariable) => string = positionalName): string {
  if (typeof expr === "number") return String(expr);
  if (isAffineVariable(expr)) return name(expr);
  const loose = (part: AffineExpr): string => formatAffine(part, name);
  const tight = (part: AffineExpr): string =>
    typeof part === "number" || isAffineVariable(part) ? loose(part) : `(${loose(part)})`;
  const { kind, lhs, rhs } = expr;
  if (kind === "*" && rhs === -1) return `-${tight(lhs)}`;
  if (kind !== "+") return `${tight(lhs)} ${kind} ${tight(rhs)}`;
  if (typeof rhs === "number" && rhs < 0) return `${loose(lhs)} - ${-rhs}`;
  const [term, factor] = withConstant(rhs, "*") ?? [rhs, 1];
  if (factor === -1) return `${loose(lhs)} - ${isBinary(term, "+") ? tight(term) : loose(term)}`;
  return factor < 0 ? `${loose(lhs)} - ${tight(term)} * ${-factor}` : `${loose(lhs)} + ${loose(rhs)}`;
}
