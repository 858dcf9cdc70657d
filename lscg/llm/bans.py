"""Banned words, as text and as tokens."""

import re
from collections.abc import Iterable, Sequence


class BanFinder:
    """Finds banned words and phrases, whole and in any case, in a text that is still growing."""

    def __init__(self, banned: Iterable[str]) -> None:
        phrases = (r"[\s-]+".join(map(re.escape, entry.split())) for entry in banned)
        self._any = "|".join(phrase for phrase in phrases if phrase)
        # U+FFFD is half a character, which may yet turn out to be a letter.
        self._pattern = re.compile(rf"(?<![^\W_])(?:{self._any})(?=[^\w\ufffd]|_)", re.IGNORECASE)

    def __bool__(self) -> bool:
        return bool(self._any)

    def text_before(self, text: str, *, finished: bool) -> str | None:
        """What precedes the first one. A last word counts only once the text is finished."""
        found = self._pattern.search(text + " " * finished) if self else None
        return text[: found.start()] if found else None


def spellings(word: str) -> list[str]:
    """A word or phrase in each usual case, after a space and without one."""
    cases = dict.fromkeys([word, word.lower(), word.capitalize(), word.title(), word.upper()])
    return [space + case for case in cases for space in (" ", "") if case]


def texts_to_tokenise(banned: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(text for word in _longest_words(banned) for text in spellings(word)))


def tokens_to_suppress(banned: Sequence[str], tokenised: Sequence[Sequence[int]]) -> set[int]:
    """The tokens to ban where a ban can't depend on the tokens before it, as with `logit_bias`.

    `tokenised` has the tokens of each of `texts_to_tokenise`.

    A phrase loses its longest word. A word of several tokens loses its first, since losing a later
    one would only get it misspelt, and only mid-sentence: capitals split into common letters.
    """
    usual = {f" {word}" for word in _longest_words(banned)}
    return {
        tokens[0]
        for text, tokens in zip(texts_to_tokenise(banned), tokenised, strict=True)
        if len(tokens) == 1 or (tokens and text in usual)
    }


def _longest_words(banned: Sequence[str]) -> list[str]:
    return [max(entry.split(), key=len) for entry in banned if entry.strip()]
