import json

import pytest

from lscg.errors import LscgError
from lscg.llm.protocol import Request
from pipeline import paths
from pipeline.command import load_params
from pipeline.stages import engines, moderator_engines
from pipeline.store.replies import Store
from tests.support import chat_server, edit_params, reply, use_server


def test_a_reply_must_leave_room_for_the_prompt(workspace):
    with chat_server(None) as url:
        use_server(workspace, url)
        edit_params(workspace, {"models.0.max_tokens": 99})
        with pytest.raises(LscgError, match="no room for a prompt"):
            engines.main(load_params())


def test_the_chooser_may_not_be_the_judge(workspace):
    edit_params(workspace, {"judge.model": "cross-encoder/nli-deberta-v3-base"})
    with pytest.raises(LscgError, match="can't judge them"):
        moderator_engines.main(load_params())


def test_only_a_model_with_stored_replies_may_be_away(workspace, dead_url, caplog):
    use_server(workspace, dead_url)
    with Store(paths.STORE) as store:
        store.add("http:other", Request("Hi", 0, 1), reply("Hello"), 1)
    with pytest.raises(LscgError, match="cannot reach"):
        engines.main(load_params())
    with Store(paths.STORE) as store:
        store.add("http:tiny", Request("Hi", 0, 1), reply("Hello"), 77)
    engines.main(load_params())
    assert json.loads(paths.ENGINES.read_text()) == {"http:tiny": {"context_window": 77}}
    assert "Going on with the stored replies of tiny" in caplog.text
