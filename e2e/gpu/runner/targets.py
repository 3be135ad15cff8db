"""The speeds that the GPU path aims for, and how a workload's times stand against them."""

from __future__ import annotations

from typing import NamedTuple

OF_COPY, OF_CUBLAS, OF_JAX = 0.8, 0.5, 1.0


class Target(NamedTuple):
    rival: str
    share: float | None  # of the rival's speed; None if the rival was not measured
    least: float

    def describe(self, judged: bool) -> str:
        if self.share is None:
            return f"{self.rival}: not measured"
        verdict = "not judged" if not judged else "met" if self.share >= self.least else "MISSED"
        return f"{self.share:.2f}x {self.rival} (target {self.least}x: {verdict})"


def targets(group: str, seconds: dict[str, float]) -> list[Target]:
    """`seconds` has the contestants, a `copy` of the workload's bytes, and its `flops` at cuBLAS's best rate."""

    def against(rival: str, key: str, least: float) -> Target:
        return Target(rival, seconds[key] / seconds["mg"] if key in seconds else None, least)

    if group == "product":
        return [against("cuBLAS", "torch", OF_CUBLAS)]
    if group != "fused":
        return []
    jax = against("jax.jit", "jax", OF_JAX)
    if seconds.get("flops", 0) > seconds.get("copy", 0):
        return [against("cuBLAS's best rate", "flops", OF_CUBLAS), jax]
    return [against("a copy", "copy", OF_COPY), jax]
