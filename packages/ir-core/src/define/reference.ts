// Reference pages, in Markdown, from the declarations.
import type { Pass } from "../rewrite/pass.ts";
import { optionFlag } from "../rewrite/pass-manager.ts";
import type { Dialect, NamedSyntax } from "./dialect.ts";
import type { Group, OpDefinition, ValueGroup } from "./op.ts";

const line = (label: string, items: readonly string[]): string[] =>
  items.length > 0 ? [`- ${label}: ${items.join("; ")}`] : [];

const named = ({ name, arity }: Group): string => `\`${name}\`${arity === "one" ? "" : ` (${arity})`}`;
const typed = (group: ValueGroup): string => `${named(group)}, ${group.spec.summary}`;

function describeOp({ name, spec, operands, results, attributes, regions, successors, traits }: OpDefinition): string {
  const facts = [
    ...line("Operands", operands.map(typed)),
    ...line(
      "Attributes",
      [...attributes].map(([key, { required, summary }]) => `\`${key}\`${required ? "" : " (optional)"}, ${summary}`),
    ),
    ...line("Results", results.map(typed)),
    ...line("Regions", regions.map(named)),
    ...line("Successors", successors.map(named)),
    ...line(
      "Traits",
      traits.map((trait) => trait.name),
    ),
    ...line("Format", spec.format ? [`\`\`\` ${spec.format.replace(/\s+/g, " ").trim()} \`\`\``] : []),
  ];
  return [`## ${name}`, spec.summary, facts.join("\n")].filter(Boolean).join("\n\n");
}

function describeNames(title: string, sigil: string, syntaxes: readonly NamedSyntax<unknown>[] = []): string[] {
  const items = syntaxes.map(
    ({ name, description }) => `- \`${sigil}${name}\`${description ? `: ${description}` : ""}`,
  );
  return items.length > 0 ? [`## ${title}`, items.join("\n")] : [];
}

export function dialectPage({ name, summary, ops, types, attributes }: Dialect): string {
  const sorted = ops.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const parts = [
    `# The ${name} dialect`,
    summary,
    ...describeNames("Types", "!", types),
    ...describeNames("Attributes", "#", attributes),
    ...sorted.map(describeOp),
  ];
  return `${parts.join("\n\n")}\n`;
}

function describePass({ name, summary, options = {} }: Pass): string {
  const settings = Object.entries(options).map(
    ([key, option]) => `- \`${optionFlag(key)}=${option.initial}\` (${option.expected}): ${option.summary}.`,
  );
  return [`### --${name}`, `${summary}.`, settings.join("\n")].filter(Boolean).join("\n\n");
}

export function passesPage(groups: Readonly<Record<string, readonly Pass[]>>): string {
  const parts = Object.entries(groups).flatMap(([title, passes]) => [`## ${title}`, ...passes.map(describePass)]);
  return `${["# Passes", "Each option is shown with its default.", ...parts].join("\n\n")}\n`;
}
