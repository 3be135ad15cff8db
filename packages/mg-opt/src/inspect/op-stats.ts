import { booleanOption, definePass } from "@mountain-goat/ir-core";
import { groupBy } from "../group-by.ts";

function asTable(counts: readonly (readonly [string, number])[]): string {
  const rows = counts.map(([name, count]) => {
    const dot = name.indexOf(".") + 1;
    return { dialect: name.slice(0, dot), op: name.slice(dot), count };
  });
  const [left, right] = (["dialect", "op"] as const).map((part) => Math.max(...rows.map((row) => row[part].length)));
  const lines = rows.map(({ dialect, op, count }) => `${dialect.padStart(left + 2)}${op.padEnd(right)} , ${count}\n`);
  return `Operations encountered:\n-----------------------\n${lines.join("")}`;
}

export const printOpStats = definePass({
  name: "print-op-stats",
  summary: "Count the ops of each kind, on standard error",
  options: { json: booleanOption("Write JSON") },
  run(root, { json }, { log }) {
    const byName = groupBy([root, ...root.descendants()], (op) => op.name);
    const counts = [...byName].map(([name, ops]) => [name, ops.length] as const).sort(([a], [b]) => (a < b ? -1 : 1));
    const entries = counts.map(([name, count]) => `  ${JSON.stringify(name)} : ${count}`);
    log(json ? `{\n${entries.join(",\n")}\n}\n` : asTable(counts));
    return false;
  },
});
