import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** Each licence once, under the names of the bundled packages that have it. */
export function licencesOf(folder, inputs) {
  const names = new Map();
  for (const path of new Set(inputs.flatMap((input) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []))) {
    const home = resolve(folder, path);
    const file = readdirSync(home).find((name) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${path} has no licence file`);
    const text = readFileSync(join(home, file), "utf8").trim();
    names.set(text, [...(names.get(text) ?? []), path.split("node_modules/").at(-1)]);
  }
  return [...names].map(([text, packages]) => `== ${packages.join(", ")}\n\n${text}`).join("\n\n");
}
