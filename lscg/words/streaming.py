"""Keeping banned words out of text that is still being written."""

from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator
from typing import Literal

from lscg.errors import LscgError
from lscg.words.entry import Match
from lscg.words.masking import MASK, masked
from lscg.words.wordlist import WordList, scanner_for


class StreamFilter:
    """Filters one stream, holding back only what could still become part of a match.

    With `on_match="mask"` the output adds up to `words.mask(text)`. With "stop" it adds up to the
    text before the first match.
    """

    def __init__(
        self, words: WordList, *, on_match: Literal["mask", "stop"] = "mask", mask: str = MASK
    ) -> None:
        if on_match not in ("mask", "stop"):
            raise LscgError(f"on_match must be mask or stop, not {on_match!r}")
        self.matches: list[Match] = []
        """The matches so far, with positions in the whole stream."""
        self.stopped = False
        self._scanner = scanner_for(words, eager=True)
        self._stops = on_match == "stop"
        self._mask = mask
        self._held = ""
        self._released = 0
        self._closed = False

    def feed(self, chunk: str) -> str:
        """Take the next chunk, and return the text that is now safe to show."""
        if self._closed:
            raise LscgError("this StreamFilter is closed: make a new one for each stream")
        return self._release(chunk, final=False)

    def close(self) -> str:
        """End the stream, and return what was held back."""
        self._closed = True
        return self._release("", final=True)

    def filter(self, chunks: Iterable[str | None]) -> Iterator[str]:
        """Filter a whole stream. None, which chat APIs send between pieces of text, is skipped."""
        for chunk in chunks:
            if chunk and (safe := self.feed(chunk)):
                yield safe
            if self.stopped:
                break
        if rest := self.close():
            yield rest

    async def afilter(self, chunks: AsyncIterable[str | None]) -> AsyncIterator[str]:
        """`filter` for an asynchronous stream."""
        async for chunk in chunks:
            if chunk and (safe := self.feed(chunk)):
                yield safe
            if self.stopped:
                break
        if rest := self.close():
            yield rest

    def _release(self, chunk: str, *, final: bool) -> str:
        if self.stopped:
            return ""
        found = self._scanner.feed(chunk, final=final)
        text, offset = self._held + chunk, self._released
        if found and self._stops:
            self.stopped = True
            self.matches = [match for match in found if match.start == found[0].start]
            return text[: found[0].start - offset]
        self.matches += found
        # What a match covers is masked whatever follows, so it need not wait.
        self._released = max(offset, self._scanner.settled, *(match.end for match in found))
        self._held = text[self._released - offset :]
        spans = ((match.start - offset, match.end - offset) for match in found)
        return masked(text[: self._released - offset], spans, self._mask)
