#!/usr/bin/env python3
"""Builds the conformance cases and the benchmark for a GPU, into a folder that needs neither Node nor clang.

On an x86-64 Linux machine with an NVIDIA GPU, then run: python3 FOLDER/run.py
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path += [str(HERE / "runner"), str(HERE.parent / "bench")]

from sizes import small_source  # noqa: E402
from workloads import WORKLOADS, Workload  # noqa: E402

ANY_HOST = ["--device", "cuda", "--target", "x86_64-linux-gnu", "--cpu", "x86-64"]


def mgc(*arguments: str | Path, cwd: Path) -> subprocess.CompletedProcess:
    return subprocess.run(["mgc", *arguments, *ANY_HOST], cwd=cwd, capture_output=True, text=True, errors="replace")


def build_case(case: Path) -> dict | None:
    """How the build failed, if it did. That is what some cases expect, so it is judged like a run."""
    build = mgc("build", case.name, "-o", case.stem, cwd=case.parent)
    return {"status": build.returncode, "stdout": build.stdout, "stderr": build.stderr} if build.returncode else None


def build_workload(workload: Workload, folder: Path, small: bool) -> str:
    source = folder / f"{workload.name}.mg"
    source.write_text((small_source(workload.source) if small else workload.source) + "\n")
    build = mgc("lib", source.name, "--link", HERE / "stopwatch.c", cwd=folder)
    if build.returncode:
        sys.exit(f"error: cannot build {workload.name}:\n{build.stderr}")
    return workload.name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="a new or empty folder, or one that this script built")
    parser.add_argument("--only", type=re.compile, default="", metavar="REGEX", help="cases and workloads, by name")
    parser.add_argument("--small", action="store_true", help="shrink the workloads, to try the script itself")
    options = parser.parse_args()

    folder = Path(os.environ.get("INIT_CWD", ""), options.folder).resolve()  # npm has left the user's folder
    manifest = folder / "built.json"
    if folder.exists() and not manifest.exists() and (folder.is_file() or any(folder.iterdir())):
        parser.error(f"{options.folder} holds something else")
    conformance = HERE.parent / "conformance"
    cases = [case.relative_to(conformance).as_posix() for case in sorted(conformance.glob("*/*.mg"))]
    cases = [case for case in cases if options.only.search(case)]
    workloads = [workload for workload in WORKLOADS if options.only.search(workload.name)]
    if not cases and not workloads:
        parser.error(f"no case or workload matches '{options.only.pattern}'")

    (folder / "benchmark").mkdir(parents=True, exist_ok=True)
    manifest.write_text("null\n")  # until the build is whole
    shutil.copytree(conformance, folder / "conformance", ignore=shutil.ignore_patterns("*.ts"), dirs_exist_ok=True)
    for script in [*HERE.glob("runner/*.py"), HERE.parent / "bench/peers.py", HERE.parent / "bench/workloads.py"]:
        shutil.copy(script, folder)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        names = list(pool.map(lambda each: build_workload(each, folder / "benchmark", options.small), workloads))
        refusals = dict(zip(cases, pool.map(lambda case: build_case(folder / "conformance" / case), cases)))
    manifest.write_text(json.dumps({"cases": refusals, "workloads": names, "small": options.small}, indent=2) + "\n")
    print(f"{len(cases)} case(s) and {len(names)} workload(s). Where the GPU is, run: python3 {options.folder}/run.py")


if __name__ == "__main__":
    main()
