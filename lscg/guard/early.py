"""The text of a stream that is safe to send before the reply is whole.

The check of the whole reply has the last word. This only releases a beginning of what it will give.
"""

import re
from typing import Literal

from lscg.documents.unhiding import unhidden
from lscg.guard.chunks import LABELS, chunk_of, delta_of
from lscg.guard.texts import JSON_OPENING, LONGEST_OPENING
from lscg.guard.wire import Json
from lscg.words.streaming import StreamFilter
from lscg.words.wordlist import WordList

OnMatch = Literal["mask", "stop"]

# Up to half a surrogate pair, a terminal's escape code, or an escape that is not yet whole.
_WHOLE_ESCAPES = re.compile(
    r"(?:[^\\]|\\[^u]|\\u(?i:d[89ab][0-9a-f]{2})\\u(?i:d[c-f][0-9a-f]{2})"
    r"|\\u(?i:(?!d[89ab]|001b)[0-9a-f]{4})|\\u(?=(?i:[0-9a-f]{0,3}+[^0-9a-f])))*+"
)
_LONGEST_ESCAPE = 12
_NUMBER_AT_THE_END = re.compile(r"[-\d][\d.eE+-]{0,40}+\Z")


class EarlyText:
    """One field of one choice. Without `words`, all of it is safe."""

    def __init__(self, words: WordList | None, on_match: OnMatch) -> None:
        self._words, self._filter = words, words and StreamFilter(words, on_match=on_match)
        self._json: _EarlyJson | None = None
        self._recent, self._unsent, self._length, self._released = "", "", 0, 0
        self.sent: list[str] = []
        self.waits_for_the_end = False

    @property
    def is_stopped(self) -> bool:
        return bool(self._filter and self._filter.stopped and not self._json)

    def feed(self, piece: str) -> str:
        """Take the next piece, and return the text that is now safe."""
        # A terminal's colour code may hide a word, and no model has reason to write one.
        self.waits_for_the_end |= bool(self._filter) and "\x1b" in piece
        if self.waits_for_the_end:
            return ""
        safe = (
            self._filtered(piece, self._filter, self._words)
            if self._filter and self._words
            else piece
        )
        self.sent.append(safe)
        return safe

    def _filtered(self, piece: str, stream: StreamFilter, words: WordList) -> str:
        self._length += len(piece)
        self._unsent += stream.feed(piece)
        if self._json:
            self._json.feed(piece)
        elif opening := JSON_OPENING.search(recent := self._recent + piece):
            self._json = _EarlyJson(words, self._length - len(recent) + opening.start())
            self._json.feed(recent[opening.start() :])
        else:
            # The dots keep a later start from passing for the text's own.
            self._recent = (
                recent if len(recent) < LONGEST_OPENING else f"...{recent[-LONGEST_OPENING:]}"
            )
        end = len(self._unsent)
        if self._json:
            # Only the whole text shows whether a match is in a key, and how to keep the JSON valid.
            self.waits_for_the_end = self._json.is_stuck or any(
                match.start >= self._json.start for match in stream.matches[-1:]
            )
            end = (
                0
                if self.waits_for_the_end
                else max(0, min(end, self._json.safe_until - self._released))
            )
            # A number that turns out to be banned needs a quote before its first digit.
            number = _NUMBER_AT_THE_END.search(self._unsent, max(0, end - LONGEST_OPENING), end)
            end = number.start() if number else end
        safe, self._unsent = self._unsent[:end], self._unsent[end:]
        self._released += end
        return safe


class _EarlyJson:
    """The same text from where JSON opens in it, as it reads without its escapes."""

    def __init__(self, words: WordList, start: int) -> None:
        self._filter, self._unread = StreamFilter(words, on_match="stop"), ""
        self.start = self.safe_until = start

    @property
    def is_stuck(self) -> bool:
        return self._filter.stopped or len(self._unread) > _LONGEST_ESCAPE

    def feed(self, piece: str) -> None:
        text = self._unread + piece
        end = whole.end() if (whole := _WHOLE_ESCAPES.match(text)) else 0
        self._unread = text[end:]
        self.safe_until += len(self._filter.feed(unhidden(text[:end], is_json=True)))


class EarlyStream:
    """All the choices of a stream. Only a delta's plain strings go early: never a tool call."""

    def __init__(self, words: WordList | None, on_match: OnMatch) -> None:
        self._words, self._on_match = words, on_match
        self._choices: dict[int, dict[str, EarlyText]] = {}

    @property
    def stopped_choices(self) -> int:
        return sum(map(_is_stopped, self._choices.values()))

    def feed(self, chunk: Json) -> Json | None:
        """The chunk to send now, if any."""
        choices = []
        for choice in chunk["choices"]:
            index = choice.get("index") or 0
            delta = {} if index in self._choices else {"role": "assistant", "content": ""}
            texts = self._choices.setdefault(index, {})
            for name, piece in delta_of(choice).items():
                if not piece or name in LABELS or name == "name" or _is_stopped(texts):
                    continue
                if name not in texts:
                    texts[name] = EarlyText(self._words, self._on_match)
                if not isinstance(piece, str):
                    texts[name].waits_for_the_end = True
                elif safe := texts[name].feed(piece):
                    delta[name] = safe
            if delta:
                choices.append({"index": index, "delta": delta, "finish_reason": None})
        return chunk_of(chunk, choices) if choices else None

    def unsent(self, index: int, message: Json) -> Json | None:
        """What is left to send of a checked message. None if it does not begin as what was sent."""
        if index not in self._choices:
            return {"role": "assistant"} | message
        rest = {name: value for name, value in message.items() if name != "role"}
        for name, text in self._choices[index].items():
            if not (sent := "".join(text.sent)):
                continue
            match rest.get(name):
                case str(whole) if whole.startswith(sent):
                    rest[name] = whole[len(sent) :]
                case [{"text": str(whole)} as first, *others] if whole.startswith(sent):
                    rest[name] = [first | {"text": whole[len(sent) :]}, *others]
                case _:
                    return None
        return rest


def _is_stopped(texts: dict[str, EarlyText]) -> bool:
    return any(text.is_stopped for text in texts.values())
