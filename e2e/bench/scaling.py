#!/usr/bin/env python3
"""Measures the compiler itself: a long program's build, text in and out beside mlir-opt-19, and each pass's growth.

Usage: scaling.py [build] [text] [passes] [SHAPE...] [--larger]
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOOLS = HERE.parents[1] / "node_modules" / ".bin"
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "NODE_EXTRA_CA_CERTS"}
ENVIRONMENT["PATH"] = f"{TOOLS}{os.pathsep}{os.environ['PATH']}"
ROUNDS = 3
# Ten times the input in more than this many times the time is not linear, unless the time is too short to tell.
MOST_GROWTH, LEAST_SECONDS = 20, 0.15
GENERAL = "--inline --canonicalize --cse --loop-invariant-code-motion --symbol-dce --strip-debuginfo".split()
LOOPS = "--affine-loop-fusion --affine-scalrep --affine-loop-tile --affine-loop-unroll --affine-parallelize".split()


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    log: str


def run(output: str, *command: object) -> Run:
    """Standard output goes to the file `output`. The memory is that of the largest process."""
    with open(output, "w") as out, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        child = subprocess.Popen([str(word) for word in command], stdout=out, stderr=errors, env=ENVIRONMENT)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        errors.seek(0)
        log = errors.read()
    if status != 0:
        sys.exit(f"failed: {' '.join(map(str, command))}\n{log[:2000]}")
    return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, log)


def lowering_flags() -> list[str]:
    run("flags", "mgc", "flags", "--lower")
    return Path("flags").read_text().split()


def write_unrolled(steps: int) -> str:
    run("unrolled.mg", sys.executable, HERE / "unrolled.py", steps)
    return "unrolled.mg"


def build() -> None:
    print("unrolled.py at -O2      wall      CPU   largest process   last loss")
    Path("first.mg").write_text("print 1\n")
    run(os.devnull, "mgc", "build", "-O2", "first.mg", "-o", "program")  # the runtime is built once, untimed
    seconds = {}
    for steps in (20, 200):
        built = run(os.devnull, "mgc", "build", "-O2", write_unrolled(steps), "-o", "program")
        run("losses", "env", "MG_PRINT=json", "./program")
        loss = float(re.findall(r"\d+\.\d+", Path("losses").read_text())[-1])
        seconds[steps] = built.seconds
        print(f"  {steps:3} steps {built.seconds:14.2f} s {built.cpu_seconds:6.2f} s {built.megabytes:14.0f} MB   {loss:.9f}")
    print(f"  ten times the steps take {seconds[200] / seconds[20]:.1f} times as long\n")


def text() -> None:
    # Each stage's name, the steps that make it about 3 MB long, and the flags that make it.
    stages = [
        ("1, generic form", 60, ["--mlir-print-op-generic"]),
        ("2, affine loops", 12, ["--convert-mg-to-affine"]),
        ("3, llvm dialect", 2, ["-O2", *lowering_flags()]),
    ]
    print(f"Read, verify and print, best of {ROUNDS}     mg-opt   mlir-opt-19   ratio")
    for name, steps, flags in stages:
        run("front.mlir", "mgfront", write_unrolled(steps))
        run("text.mlir", "mg-opt", "front.mlir", *flags)
        commands = [["mg-opt", "text.mlir"], ["mlir-opt-19", "--allow-unregistered-dialect", "text.mlir"]]
        rounds = [[run(os.devnull, *command).seconds for command in commands] for _ in range(ROUNDS)]
        ours, theirs = map(min, zip(*rounds))
        size = os.path.getsize("text.mlir") / 1e6
        print(f"  stage {name}, {size:.1f} MB {ours:11.2f} s {theirs:11.2f} s {ours / theirs:7.1f}")
    print()


def chain(n: int) -> list[str]:
    links = ("tanh(x @ x)", "x - row_mean(x)", "transpose(x) * 0.5 + w")
    return ["let x = w", *(f"let x = {links[i % 3]}" for i in range(n)), "print x"]


def functions(n: int) -> list[str]:
    definitions = [f"def f{i}(a: tensor[4x4]) = tanh(a * {i + 2})" for i in range(n)]
    return [*definitions, "let x = w", *(f"let x = f{i}(x) + f{i}(w)" for i in range(n)), "print x"]


def loops(n: int) -> list[str]:
    return ["let x = w", *(f"for i in 0..{i + 2} {{\n  let x = x * w + i\n}}" for i in range(n)), "print x"]


def gradient(n: int) -> list[str]:
    return ["let x = w", *("let x = tanh(x @ w)" for _ in range(n)), "print grad(sum(x), w)"]


# Each shape's n on tensors, and its smaller n for the passes that see a nest of loops for each op.
SHAPES: dict[str, tuple[Callable[[int], list[str]], int, int]] = {
    "chain": (chain, 1000, 50),
    "functions": (functions, 350, 25),
    "loops": (loops, 350, 30),
    "gradient": (gradient, 500, 12),
}


def front(lines: list[str]) -> Run:
    Path("shape.mg").write_text("\n".join(["let w = rand(1, 4, 4)", *lines, ""]))
    return run("front.mlir", "mgfront", "shape.mg")


def pass_times(name: str, source: str, output: str, flags: list[str]) -> Counter[str]:
    log = run(output, "mg-opt", source, *flags, "--verify-each=false", "--mlir-timing").log
    times: Counter[str] = Counter()
    for seconds, title in re.findall(r"^ *([\d.]+) \(.*%\)  (?!Total|Rest)(.+)$", log, re.MULTILINE):
        times[f"{name}: {title}"] += float(seconds)
    return times


def tensor_times(lines: list[str]) -> Counter[str]:
    times = Counter({"mgfront": front(lines).seconds})
    for level in ("-O2", "-O0"):
        times.update(pass_times(level, "front.mlir", os.devnull, [level]))
    return times


def loop_times(lines: list[str], lower: list[str]) -> Counter[str]:
    front(lines)
    times = pass_times("plain", "front.mlir", "plain.mlir", [*GENERAL, "--mg-autodiff", "--convert-mg-to-affine"])
    times.update(pass_times("loop", "plain.mlir", os.devnull, [*LOOPS, *GENERAL]))
    times.update(pass_times("stage 3", "plain.mlir", "lowered.mlir", lower))
    times["mg-translate"] = run(os.devnull, "mg-translate", "--mlir-to-llvmir", "lowered.mlir").seconds
    return times


def passes(shapes: list[str], scale: int) -> None:
    lower = lowering_flags()
    for shape in shapes:
        write, on_tensors, on_loops = SHAPES[shape]
        small, large = (
            {**tensor_times(write(on_tensors * size)), **loop_times(write(on_loops * size), lower)}
            for size in (scale, 10 * scale)
        )
        growth = {name: large[name] / max(small[name], 1e-4) for name in large if large[name] >= LEAST_SECONDS}
        print(f"{shape}, n and 10 n: {len(growth)} of {len(large)} steps reach {LEAST_SECONDS} s. The steepest:")
        for place, name in enumerate(sorted(growth, key=growth.__getitem__, reverse=True)):
            verdict = "  NOT LINEAR" if growth[name] > MOST_GROWTH else ""
            if verdict or place < 4:
                print(f"  {name:48} {small[name]:6.3f} s {large[name]:7.3f} s {growth[name]:6.1f}x{verdict}")


def main(words: list[str]) -> None:
    if set(words) - {"build", "text", "passes", "--larger", *SHAPES}:
        sys.exit(f"{__doc__}A SHAPE is one of {', '.join(SHAPES)}.")
    scale = 4 if "--larger" in words else 1
    words = [word for word in words if word != "--larger"]
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        if not words or "build" in words:
            build()
        if not words or "text" in words:
            text()
        passes([shape for shape in SHAPES if not words or "passes" in words or shape in words], scale)


if __name__ == "__main__":
    main(sys.argv[1:])
