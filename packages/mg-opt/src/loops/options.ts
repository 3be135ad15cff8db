import type { PassOption } from "@mountain-goat/ir-core";

const parseCount = (text: string, least: number): number | undefined =>
  /^\d{1,10}$/.test(text) && Number(text) >= least ? Number(text) : undefined;

export const countOption = (summary: string, initial: number, least = 0): PassOption<number> => ({
  summary,
  initial,
  expected: `a whole number, ${least} or more`,
  parse: (text) => parseCount(text, least),
});

export const sizesOption = (summary: string): PassOption<readonly number[]> => ({
  summary,
  initial: [],
  expected: "whole numbers, 1 or more, with commas between",
  parse(text) {
    const sizes = text === "" ? [] : text.split(",").map((size) => parseCount(size, 1));
    return sizes.every((size) => size !== undefined) ? sizes : undefined;
  },
});

export const fractionOption = (summary: string, initial: number): PassOption<number> => ({
  summary,
  initial,
  expected: "a number",
  parse: (text) => (text !== "" && Number.isFinite(Number(text)) ? Number(text) : undefined),
});
