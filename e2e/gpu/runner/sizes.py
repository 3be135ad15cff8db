"""Shrinks a workload until a CPU can play the GPU. Equal sizes stay equal, and loops keep their trips."""

import re

KEPT = 64  # the workloads rely on some sizes up to this one, such as a number of classes


def small_size(size: int) -> int:
    return min(size, KEPT + size // KEPT)


def small_source(source: str) -> str:
    def shrink(type: re.Match) -> str:
        return re.sub(r"\d+", lambda size: str(small_size(int(size[0]))), type[0])

    return re.sub(r"tensor\[.*?\]", shrink, source)


def small_array(array):
    return array[tuple(slice(small_size(size)) for size in array.shape)].copy()
