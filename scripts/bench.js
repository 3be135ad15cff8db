// Runs e2e/bench/compare.py with a Python that has the peers, fetching one if need be.
import { spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { condaPrefix, installAdvice, installWithConda } from "./setup/installers.js";
import { executables, giveUp, root } from "./setup/shell.js";

const PEERS = {
  folder: "peers",
  conda: ["python=3.12", "numpy", "libblas=*=*mkl", "pytorch-cpu", "jax", "jaxlib=*=cpu*"],
  system: {},
};

function pythonWithPeers() {
  if (!condaPrefix(PEERS)) {
    if (spawnSync("python3", ["-c", "import numpy, torch, jax"]).status === 0) return "python3";
    installWithConda(PEERS);
  }
  const advice = `set MG_BENCH_PYTHON to a Python that has NumPy, PyTorch and JAX, or install:${installAdvice(PEERS)}`;
  return join(condaPrefix(PEERS) ?? giveUp(advice), "bin/python");
}

const python = process.env.MG_BENCH_PYTHON || pythonWithPeers();
const { status, error } = spawnSync(python, [join(root, "e2e/bench/compare.py"), ...process.argv.slice(2)], {
  stdio: "inherit",
  env: { ...process.env, PATH: `${executables}${delimiter}${process.env.PATH}` },
});
if (error) giveUp(`cannot run ${python}: ${error.code}`);
process.exitCode = status ?? 1;
