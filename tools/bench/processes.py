"""Running whither, its window and the peers, each in a process whose time and memory are measured."""

import functools
import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]
FIRST_RELEASE = "3860615"

Word = str | Path | int


@dataclass
class Run:
    result: dict[str, Any]
    wall_s: float
    peak_gb: float

    def stage_s(self, *stages: str) -> float:
        return float(sum(self.result["seconds"][stage] for stage in stages))


def once(words: tuple[Word, ...]) -> Run:
    command = [str(word) for word in words]
    print(" ".join(command), file=sys.stderr)
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    wall_s = time.perf_counter() - start
    if status:
        sys.exit(f"It failed with status {status}.")
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return Run(json.loads(printed), wall_s, usage.ru_maxrss * bytes_per_unit / 1e9)


def fastest(*words: Word, runs: int) -> Run:
    """With each stage at its own fastest, and the highest peak."""
    tries = [once(words) for _ in range(runs)]
    best = min(tries, key=lambda run: run.wall_s)
    best.result["seconds"] = {
        stage: min(run.stage_s(stage) for run in tries) for stage in best.result["seconds"]
    }
    return Run(best.result, best.wall_s, max(run.peak_gb for run in tries))


@functools.cache
def programs() -> dict[str, str]:
    """The release builds, by name."""
    build = [
        "cargo",
        "build",
        "--release",
        "--bins",
        "--bench",
        "window",
        "--message-format",
        "json-render-diagnostics",
    ]
    lines = subprocess.run(build, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    return {
        made["target"]["name"]: made["executable"]
        for made in map(json.loads, lines)
        if made.get("executable")
    }


def whither(*words: Word, runs: int = 1) -> Run:
    return fastest(programs()["whither"], *words, "--json", runs=runs)


@functools.cache
def first_program() -> Path:
    """Built from this repository's history, without the window."""
    folder = ROOT / "target" / "first-release"
    program = folder / "target" / "release" / "whither"
    if not program.exists():
        folder.mkdir(parents=True, exist_ok=True)
        files = subprocess.run(
            ["git", "archive", FIRST_RELEASE], cwd=ROOT, check=True, stdout=subprocess.PIPE
        )
        subprocess.run(["tar", "-x"], cwd=folder, check=True, input=files.stdout)
        build = ["cargo", "build", "--release", "--no-default-features", "--target-dir", "target"]
        subprocess.run(build, cwd=folder, check=True)
    return program


def first_release(*words: Word) -> Run:
    return once((first_program(), *words, "--json"))


def window(*words: Word) -> Run:
    return once((programs()["window"], *words))


def peer(*words: Word, runs: int = 1) -> Run:
    return fastest(sys.executable, "-m", "bench.peers", *words, runs=runs)
