"""More shapes and programs of the benchmark's kinds, to keep tuning general: `npm run bench -- --suite kinds`."""

from __future__ import annotations

import numpy as np
from workloads import Workload, normal, product


def workload(name: str, group: str, shapes: dict[str, tuple[int, int]], body: str, peer, scale=1.0) -> Workload:
    parameters = ", ".join(f"{key}: tensor[{rows}x{columns}]" for key, (rows, columns) in shapes.items())
    return Workload(name, group, f"def run({parameters}) {body}", normal(*shapes.values(), scale=scale), peer)


def dynamic(name: str, m: int, k: int, n: int) -> Workload:
    source = "def run(a: tensor[?x?], b: tensor[?x?]) = a @ b"
    return Workload(name, "product", source, normal((m, k), (k, n)), lambda _, a, b: a @ b)


def erf(p, a):
    if hasattr(p, "jax"):
        return p.jax.scipy.special.erf(a)
    if p.xp is not np:
        return a.erf()
    import torch  # NumPy has none

    return torch.from_numpy(a).erf().numpy()


def standardize(p, a):
    d = a - a.mean(0)
    return d / p.xp.sqrt((d * d).mean(0))


def logistic(p, x, y, w):
    return p.loop(30, lambda w: (w - 1e-4 * (x.T @ (1 / (1 + p.xp.exp(-(x @ w))) - y)),), w)[0]


def power(p, a, v):
    def step(v):
        u = a @ v
        return (u / p.xp.sqrt((u * u).sum()),)

    return p.loop(100, step, v)[0]


def pendulums(p, angle, speed):
    def step(angle, speed):
        speed = speed - 0.01 * p.xp.sin(angle)
        return angle + 0.01 * speed, speed

    return p.loop(200, step, angle, speed)[0]


def n_body(p, x):
    def step(x):
        d = x[:, None, :] - x[None, :, :]
        r = (d * d).sum(-1)[:, :, None] + 0.1
        return (x - 1e-3 * (d / (r * p.xp.sqrt(r))).sum(1),)

    return p.loop(5, step, x)[0]


def recurrent(p, h, w, x):
    return p.loop(2000, lambda h: (p.xp.tanh(h @ w + x),), h)[0]


def heads(p, q, k, v):
    q, k, v = (a.reshape(256, 8, 32).swapaxes(0, 1) for a in (q, k, v))
    return (p.softmax(q @ k.swapaxes(1, 2) / 6) @ v).swapaxes(0, 1).reshape(256, 256)


def distances(p, a, b):
    d = a[:, None, :] - b[None, :, :]
    return p.xp.sqrt((d * d).sum(-1))


BIG, TALL = (2048, 2048), (400_000, 10)

