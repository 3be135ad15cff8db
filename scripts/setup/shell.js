// Set-up runs before `npm ci`, so these scripts use only what Node itself offers.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

export const root = resolve(import.meta.dirname, "../..");
export const executables = join(root, "node_modules/.bin");
export const toolchain = join(root, ".toolchain");

/** The user's PATH, without the folders that set-up fills. */
export const pathFolders = (process.env.PATH ?? "")
  .split(delimiter)
  .filter((folder) => folder && ![executables, join(toolchain, "bin")].includes(resolve(folder)));

export const which = (name) => pathFolders.map((folder) => join(folder, name)).find((path) => existsSync(path));

export const say = (message) => console.error(`set-up: ${message}`);

export function giveUp(message) {
  say(`error: ${message}`);
  process.exit(1);
}

/** Whether the command succeeded. All it prints goes to standard error: standard output is the user's program's. */
export function attempt([command, ...args], env = {}) {
  say([command, ...args].join(" "));
  const options = { cwd: root, env: { ...process.env, ...env }, stdio: ["ignore", 2, 2] };
  return spawnSync(command, args, options).status === 0;
}
