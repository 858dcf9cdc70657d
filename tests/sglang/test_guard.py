"""OpenAI's client, through the guard, against the real SGLang server."""

import asyncio

import openai
import pytest

from lscg import WordList
from tests.guard.fakes import guard_process
from tests.sglang.servers import MODEL

pytestmark = pytest.mark.sglang

MESSAGES = [{"role": "user", "content": "What is the capital of France?"}]
ASK = {"model": MODEL, "messages": MESSAGES, "temperature": 0, "max_tokens": 16}


def test_each_way_of_the_sdk_gets_the_servers_reply_masked(url, tmp_path):
    (tmp_path / "words.txt").write_text("Paris\n")
    direct = openai.OpenAI(base_url=f"{url}/v1", api_key="none").chat.completions.create(**ASK)
    expected = WordList(["Paris"]).mask(direct.choices[0].message.content)
    assert expected != direct.choices[0].message.content

    async def streamed(base_url):
        async with openai.AsyncOpenAI(base_url=base_url, api_key="none") as client:
            chunks = await client.chat.completions.create(**ASK, stream=True)
            return "".join([own.choices[0].delta.content or "" async for own in chunks])

    with guard_process("--upstream", url, "--words", tmp_path / "words.txt") as guard:
        chat = openai.OpenAI(base_url=f"{guard}/v1", api_key="none").chat.completions
        assert chat.create(**ASK).choices[0].message.content == expected
        with chat.stream(**ASK, stream_options={"include_usage": True}) as stream:
            reply = stream.get_final_completion()
        assert (reply.choices[0].message.content, reply.usage.completion_tokens > 0) == (
            expected,
            True,
        )
        assert asyncio.run(streamed(f"{guard}/v1")) == expected
