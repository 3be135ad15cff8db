"""Times one contestant on the device. Each has a process of its own, in which it calls `enter` and then the rest."""

from __future__ import annotations

import ctypes
import os
import runpy
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np
from peers import Jax, Torch
from sizes import small_array
from workloads import WORKLOADS, Workload

LIBRARIES = Path(__file__).with_name("benchmark")
TURN_SECONDS = 1.0

Timed = Callable[[], float]  # makes one call, and gives its seconds


def by_the_clock(call: Callable[[], object]) -> Timed:
    def timed() -> float:
        start = time.perf_counter()
        call()
        return time.perf_counter() - start

    return timed


class Ours:
    def __init__(self, _on_gpu: bool) -> None:
        self.description = "Mountain Goat"

    def timed(self, workload: Workload, inputs: list[np.ndarray]) -> tuple[Timed, np.ndarray]:
        run = runpy.run_path(str(LIBRARIES / f"{workload.name}.py"))["run"]
        read = ctypes.CDLL(str(LIBRARIES / f"lib{workload.name}.so")).stopwatch_read
        read.restype = ctypes.c_double

        def timed() -> float:
            run(*inputs)
            return read()

        result = run(*inputs)
        if not read() > 0:
            raise RuntimeError("it did nothing on the device")
        return timed, result


class DeviceTorch(Torch):
    def __init__(self, on_gpu: bool) -> None:
        super().__init__()
        if on_gpu and not self.xp.cuda.is_available():
            raise RuntimeError(f"PyTorch {self.xp.__version__} sees no GPU")
        self.device = "cuda" if on_gpu else "cpu"
        self.description = f"PyTorch {self.xp.__version__} on {self.device}"
        self.synchronize = getattr(self.xp, self.device).synchronize

    def one_hot(self, indices, n):
        return self.xp.eye(n, dtype=self.xp.float64, device=self.device)[indices]

    def until_done(self, call: Callable[[], object]) -> Timed:
        return by_the_clock(lambda: (call(), self.synchronize()))

    def timed(self, workload: Workload, inputs: list[np.ndarray]) -> tuple[Timed, np.ndarray]:
        arrays = [self.xp.as_tensor(a, device=self.device) for a in inputs]
        return self.until_done(lambda: workload.peer(self, *arrays)), workload.peer(self, *arrays).cpu().numpy()

    def random(self, *shape: int):
        return self.xp.randn(shape, dtype=self.xp.float64, device=self.device)


class DeviceJax(Jax):
    def __init__(self, on_gpu: bool) -> None:
        os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # or it takes most of the device's memory
        if not on_gpu:
            os.environ["JAX_PLATFORMS"] = "cpu"
        super().__init__()
        if on_gpu and self.jax.default_backend() != "gpu":
            raise RuntimeError(f"JAX {self.jax.__version__} sees no GPU")
        self.description = f"JAX {self.jax.__version__} on {self.jax.default_backend()}"

    def timed(self, workload: Workload, inputs: list[np.ndarray]) -> tuple[Timed, np.ndarray]:
        call, result = self.prepare(workload, inputs)
        return by_the_clock(call), result


CONTESTANTS = {"mg": Ours, "torch": DeviceTorch, "jax": DeviceJax}


def enter(name: str, on_gpu: bool) -> str:
    global contestant, turn_seconds
    contestant, turn_seconds = CONTESTANTS[name](on_gpu), TURN_SECONDS if on_gpu else 0
    return contestant.description


def typical(timed: Timed) -> float:
    """The median over a turn, less its first half, in which the device's clock speeds up."""
    end, samples = time.perf_counter() + turn_seconds, [timed()]
    while time.perf_counter() < end or (turn_seconds and len(samples) < 6):
        samples.append(timed())
    return median(samples[len(samples) // 2 :])


def inputs_of(workload: Workload, small: bool) -> list[np.ndarray]:
    inputs = workload.inputs(np.random.default_rng(0))
    return [small_array(a) for a in inputs] if small else inputs


def measure(index: int, small: bool) -> tuple[float, np.ndarray]:
    timed, result = contestant.timed(WORKLOADS[index], inputs_of(WORKLOADS[index], small))
    return typical(timed), result


def copy_rate(size: int) -> float:
    """Bytes per second, read and written, of PyTorch's copy that moves `size` bytes in all."""
    source, target = contestant.random(size // 16), contestant.random(size // 16)
    return size / typical(contestant.until_done(lambda: target.copy_(source)))


def product_rate(size: int) -> float:
    """Flops per second of PyTorch's product of square matrices, which on a GPU is cuBLAS's."""
    a, b = contestant.random(size, size), contestant.random(size, size)
    return 2 * size**3 / typical(contestant.until_done(lambda: a @ b))
