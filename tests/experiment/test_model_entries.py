from dataclasses import dataclass

import pytest
from pydantic import ValidationError

from lscg.errors import LscgError
from pipeline.engines import identity_of
from pipeline.params import Cells, Model
from pipeline.params.reading import described
from pipeline.tasks.choices import Choice, chosen, only_model_at
from tests.support import Handler, serving

ENTRY = Model(name="m", engine="http", url="http://one/v1", max_tokens=8)


@dataclass
class Grid:
    models: list
    strategies: dict


def chosen_models(entries, **choice):
    strategies = {"simple": Cells()}
    return chosen(Grid(entries, strategies), Choice(**choice)).models


def test_only_what_changes_replies_changes_a_models_identity():
    same = {"alias": "a", "api_key_variable": None, "longest_wait_s": 1.0, "request": {}}
    assert identity_of(ENTRY.with_(same)) == "http:m"
    others = [
        {"thinking": True},
        {"thinking": False},
        {"request": {"a": 1}},
        {"request": {"a": None}},
    ]
    assert len({identity_of(ENTRY.with_(own)) for own in [{}, *others]}) == 5
    one, other = ({"request": dict.fromkeys(order, 1)} for order in ("ab", "ba"))
    assert identity_of(ENTRY.with_(one)) == identity_of(ENTRY.with_(other))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"api_key_variable": "sk-hidden"}, "never the key"),
        ({"url": "http://one/v1?api-key=hidden"}, "no credentials"),
        ({"request": {"messages": []}}, "can't set"),
        ({"engine": "embedded", "url": None, "request": {"top_p": 1}}, "only chat_template_kwargs"),
    ],
)
def test_a_wrong_entry_is_named_and_a_key_is_not_shown(changes, cause):
    with pytest.raises(ValidationError) as raised:
        ENTRY.with_(changes)
    assert (cause in (said := described(raised.value)), "hidden" in said) == (True, False)


def test_an_entrys_own_key_does_not_follow_it_to_another_server():
    entry = ENTRY.with_({"api_key_variable": "OWN"})
    urls = (None, "http://one/v1?api-version=1", "http://two")
    keys = [chosen_models([entry], url=url)[0].api_key_variable for url in urls]
    assert keys == ["OWN", "OWN", None]


def test_an_entry_is_chosen_by_its_alias_or_by_a_name_that_only_it_has():
    entries = [ENTRY.with_({"alias": alias}) for alias in "ab"]
    assert chosen_models(entries, models=["b"]) == entries[1:]
    assert chosen_models(entries[:1], models=["m"]) == entries[:1]
    with pytest.raises(LscgError, match="m has several entries: a, b"):
        chosen_models(entries, models=["m"])


def test_a_server_whose_entry_has_no_key_never_gets_the_default_one(monkeypatch):
    monkeypatch.setenv("LSCG_API_KEY", "usual")

    class Lister(Handler):
        def do_GET(self):
            self.send(200, {"data": [{"id": str(self.headers["Authorization"])}]})

    with serving(Lister) as url:
        entry = ENTRY.with_({"url": url, "api_key_variable": None})
        assert [only_model_at(url, [own], None) for own in (entry, ENTRY)] == [
            "None",
            "Bearer usual",
        ]
    assert chosen_models([entry], url=url, models=["new"])[0].api_key_variable is None
