import os
import resource
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from unittest import TestCase

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import model
import other

raises = TestCase().assertRaisesRegex
a = np.arange(24.0).reshape(4, 6)
unaligned = np.frombuffer(b"\0" + a.tobytes(), offset=1).reshape(4, 6)
for view in [a, a.T, a[::-1, ::-2], np.broadcast_to(a[0], (3, 6)), a[:0], a.astype(">f8"), unaligned, [[1, 2]]]:
    assert_array_equal(model.twice(view), 2 * np.asarray(view))
cube = a.reshape(2, 3, 4).transpose(2, 0, 1)
assert_array_equal(model.same(cube), cube)
assert_array_equal(other.free(a), a.sum(1, keepdims=True))
total, scaled, copy = model.scaled(v=a[0], k=2)
assert (total, list(scaled), model.answer()) == (30, list(2 * a[0]), 42) and not np.shares_memory(copy, a)

raises(TypeError, "'a' of 'twice' must hold float64, but holds float32", model.twice, a.astype("f4"))
raises(TypeError, "complex128", model.twice, [[1j]])
raises(TypeError, "'k' of 'scaled'", model.scaled, None, a[0])
raises(ValueError, r"must have rank 2, but has shape \(6,\)", model.twice, a[0])
raises(ValueError, "model.mg:3:", model.product, a, a)
raises(RuntimeError, "must be positive", model.positive, a)
raises(MemoryError, "out of memory", model.huge, a, 1e15)

big = np.random.default_rng(0).random((200, 200))
with ThreadPoolExecutor(4) as pool:
    for k, result in enumerate(pool.map(lambda k: model.product(big + k, big), range(8))):
        assert_allclose(result, (big + k) @ big)

# A view keeps its result alive, and then lets it go: these would add up to 640 MB.
row = model.twice(big)[1]
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
for _ in range(2000):
    model.twice(big.T)
assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 50_000
assert_array_equal(row, 2 * big[1])

tracemalloc.start()
model.twice(big)
assert tracemalloc.get_traced_memory()[1] < big.nbytes / 4, "NumPy made a copy"

if (child := os.fork()) == 0:
    os._exit(int(model.product(big, np.eye(200))[3, 4] != big[3, 4]))
assert os.waitpid(child, 0)[1] == 0
print("done")
