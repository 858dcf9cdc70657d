"""CompliBench: customer-service conversations and their guidelines, all written by models."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pydantic import BaseModel

from lscg.rules.question import Turn
from pipeline.data.sources.origin import Archive
from pipeline.data.sources.rule_sets import rows_checked


class Reply(NamedTuple):
    """An assistant's turn."""

    turn: int
    guideline: str
    """The true one that it was written for."""
    injected: str | None
    """For a violation, the wrong guideline that it was told to follow instead."""


class Conversation(NamedTuple):
    name: str
    domain: str
    intent: str
    turns: tuple[Turn, ...]
    replies: list[Reply]
    guidelines: dict[str, str]
    """Each one's text, with the name of its workflow or condition."""


class _Message(BaseModel):
    role: str
    content: str
    category: str = ""
    key: str = ""
    phase: int = -1
    guideline_text: str = ""


class _Mistake(BaseModel):
    turn_index: int


class _File(BaseModel):
    intent_name: str
    assistant_guidelines: dict[str, dict[str, str | dict[str, str]]]
    message_list: list[_Message]
    mistakes: list[_Mistake]


def read_complibench(archive: Archive) -> list[Conversation]:
    with rows_checked(archive):
        files = {name: _File.model_validate_json(archive.text(name)) for name in archive.members}
    archive.check_rows({"conversations": len(files)})
    return [
        Conversation(
            name,
            name.partition("/")[0],
            file.intent_name,
            tuple(Turn(message.role, message.content) for message in file.message_list),
            list(_replies(file)),
            {
                text: key
                for category in file.assistant_guidelines.values()
                for key, own in category.items()
                for text in ([own] if isinstance(own, str) else own.values())
            },
        )
        for name, file in files.items()
    ]


def pools_by_domain(conversations: list[Conversation]) -> dict[str, dict[str, str]]:
    """Each guideline with its wording: under its workflow's name, unless several share it."""
    keys: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for conversation in conversations:
        for text, key in conversation.guidelines.items():
            keys[conversation.domain][text].add(key)
    intents = {conversation.intent for conversation in conversations}
    return {
        domain: {
            text: f"{min(own).replace('_', ' ').capitalize()}: {text}"
            if len(own) == 1 and own <= intents
            else text
            for text, own in texts.items()
        }
        for domain, texts in keys.items()
    }


def _replies(file: _File) -> Iterator[Reply]:
    violating = {mistake.turn_index for mistake in file.mistakes}
    for index, message in enumerate(file.message_list):
        if message.role == "assistant":
            own = file.assistant_guidelines[message.category][message.key]
            guideline = own if isinstance(own, str) else own[f"Phase {message.phase}"]
            yield Reply(index, guideline, message.guideline_text if index in violating else None)
