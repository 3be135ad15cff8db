/** Past one of these a program is refused. Below them, time and memory grow in step with its length. */
export const LIMITS = {
  /** Brackets inside brackets. */
  nesting: 256,
  /** Blocks inside blocks, where each `else if` is one more. */
  blocks: 64,
  /** Generic functions that are checked each for a call in the one before, and likewise imports. */
  calls: 128,
  /** Expressions and blocks around a call, with those around the calls that lead to it. It guards the stack. */
  nestingAtCall: 512,
  tokens: 10_000_000,
  /** Statements, operators and calls. */
  operations: 500_000,
  rank: 8,
  /** Keeps every count of bytes exact, in a double and in an `index`. */
  elements: 2 ** 48,
  errors: 20,
} as const;
