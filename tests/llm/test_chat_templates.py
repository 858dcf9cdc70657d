import pytest

from lscg.llm.embedded.engine import EmbeddedEngine
from lscg.llm.fields import embedded_variables
from lscg.llm.protocol import Request

TEMPLATE = (
    "{{ strftime_now('%Y-%m-%d') }} {{ enable_thinking }} {{ tone }} {{ messages[0].content }}"
)


@pytest.mark.slow
def test_a_template_gets_its_variables_and_a_date_that_never_changes():
    variables = embedded_variables({"chat_template_kwargs": {"tone": "dry"}}, thinking=False)
    engine = EmbeddedEngine("HuggingFaceTB/SmolLM2-135M-Instruct", variables=variables)
    engine._tokenizer.chat_template = TEMPLATE
    assert engine._decode(engine.tokenise(Request("Hi", 0, 1))) == "2025-07-01 False dry Hi"
