"""The spellings and tokens that stand for a banned word."""

from collections.abc import Callable, Iterable, Sequence


def spellings(word: str) -> list[str]:
    """A word or phrase in each usual case, after a space and without one."""
    cases = dict.fromkeys([word, word.lower(), word.capitalize(), word.title(), word.upper()])
    return [space + case for case in cases for space in (" ", "") if case]


def tokens_to_suppress(
    banned: Iterable[str], tokenise: Callable[[list[str]], Sequence[Sequence[int]]]
) -> set[int]:
    """The tokens to ban where a ban can't depend on the tokens before it, as with `logit_bias`.

    A phrase loses its longest word. A word of several tokens loses its first, since losing a later
    one would only get it misspelt, and only mid-sentence: capitals split into common letters.
    """
    words = [max(entry.split(), key=len) for entry in banned if entry.strip()]
    usual = {f" {word}" for word in words}
    texts = list(dict.fromkeys(text for word in words for text in spellings(word)))
    if not texts:
        return set()
    return {
        tokens[0]
        for text, tokens in zip(texts, tokenise(texts), strict=True)
        if len(tokens) == 1 or (tokens and text in usual)
    }
