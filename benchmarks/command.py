"""`lscg check` as a whole process: its start-up, and its memory on a large file."""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import openpyxl

from benchmarks._common import print_table, run
from benchmarks.scanning import SEED, commongen, made_up_entries
from lscg.errors import LscgError

# A child's peak memory counts its parent's at the fork, so a small parent launches it.
_LAUNCHER = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(status, peak * (1 if sys.platform == "darwin" else 1024))
"""
_PEER = """
import sys, flashtext
peer = flashtext.KeywordProcessor()
peer.add_keyword_from_file(sys.argv[1])
for line in open(sys.argv[2], encoding="utf-8"):
    for match in peer.extract_keywords(line, span_info=True):
        print(match)
"""


def measure(*arguments: str | Path) -> tuple[float, float]:
    """The seconds and peak megabytes of a Python process."""
    started = time.perf_counter()
    command = [sys.executable, "-c", _LAUNCHER, sys.executable, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    status, peak = map(int, done.stdout.split())
    if status > 1 or "Traceback" in done.stderr:
        raise LscgError(done.stderr)
    return time.perf_counter() - started, peak / 1e6


def main() -> None:
    corpus, text = commongen()
    real = random.Random(SEED).sample(list(corpus.vocabulary), 100)
    entries = [*real, *made_up_entries(4_900)]
    with tempfile.TemporaryDirectory() as scratch:
        listed, sheet, target = (Path(scratch, name) for name in ("a.txt", "a.xlsx", "text.txt"))
        listed.write_text("\n".join(entries), encoding="utf-8")
        book = openpyxl.Workbook()
        for entry in ("word", *entries):
            book.worksheets[0].append([entry])
        book.save(sheet)

        target.write_text(text[:10_000], encoding="utf-8")
        commands: dict[str, tuple[str | Path, ...]] = {
            "flashtext in a script": ("-c", _PEER, listed, target),
            "`lscg check`, text list": ("-m", "lscg", "check", "--words", listed, target),
            "`lscg check`, xlsx list": ("-m", "lscg", "check", "--words", sheet, target),
        }
        best = {name: min(measure(*c)[0] for _ in range(5)) for name, c in commands.items()}
        peer = best["flashtext in a script"]
        print_table(
            "5,000 entries and a 10 kB file, start to finish",
            ["Command", "Seconds", "Against flashtext"],
            [[name, f"{seconds:.2f}", f"{seconds / peer:.1f}"] for name, seconds in best.items()],
        )

        rows = []
        for megabytes in (10, 100, 1000):
            with target.open("w", encoding="utf-8") as file:
                for _ in range(megabytes):
                    file.write(text[:1_000_000])
            seconds, peak = measure(*commands["`lscg check`, text list"])
            rows.append([f"{megabytes:,}", f"{seconds:.1f}", f"{peak:.0f}"])
        print_table("The same list on large files", ["File, MB", "Seconds", "Peak MB"], rows)


if __name__ == "__main__":
    run(main)
