"""Seeded random clicks, drags and keys in the real window. It fails on a panic, an exit or a hang.

It needs xdotool and an X display of its own, and keeps all files in a scratch folder:

    xvfb-run -s '-screen 0 1440x900x24' python tools/monkey.py target/release/whither --minutes 10
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WIDTH, HEIGHT = 1440, 900
SAMPLES = {"sample:city": "La Serena", "sample:harbour": "New York"}
"""With the start of the window's title."""
KEYS = [
    *["Tab", "shift+Tab", "Return", "space", "Escape", "Escape", "Left", "Right", "Up", "Down"] * 3,
    *["F1", "shift+F10", "plus", "minus", "BackSpace", "0", "1", "5", "9", "period", "e"],
    *[f"ctrl+{key}" for key in [*"123456123456zzbeikrs", "shift+z", "period", "slash"]],
]
ROUND_S = 60


def xdotool(*words: object) -> None:
    subprocess.run(["xdotool", *map(str, words)], check=True)


def point(dice: random.Random) -> tuple[int, int]:
    """Often in the panel of settings, and never on the File menu, which has Quit."""
    x, y = dice.randrange(dice.choice([290, 290, WIDTH])), dice.randrange(HEIGHT)
    return point(dice) if x < 125 and y < 42 else (x, y)


def act(dice: random.Random) -> None:
    (x, y), kind = point(dice), dice.random()
    if kind < 0.3:
        xdotool("key", dice.choice(KEYS))
        return
    xdotool("mousemove", x, y, "sleep", 0.08)
    if kind < 0.75:
        xdotool("click", "--repeat", dice.choice([1, 1, 1, 2]), "--delay", 40, dice.choice([1] * 9 + [3]))
    elif kind < 0.82:
        xdotool("click", "--repeat", dice.randint(1, 8), "--delay", 15, dice.choice([4, 5]))
    else:
        xdotool("mousedown", 1, "sleep", 0.06)
        for _ in range(dice.randint(1, 5)):
            xdotool("sleep", 0.04, "mousemove", *point(dice))
        xdotool("mouseup", 1)


def answers(preferences: Path) -> bool:
    """Whether the window still acts on a key."""

    def saved() -> str:
        return preferences.read_text() if preferences.exists() else ""

    before, deadline = saved(), time.monotonic() + 10
    xdotool("key", "--delay", 150, "Escape", "Escape", "ctrl+t")
    while saved() == before and time.monotonic() < deadline:
        time.sleep(0.1)
    return saved() != before


def reopen(sample: str) -> None:
    """Frees all results, whose cache would hide a leak. Unsaved changes are dropped."""
    for key in ["Escape", "Escape", "ctrl+period", "ctrl+1", "ctrl+l", "ctrl+a"]:
        xdotool("key", key, "sleep", 0.6)
    xdotool("type", sample)
    xdotool("key", "Return")
    xdotool("sleep", 2, "key", "Tab", "sleep", 0.6, "key", "Tab", "sleep", 0.6, "key", "Return", "sleep", 3)
    xdotool("key", "Escape")
    title = subprocess.check_output(["xdotool", "getwindowfocus", "getwindowname"], text=True)
    if not title.startswith(SAMPLES[sample]):
        sys.exit(f"{sample} did not open: the title is {title}")


def megabytes(process: int) -> int:
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") // 10**6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--minutes", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    asked = parser.parse_args()
    dice = random.Random(asked.seed)
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("w+") as log:
        homes = {f"XDG_{kind}_HOME": scratch for kind in ["CACHE", "CONFIG", "DATA"]}
        environment = os.environ | homes | {"WHITHER_OFFLINE": "1"}
        window = subprocess.Popen(
            [asked.program.resolve(), "sample:city"], cwd=scratch, env=environment, stderr=log
        )
        try:
            xdotool("search", "--sync", "--name", "whither", "sleep", 2, "windowfocus")
            for minute in range(1, asked.minutes + 1):
                end, actions = time.monotonic() + ROUND_S, 0
                while time.monotonic() < end and window.poll() is None:
                    act(dice)
                    time.sleep(0.04)
                    actions += 1
                log.seek(0)
                if "panicked" in (printed := log.read()) or window.poll() is not None:
                    sys.exit(f"It panicked or ended in minute {minute}:\n{printed}")
                if not answers(Path(scratch, "whither", "preferences.json")):
                    sys.exit(f"It hangs in minute {minute}.")
                busy = megabytes(window.pid)
                reopen(list(SAMPLES)[minute % 2])
                print(
                    f"{minute}: {actions} actions, {busy} MB, {megabytes(window.pid)} MB once reopened",
                    flush=True,
                )
        finally:
            window.kill()


if __name__ == "__main__":
    main()
