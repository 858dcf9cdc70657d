"""`lscg rewrite` on awkward documents, and on ten times as much of each."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks._common import print_table, run
from lscg.errors import LscgError

SMALL = 100_000
# Each has a file name, its flags, what repeats in it, and what stands before and after that.
DOCUMENTS = {
    "One line of words and commas": ("a.txt", [], "red,utilize,blue,", "", ""),
    "One paragraph of Markdown": ("a.md", [], "We *utilize* [maps](a.md) and `code`. ", "", ""),
    "HTML on one line": ("a.html", [], "<p>We <b>utilize</b> maps &amp; charts.</p>", "", ""),
    "reStructuredText": ("a.rst", [], "We utilize ``code`` on a map.\n\n", "", ""),
    "Minified JSON": ("a.json", [], '{"id":1,"text":"We utilize maps."},', "[", "{}]"),
    "CSV": ("a.csv", [], '1,"We utilize maps, too.",Ann\n', "id,text,owner\n", ""),
    "base64 after a match": ("a.txt", [], "iVBORw0KGgo+AAAA/NSUhEUg+AAB/9bFl", "Utilize:", ""),
    "`--diff` of repeated forms": ("a.txt", ["--diff"], "We utilize it.\n" + "Q\n" * 50, "", ""),
}


def measure(folder: Path, name: str, flags: list[str], text: str) -> tuple[float, float]:
    """Processor seconds and peak MB of the whole command."""
    (folder / name).write_text(text)
    command = [sys.executable, "-m", "lscg", "rewrite", "--words", "words.txt", *flags, name]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet) as own:
        _, status, usage = os.wait4(own.pid, 0)
    if status:
        raise LscgError(f"lscg rewrite did not repair {name}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as temporary:
        (Path(temporary) / "words.txt").write_text("utilize -> use\n")
        for title, (name, flags, unit, before, after) in DOCUMENTS.items():
            (start_s, start_mb), (small_s, small_mb), (large_s, large_mb) = (
                measure(Path(temporary), name, flags, before + unit * count + after)
                for count in (1, SMALL // len(unit), 10 * SMALL // len(unit))
            )
            figures = (
                small_s - start_s,
                large_s - start_s,
                small_mb - start_mb,
                large_mb - start_mb,
            )
            rows.append([title, *(f"{figure:.1f}" for figure in figures)])
    print_table(
        "Beyond what the smallest such document costs",
        ["Document", "100 kB, s", "1 MB, s", "100 kB, MB", "1 MB, MB"],
        rows,
    )


if __name__ == "__main__":
    run(main)
