#!/usr/bin/env python3
"""Prints a Markdown table, and draws a chart, from two runs of `compare.py --json`: on one thread and on all.

  python3 report.py one.json all.json --chart performance.svg
"""

from __future__ import annotations

import argparse
import json
import math
import sys
from html import escape
from pathlib import Path
from statistics import geometric_mean

from limits import describe

PEERS = {"numpy": "NumPy", "torch": "PyTorch", "jax": "JAX"}

# Middle tones on no background, so that one picture suits a light page and a dark one.
INK, COLOURS = "#7a828c", ("#3b82f6", "#e07a1f")
WIDTH, LEFT, RIGHT, TOP, ROW, BAR = 760, 215, 50, 64, 28, 10


def threads_of(run: dict) -> str:
    return "1 thread" if run["threads"] == 1 else f"{run['threads']} threads"


def milliseconds(seconds: float) -> str:
    """Three significant digits, with no exponent."""
    return f"{seconds * 1e3:.{max(0, 2 - math.floor(math.log10(seconds * 1e3)))}f}"


def cells_of(record: dict) -> list[str]:
    seconds, best = record["seconds"], record["best"]
    share = f"{record['share']:.0%} of {record['limit']['bound']}" if record["limit"] else ""
    return [f"{PEERS[best]} {milliseconds(seconds[best])}", milliseconds(seconds["mg"]), f"{record['ratio']:.2f}x", share]


def means_of(run: dict) -> str:
    ratios: dict[str, list[float]] = {}
    for record in run["workloads"]:
        ratios.setdefault(record["group"], []).append(record["ratio"])
    return ", ".join(f"`{group}` {geometric_mean(each):.2f}x" for group, each in ratios.items())


def table(runs: list[dict]) -> str:
    headings = [cell for run in runs for cell in (f"{threads_of(run)}: best peer, ms", "ours, ms", "ratio", "share")]
    rows = [["workload", *headings], ["---", *["---:"] * len(headings)]]
    for records in zip(*(run["workloads"] for run in runs)):
        rows.append([f"`{records[0]['name']}`", *(cell for record in records for cell in cells_of(record))])
    notes = [f"- On {threads_of(run)}: geometric means {means_of(run)}; {describe(run['machine'])}." for run in runs]
    return "\n".join([*(f"| {' | '.join(row)} |" for row in rows), "", *notes])


def text(x: float, y: float, words: str, anchor: str = "start", style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{style}>{escape(words)}</text>'


def bar(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{BAR}" fill="{colour}"/>'


def chart(runs: list[dict]) -> str:
    """Bars that start at 1x, on a scale of powers of two."""
    powers = [math.log2(record["ratio"]) for run in runs for record in run["workloads"]]
    low, high = min(-1, math.floor(min(powers))), max(1, math.ceil(max(powers)))

    def x_of(ratio: float) -> float:
        return LEFT + (math.log2(ratio) - low) / (high - low) * (WIDTH - LEFT - RIGHT)

    bold, title = ' font-weight="600"', "Times faster than the best of NumPy, PyTorch and JAX"
    marks, y, group = [text(8, 20, title, style=f'{bold} font-size="15"')], TOP - ROW / 2, None
    for i, (run, colour) in enumerate(zip(runs, COLOURS)):
        marks += [bar(8 + 110 * i, 33, 18, colour), text(32 + 110 * i, 42, threads_of(run))]
    for records in zip(*(run["workloads"] for run in runs)):
        if records[0]["group"] != group:
            y, group = y + ROW / 2, records[0]["group"]
            marks.append(text(8, y + 15, group, style=bold))
        marks.append(text(LEFT - 12, y + 15, records[0]["name"], "end"))
        for i, (record, colour) in enumerate(zip(records, COLOURS)):
            (start, end), top = sorted((x_of(1), x_of(record["ratio"]))), y + i * (BAR + 1)
            marks.append(bar(start, top, max(end - start, 1), colour))
            marks.append(text(end + 4, top + 9, f"{record['ratio']:.2f}", style=' font-size="10.5"'))
        y += ROW
    grid = []
    for ratio in (2.0**power for power in range(low, high + 1)):
        x, opacity = x_of(ratio), 1 if ratio == 1 else 0.25
        grid.append(f'<path d="M{x:.1f} {TOP - 8}V{y:.0f}" stroke="{INK}" opacity="{opacity}"/>')
        grid.append(text(x, y + 16, f"{ratio:g}x", "middle"))
    size = f'width="{WIDTH}" height="{y + 26:.0f}" viewBox="0 0 {WIDTH} {y + 26:.0f}"'
    font = f'font-family="system-ui, sans-serif" font-size="13" fill="{INK}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font} role="img">'
    return "\n".join([head, f"<title>{title}</title>", *grid, *marks, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runs", nargs=2, type=Path, metavar="JSON")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="write the chart here, as SVG")
    options = parser.parse_args()

    runs = [json.loads(path.read_text()) for path in options.runs]
    first, second = ([record["name"] for record in run["workloads"] if "ratio" in record] for run in runs)
    if not first or first != second:
        sys.exit("error: the two runs must have timed Mountain Goat on the same workloads")
    print(table(runs))
    if options.chart:
        options.chart.write_text(chart(runs))


if __name__ == "__main__":
    main()