WORKLOADS = [
    product("short", 4, 2048, 2048),
    product("short_16", 16, 1024, 4096),
    product("thin", 4096, 1024, 3),
    product("thin_10", 8192, 784, 10),
    product("shallow", 2048, 8, 2048),
    product("deep", 32, 50_000, 32),
    product("vecmat", 1, 2048, 2048),
    product("small_odd", 127, 129, 131),
    product("matmul_512", 512, 512, 512),
    dynamic("dynamic_256", 256, 256, 256),
    dynamic("dynamic_512", 512, 512, 512),
    dynamic("dynamic_matvec", 2048, 2048, 1),
    dynamic("dynamic_vecmat", 1, 2048, 2048),
    dynamic("dynamic_thin", 8192, 784, 10),
    workload("gram", "product", {"a": (20_000, 200)}, "= transpose(a) @ a", lambda _, a: a.T @ a),
    workload("by_transpose", "product", {"a": (700, 900), "b": (800, 900)}, "= a @ transpose(b)", lambda _, a, b: a @ b.T),
    workload("column_sums", "fused", {"a": BIG}, "= col_sum(a * a)", lambda _, a: (a * a).sum(0)[None]),
    workload("standardize", "fused", {"a": (20_000, 200)}, "= (a - col_mean(a)) / col_std(a)", standardize),
    workload("standardize_thin", "fused", {"a": (1_000_000, 3)}, "= (a - col_mean(a)) / col_std(a)", standardize),
    workload("column_softmax", "fused", {"a": BIG}, "= transpose(softmax(transpose(a)))", lambda p, a: p.softmax(a.T).T),
    workload("short_softmax", "fused", {"a": TALL}, "= softmax(a)", lambda p, a: p.softmax(a)),
    workload("gelu", "fused", {"a": (1024, 1024)}, "= gelu(a)", lambda p, a: 0.5 * a * (1 + erf(p, a * 0.5**0.5))),
    workload("waves", "fused", {"a": (1024, 1024)}, "= sin(a) * cos(2 * a)", lambda p, a: p.xp.sin(a) * p.xp.cos(2 * a)),
    workload("powers", "fused", {"a": (1024, 1024)}, "= a ** 3 + abs(a) ** 1.5", lambda _, a: a**3 + abs(a) ** 1.5),
    workload("scale_total", "fused", {"a": BIG}, "= a / sum(a * a)", lambda _, a: a / (a * a).sum()),
    workload("cumsum", "fused", {"a": BIG}, "= cumsum(a, 0) + cumsum(a, 1)", lambda _, a: a.cumsum(0) + a.cumsum(1)),
    workload(
        "distances",
        "fused",
        {"a": (1000, 3), "b": (1000, 3)},
        "= sqrt(sum((reshape(a, 1000, 1, 3) - reshape(b, 1, 1000, 3)) ** 2, -1))",
        distances,
    ),
    workload(
        "layers",
        "fused",
        {"x": (2048, 256), "a": (256, 512), "b": (512, 512), "c": (512, 10)},
        "= softmax(tanh(relu(x @ a) @ b) @ c)",
        lambda p, x, a, b, c: p.softmax(p.xp.tanh(p.relu(x @ a) @ b) @ c),
        0.1,
    ),
    workload(
        "heads",
        "fused",
        {"q": (256, 256), "k": (256, 256), "v": (256, 256)},
        """{
  let q, k, v = permute(reshape(q, 256, 8, 32), 1, 0, 2), permute(reshape(k, 256, 8, 32), 1, 0, 2), permute(reshape(v, 256, 8, 32), 1, 0, 2)
  return reshape(permute(softmax(q @ transpose(k) / 6) @ v, 1, 0, 2), 256, 256)
}""",
        heads,
    ),
    workload(
        "logistic",
        "program",
        {"x": (20_000, 100), "y": (20_000, 1), "w": (100, 1)},
        """{
  for step in 0..30 {
    let z = x @ w
    let w = w - 1e-4 * grad(sum(log(1 + exp(z)) - y * z), w)
  }
  return w
}""",
        logistic,
        0.3,
    ),
    workload(
        "power_iteration",
        "program",
        {"a": (500, 500), "v": (500, 1)},
        "{\n  for step in 0..100 {\n    let u = a @ v\n    let v = u / norm(u)\n  }\n  return v\n}",
        power,
    ),
    workload(
        "pendulums",
        "program",
        {"angle": (1, 4096), "speed": (1, 4096)},
        """{
  for step in 0..200 {
    let speed = speed - 0.01 * sin(angle)
    let angle = angle + 0.01 * speed
  }
  return angle
}""",
        pendulums,
    ),
    workload(
        "n_body",
        "program",
        {"x": (512, 3)},
        """{
  for step in 0..5 {
    let d = reshape(x, 512, 1, 3) - reshape(x, 1, 512, 3)
    let r = row_sum(d * d) + 0.1
    let x = x - 1e-3 * sum(d / (r * sqrt(r)), 1)
  }
  return x
}""",
        n_body,
    ),
    workload(
        "recurrent",
        "program",
        {"h": (1, 64), "w": (64, 64), "x": (1, 64)},
        "{\n  for step in 0..2000 {\n    let h = tanh(h @ w + x)\n  }\n  return h\n}",
        recurrent,
        0.1,
    ),
]
