/** Spaces part words, except those in quotes. */
export const WORD = /(?:"[^"]*"|'[^']*'|\S)+/g;

export const unquoted = (word: string): string => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2");

/** `NAME=VALUE`, so that it reads back as one word. */
export const quoted = (word: string): string => (/\s/.test(word) ? word.replace(/=(.*)/s, '="$1"') : word);
