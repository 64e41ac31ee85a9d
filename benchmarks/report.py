import os
import platform
import sys
import time
from pathlib import Path


def hardware():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    name = next((line.split(": ")[1] for line in lines if line.startswith("model name")), None)
    vnni = " with VNNI" if any("vnni" in line for line in lines) else ""
    return f"{name or platform.processor()}{vnni}, {os.cpu_count()} processors, {platform.system()}"


def progress(step):
    print(f"{time.strftime('%X')} {step}", file=sys.stderr, flush=True)


def table(headings, rows):
    print()
    for row in (headings, ["---"] * len(headings), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def _figure(value, unit):
    return f"{value:,.0f}{unit}" if value >= 100 else f"{value:.3g}{unit}"


class Targets:
    """Collects measured values beside their targets."""

    def __init__(self):
        self.rows = []

    def at_most(self, measure, value, limit, unit=""):
        self._add(measure, _figure(value, unit), f"≤ {_figure(limit, unit)}", value <= limit)

    def at_least(self, measure, value, limit, unit=""):
        self._add(measure, _figure(value, unit), f"≥ {_figure(limit, unit)}", value >= limit)

    def equals(self, measure, value, wanted):
        self._add(measure, value, wanted, value == wanted)

    def print(self):
        table(("Measure", "Measured", "Target", "Met"), self.rows)

    def _add(self, measure, value, target, met):
        self.rows.append((measure, value, target, "yes" if met else "NO"))
