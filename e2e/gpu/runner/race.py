"""Checks each workload's result against NumPy's, and prints its time beside the peers' and against its targets."""

from __future__ import annotations

import multiprocessing
import re
import signal
from concurrent.futures import ProcessPoolExecutor

import contestants
from peers import Library
from targets import targets
from workloads import WORKLOADS

PATIENCE_SECONDS = 600
COLUMNS = ("mg", "torch", "jax")
METHOD = """Times are medians of single calls, with inputs and result on the device, until the device is idle.
Ours start at the first launch and end before the result is copied out; the peers' include Python's dispatch.
A product is compared with PyTorch's (cuBLAS) on its shapes, and a fused workload with a copy of as many bytes."""


class Failure(Exception):
    pass


def patiently(function, *arguments):
    signal.alarm(PATIENCE_SECONDS)  # ends a process whose kernel never does
    try:
        return function(*arguments)
    except Exception as error:
        raise Failure(f"{type(error).__name__}: {error}") from None  # a peer's own class may not survive the pipe
    finally:
        signal.alarm(0)


class Process:
    """A contestant's own, so that its crash or its kernel's fault touches no other."""

    def __init__(self, name: str, on_gpu: bool) -> None:
        self.pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        self.description = self.ask(contestants.enter, name, on_gpu)

    def ask(self, function, *arguments):
        try:
            return self.pool.submit(patiently, function, *arguments).result()
        except RuntimeError:
            raise Failure("its process crashed or hung") from None


class Race:
    def __init__(self, on_gpu: bool, small: bool) -> None:
        self.on_gpu, self.small = on_gpu, small
        self.peers: dict[str, Process] = {}
        self.product_rate: float | None = None
        for name in COLUMNS[1:]:
            try:
                self.peers[name] = Process(name, on_gpu)
                print(f"{name}: {self.peers[name].description}")
            except Failure as failure:
                print(f"{name}: left out: {failure}")

    def shown(self, figures: str) -> str:
        """What did not come from a GPU is not shown, so that nobody can quote it."""
        return figures if self.on_gpu else re.sub(r"\d+\.\d+(?!\d*x:)", lambda n: "-".rjust(len(n[0])), figures)

    def probe(self, function, size: int) -> float | None:
        try:
            return self.peers["torch"].ask(function, size) if "torch" in self.peers else None
        except Failure as failure:
            print(f"torch: {function.__name__}: {failure}")
            return None

    def measure_device(self) -> None:
        is_real = self.on_gpu and not self.small
        copy_rate = self.probe(contestants.copy_rate, 1 << 31 if is_real else 1 << 20)
        self.product_rate = self.probe(contestants.product_rate, 4096 if is_real else 128)
        rates = [("copy bandwidth", copy_rate, "GB/s"), ("cuBLAS in f64", self.product_rate, "GFLOP/s")]
        for name, rate, unit in rates:
            print(f"{name}: {self.shown(f'{rate / 1e9:.1f} {unit}') if rate else 'not measured without PyTorch'}")

    def run_workload(self, index: int) -> bool:
        workload = WORKLOADS[index]
        inputs = contestants.inputs_of(workload, self.small)
        _, expected = Library().prepare(workload, inputs)
        seconds, failures, ours = {}, [], Process("mg", self.on_gpu)
        for name, process in {"mg": ours, **self.peers}.items():
            try:
                time, result = process.ask(contestants.measure, index, self.small)
                if result.shape != expected.shape or not abs(result - expected).max() <= 1e-9 * abs(expected).max():
                    raise Failure("its result differs from NumPy's")
                seconds[name] = time
            except Failure as failure:
                failures.append(f"  {name} FAILED: {failure}")
        ours.pool.shutdown()

        row = "".join(f"{seconds[name] * 1e3:10.3f}" if name in seconds else f"{'none':>10}" for name in COLUMNS)
        if "mg" in seconds:
            size = expected.nbytes + sum(a.nbytes for a in inputs)
            if workload.group == "fused" and (rate := self.probe(contestants.copy_rate, size)):
                seconds["copy"] = size / rate
            if self.product_rate and not self.small:
                seconds["flops"] = workload.flops / self.product_rate
            standings = [each.describe(self.on_gpu and not self.small) for each in targets(workload.group, seconds)]
            row += "  " + "; ".join(["right", *standings])
        print(f"{workload.name:20}{self.shown(row)}", *failures, sep="\n")
        return "mg" in seconds

    def run(self, names: list[str]) -> int:
        """How many of our results were right."""
        self.measure_device()
        print(METHOD)
        print(f"{'ms, shrunk' if self.small else 'ms':20}" + "".join(f"{name:>10}" for name in COLUMNS))
        return sum(self.run_workload(index) for index, workload in enumerate(WORKLOADS) if workload.name in names)
