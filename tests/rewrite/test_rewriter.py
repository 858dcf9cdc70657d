import subprocess
import sys

import pytest

from lscg.errors import LscgError
from lscg.rewrite import models
from lscg.rewrite.rewriter import Rewrite, Rewriter
from lscg.words.entry import Entry
from lscg.words.wordlist import WordList
from tests.rewrite.fakes import thesaurus_server


@pytest.fixture
def plain_install(monkeypatch):
    monkeypatch.setattr(models, "_LOCAL_PACKAGES", ("a_package_that_is_not_installed",))


def test_texts_are_rewritten_through_a_server(plain_install):
    with thesaurus_server({"dog": "hound"}) as url:
        results = Rewriter(["dog", "cat"], llm=url).rewrite_many(["A dog.", "Hi.", "A cat. A dog."])
    assert results[:2] == [
        Rewrite("A dog.", "A hound.", "rewritten"),
        Rewrite("Hi.", "Hi.", "unchanged"),
    ]
    assert (results[2].text, results[2].status) == ("A \u2588\u2588\u2588. A hound.", "masked")


def test_a_dead_server_is_a_reason_and_a_warning(dead_url, caplog):
    result = Rewriter(["dog"], llm=dead_url, on_failure="fail").rewrite("A dog.")
    assert (result.text, result.status) == ("A dog.", "failed")
    assert dead_url in result.reason
    assert dead_url in caplog.text


def test_without_the_extra_listed_replacements_work_and_the_rest_names_it(plain_install):
    result = Rewriter(WordList([Entry("big", "large"), "dog"])).rewrite("A big dog.")
    assert result.text == "A large \u2588\u2588\u2588."
    assert "lscg[local]" in result.reason


def test_clean_text_and_listed_replacements_import_no_torch():
    program = (
        "import sys; from lscg.rewrite.rewriter import Rewriter; "
        "from lscg.words.entry import Entry; "
        "results = Rewriter([Entry('big', 'large')]).rewrite_many(['Hi.', 'So big.']); "
        "print(results[1].text, 'torch' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert output == "So large. False\n"


@pytest.mark.parametrize(
    "options", [{"on_failure": "skip"}, {"llm": "localhost"}, {"llm": "http:"}]
)
def test_a_bad_setting_is_refused_at_once(options):
    with pytest.raises(LscgError, match=next(iter(options.values()))):
        Rewriter(["dog"], **options)


def test_one_text_is_not_taken_for_many():
    with pytest.raises(TypeError, match="list of texts"):
        Rewriter(["dog"]).rewrite_many("A dog.")
