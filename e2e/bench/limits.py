"""What this machine can do, as probe.c measures it, and so the least time that a workload could take on it."""

from __future__ import annotations

import os
import platform
import shlex
import subprocess
import tempfile
from pathlib import Path

BEYOND_CACHES = 1 << 30  # bytes


class Machine:
    def __init__(self, threads: int) -> None:
        self.threads = threads
        self.folder = tempfile.TemporaryDirectory()
        self.program = Path(self.folder.name, "probe")
        native = "-march=native" if platform.machine() == "x86_64" else "-mcpu=native"
        flags = ["-O2", native, "-ffp-contract=fast", "-pthread", "-lm"]
        clang = shlex.split(os.environ.get("MGC_CLANG", "clang-18"))
        subprocess.run([*clang, Path(__file__).with_name("probe.c"), *flags, "-o", self.program], check=True)
        self.peaks = {kind: self.probe(kind) for kind in ("fma", "fma256")}
        self.peaks |= {kind: self.probe(kind, BEYOND_CACHES) for kind in ("read", "copy")}

    def __str__(self) -> str:
        return describe(self.peaks)

    def probe(self, kind: str, size: int = 0) -> float:
        """Flops or bytes per second."""
        return float(subprocess.check_output([self.program, str(self.threads), kind, str(size)]))

    def limit(self, workload, result_bytes: int) -> dict | None:
        """The longer of two times: its flops at the FMA peak, and its least bytes at the bandwidth for its size."""
        import numpy as np  # not before compare.py has set its number of threads

        if workload.flops is None:
            return None
        size = result_bytes + sum(a.nbytes for a in workload.inputs(np.random.default_rng(0)))
        bandwidth = max(self.probe("read", size), self.probe("copy", size))
        least_bytes = size * workload.passes
        for kind in ("fma", "fma256"):  # again, since a slow spell of the machine can outlast one probe
            self.peaks[kind] = max(self.peaks[kind], self.probe(kind))
        peak = max(self.peaks["fma"], self.peaks["fma256"])
        times = {"FMA peak": workload.flops / peak, "bandwidth": least_bytes / bandwidth}
        bound = max(times, key=times.get)
        work = {"flops": workload.flops, "bytes": least_bytes, "bandwidth": bandwidth}
        return {**work, "bound": bound, "seconds": times[bound]}


def describe(peaks: dict[str, float]) -> str:
    fma, fma256, read, copy = (peaks[kind] / 1e9 for kind in ("fma", "fma256", "read", "copy"))
    return f"FMA peak {fma:.1f} GFLOP/s ({fma256:.1f} at 256 bits); memory reads {read:.1f} GB/s and copies {copy:.1f} GB/s"
