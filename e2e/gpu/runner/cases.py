"""Runs a built conformance case and judges it, as conformance/README.md describes."""

from __future__ import annotations

import json
import os
import re
import subprocess
from pathlib import Path

PATIENCE_SECONDS = 300


def notes(text: str, key: str) -> list[str]:
    return [value.strip() for value in re.findall(f"^# {key}: (.*)", text, re.M)]


def agree(actual, expected) -> bool:
    if isinstance(actual, list) and isinstance(expected, list):
        return len(actual) == len(expected) and all(map(agree, actual, expected))
    if isinstance(actual, (int, float)) and isinstance(expected, (int, float)):
        return abs(actual - expected) <= 1e-12 + 1e-9 * abs(expected)
    return actual == expected


def output_fault(stdout: str, expected: list[str]) -> str | None:
    *lines, unended = stdout.split("\n")
    for number, (line, right) in enumerate(zip(lines, expected), 1):
        try:
            if not agree(json.loads(line), json.loads(right)):
                return f"line {number} of output is {line[:200]}, not {right[:200]}"
        except json.JSONDecodeError:
            return f"line {number} of output is not JSON: {line[:200]}"
    if len(lines) != len(expected):
        return f"the output has {len(lines)} line(s), not {len(expected)}"
    return "the last line of output has no end" if unended else None


def faults(text: str, status: int, stdout: str, stderr: str) -> list[str]:
    right_status = int([*notes(text, "status"), 0][0])
    needed = [f":{line}:" for line in notes(text, "error-line")] + notes(text, "error-has")
    found = [
        status != right_status and f"the status is {status}, not {right_status}",
        output_fault(stdout, notes(text, "out")),
        status != 0 and not stderr and "it failed without a word",
        *(f"standard error lacks '{words}'" for words in needed if words not in stderr),
    ]
    return [fault for fault in found if fault]


def run(case: Path, text: str) -> dict:
    process = subprocess.run(
        [case.with_suffix(""), *" ".join(notes(text, "args")).split()],
        cwd=case.parent,
        env={**os.environ, "MG_PRINT": "json"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf8",
        errors="replace",
        timeout=PATIENCE_SECONDS,
    )
    status = process.returncode if process.returncode >= 0 else 128 - process.returncode
    return {"status": status, "stdout": process.stdout, "stderr": process.stderr}


def judge(case: Path, refusal: dict | None) -> str | None:
    """What is wrong with the case's run, or with the way in which the compiler refused it."""
    text = case.read_text(encoding="utf8", errors="replace")
    try:
        outcome = refusal or run(case, text)
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    found = faults(text, **outcome)
    return f"{'; '.join(found)}\n{outcome['stderr'][:1000]}".strip() if found else None
