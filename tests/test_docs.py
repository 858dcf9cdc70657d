import doctest
import re
import shlex

import pytest

from lscg.cli import main
from tests.support import ROOT


def run_examples(page):
    return doctest.testfile(str(ROOT / "docs" / page), module_relative=False, encoding="utf-8")


def test_the_library_examples_run_as_printed():
    result = run_examples("check.md")
    assert result.attempted > 5
    assert result.failed == 0


@pytest.mark.slow
def test_the_examples_of_rules_run_as_printed_with_the_default_encoders(monkeypatch, capsys):
    monkeypatch.chdir(ROOT / "docs/examples")
    page = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
    command, printed = re.search(r"\$ lscg (focus .*?)\n(.*?)```", page, re.DOTALL).groups()
    assert main(shlex.split(command)) == 0
    # The second decimal depends on the processor's rounding.
    output, printed = (
        re.sub(r"(0\.\d)\d", r"\1", own) for own in (capsys.readouterr().out, printed)
    )
    assert output == printed
    result = run_examples("rules.md")
    assert (result.attempted > 3, result.failed) == (True, 0)


@pytest.mark.slow
def test_the_judges_examples_are_right_as_printed(monkeypatch, capsys):
    monkeypatch.chdir(ROOT / "docs/examples")
    page = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
    examples = re.findall(r"\$ lscg (check .*?)\n(.*?)```", page, re.DOTALL)
    assert len(examples) == 2
    for command, printed in examples:
        assert main(shlex.split(command)) == 1
        output, errors = capsys.readouterr()
        assert output + errors.splitlines(keepends=True)[-1] == printed


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
