"""Awkward documents and rule files, and ten times as much of each."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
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
REWRITE = ["-m", "lscg", "rewrite", "--words", "words.txt"]
READ_RULES = ["-c", "import sys; from lscg import RulePool; RulePool.from_file(sys.argv[1])"]
# Each is a file name, and its text with this many rules. Their headings grow with them.
RULE_FILES: dict[str, tuple[str, Callable[[int], str]]] = {
    "Rules under one long rule": ("a.md", lambda n: f"- {'Be kind. ' * n}\n" + "  - Sit.\n" * n),
    "Rules in sections under a long heading": (
        "a.md",
        lambda n: f"# {'Parks ' * n}\n" + "## Gate\n- Sit.\n## Pond\n- Sit.\n" * (n // 3),
    ),
    "JSON rules, 40 levels deep": (
        "a.json",
        lambda n: f'{{"{"Parks " * (n // 40)}": ' * 40 + json.dumps(["Sit down."] * n) + "}" * 40,
    ),
}
BYTES_PER_RULE = 18


def measure(folder: Path, arguments: list[str], name: str, text: str) -> tuple[float, float]:
    """Processor seconds and peak MB of the whole command."""
    (folder / name).write_text(text)
    command = [sys.executable, *arguments, name]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet) as own:
        _, status, usage = os.wait4(own.pid, 0)
    if status:
        raise LscgError(f"{' '.join(command)} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def growth(folder: Path, arguments: list[str], name: str, texts: list[str]) -> list[str]:
    """What the second and third text cost beyond the first."""
    (start_s, start_mb), *larger = (measure(folder, arguments, name, text) for text in texts)
    seconds = (f"{own - start_s:.2f}" for own, _ in larger)
    return [*seconds, *(f"{own - start_mb:.0f}" for _, own in larger)]


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as temporary:
        (folder := Path(temporary)).joinpath("words.txt").write_text("utilize -> use\n")
        for title, (name, flags, unit, before, after) in DOCUMENTS.items():
            counts = 1, SMALL // len(unit), 10 * SMALL // len(unit)
            texts = [before + unit * count + after for count in counts]
            rows.append([title, *growth(folder, [*REWRITE, *flags], name, texts)])
        for title, (name, written) in RULE_FILES.items():
            counts = 40, SMALL // BYTES_PER_RULE, 10 * SMALL // BYTES_PER_RULE
            rows.append([title, *growth(folder, READ_RULES, name, list(map(written, counts)))])
    print_table(
        "Beyond what the smallest such document costs",
        ["Document", "100 kB, s", "1 MB, s", "100 kB, MB", "1 MB, MB"],
        rows,
    )


if __name__ == "__main__":
    run(main)
