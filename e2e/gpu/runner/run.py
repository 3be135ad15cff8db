#!/usr/bin/env python3
"""Runs this folder on the first NVIDIA GPU: judges the conformance cases, then checks and times the benchmark.

The benchmark needs NumPy, and races PyTorch and JAX if they are installed and see the GPU.
The status is 1 if a case or a result of ours is wrong. A missed target of speed does not change it.
"""

from __future__ import annotations

import argparse
import json
import re
import sys
from importlib.util import find_spec
from pathlib import Path

from cases import judge
from driver import Driver, DriverError

FOLDER = Path(__file__).resolve().parent
NO_GPU = "NO GPU WAS USED: the driver is the tests' stand-in and the peers are on the CPU, so no figure is shown."


def run_cases(cases: dict[str, dict | None]) -> bool:
    passed = 0
    for name, refusal in cases.items():
        if fault := judge(FOLDER / "conformance" / name, refusal):
            print(f"{name} FAILED: {fault}")
        passed += not fault
    refused = sum(refusal is not None for refusal in cases.values())
    print(f"cases: {passed} of {len(cases)} passed ({refused} ended in the compiler)")
    return passed == len(cases)


def run_workloads(names: list[str], on_gpu: bool, small: bool) -> bool:
    if not find_spec("numpy"):
        print("workloads: not run, since this Python has no NumPy")
        return False
    from race import Race

    right = Race(on_gpu, small).run(names)
    print(f"workloads: {right} of {len(names)} right")
    return right == len(names)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", type=re.compile, default="", metavar="REGEX", help="cases and workloads, by name")
    only = parser.parse_args().only
    manifest = FOLDER / "built.json"
    built = json.loads(manifest.read_text()) if manifest.exists() else None
    if not built:
        sys.exit(f"error: {FOLDER} is not a whole build; make one with npm run gpu:build -- FOLDER")
    cases = {name: refusal for name, refusal in built["cases"].items() if only.search(name)}
    workloads = list(filter(only.search, built["workloads"]))
    if not cases and not workloads:
        parser.error(f"no case or workload matches '{only.pattern}'")
    try:
        driver = Driver()
    except DriverError as error:
        sys.exit(f"error: {error}")

    sys.stdout.reconfigure(line_buffering=True)
    print(NO_GPU if driver.is_stand_in else f"device: {driver.name}")
    cases_pass = not cases or run_cases(cases)
    workloads_pass = not workloads or run_workloads(workloads, not driver.is_stand_in, built["small"])
    if driver.is_stand_in:
        print(NO_GPU)
    sys.exit(0 if cases_pass and workloads_pass else 1)


if __name__ == "__main__":
    main()
