import doctest

from tests.support import ROOT


def test_the_library_examples_run_as_printed():
    result = doctest.testfile(str(ROOT / "docs/check.md"), module_relative=False, encoding="utf-8")
    assert result.attempted > 5
    assert result.failed == 0
