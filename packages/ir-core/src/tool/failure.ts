/** The command line is wrong: exit status 2. */
export class UsageError extends Error {}

/** Something that has no place in a source file went wrong, such as a file that cannot be read: exit status 1. */
export class ToolError extends Error {}

/** The words of a failed system call, without Node's code and path: "no such file or directory". */
export function systemReason(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return /^E[A-Z]+: (.*?), \w+/.exec(message)?.[1] ?? message;
}
