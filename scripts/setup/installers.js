// The two ways to get a program: from conda-forge into .toolchain/, or from the system's package manager.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, toolchain, which } from "./shell.js";

// An environment works only where it was made, so the record of a finished install holds its path.
const recordIn = (prefix) => join(prefix, "installed-at");

/** The folder of a finished conda install, if there is one. */
export function condaPrefix({ folder }) {
  const prefix = join(toolchain, folder);
  return existsSync(recordIn(prefix)) && readFileSync(recordIn(prefix), "utf8") === prefix ? prefix : undefined;
}

const condaArguments = (prefix, packages) => [
  ...["create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"],
  ...packages,
];

export function installWithConda({ folder, conda }) {
  const { MAMBA_EXE, CONDA_EXE } = process.env; // where these are shell functions, they are not on PATH
  const program = ["micromamba", "mamba", "conda"].map(which).find(Boolean) ?? MAMBA_EXE ?? CONDA_EXE;
  if (!program || !conda) return;
  const prefix = join(toolchain, folder);
  rmSync(prefix, { recursive: true, force: true });
  if (attempt([program, ...condaArguments(prefix, conda)])) writeFileSync(recordIn(prefix), prefix);
  else rmSync(prefix, { recursive: true, force: true });
}

const PACKAGE_MANAGERS = {
  "apt-get": { refresh: ["update", "-qq"], install: ["install", "-y", "-qq", "--no-install-recommends"] },
  dnf: { install: ["install", "-y"] },
  zypper: { install: ["--non-interactive", "install"] },
  pacman: { install: ["-S", "--needed", "--noconfirm"] },
};

/** Tries each of the tool's packages in turn, since releases of one system differ in which they have. */
export function installWithSystem({ system }) {
  const manager = Object.keys(system).find(which);
  if (!manager) return;
  const sudo = process.getuid() === 0 ? [] : process.stderr.isTTY ? ["sudo"] : ["sudo", "--non-interactive"];
  const call = (args) => attempt([...sudo, manager, ...args], { DEBIAN_FRONTEND: "noninteractive" });
  const { refresh, install } = PACKAGE_MANAGERS[manager];
  if (refresh) call(refresh);
  system[manager].some((packages) => call([...install, ...packages.split(" ")]));
}

export const installAdvice = ({ conda, system }) =>
  [
    ...Object.entries(system).flatMap(([manager, choices]) =>
      choices.map((packages) => ["sudo", manager, ...PACKAGE_MANAGERS[manager].install, packages].join(" ")),
    ),
    ...(conda ? [`micromamba, mamba or conda, with which set-up fetches ${conda.join(" and ")} itself`] : []),
  ]
    .map((line) => `\n  ${line}`)
    .join("");
