/** Past one of these a program is refused. Below them, time and memory grow in step with its length. */
export const LIMITS = {
  /** Brackets inside brackets. Only these make the parser and the checker recurse. */
  nesting: 256,
  tokens: 10_000_000,
  /** Statements, operators and calls. */
  operations: 500_000,
  rank: 8,
  /** Keeps every count of bytes exact, in a double and in an `index`. */
  elements: 2 ** 48,
  errors: 20,
} as const;
