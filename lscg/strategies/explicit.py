"""Explicit Reasoning: the model shortlists the pool itself, then checks its shortlist."""

from lscg.llm.answers import parse_words
from lscg.llm.protocol import LENGTH
from lscg.strategies import cot
from lscg.strategies._dialogue import Case, Dialogue, Strategy
from lscg.strategies._steering import Steering
from lscg.words.normalise import words_of
from lscg.words.wordlist import WordList, entries_in


def converse(case: Case, steering: Steering) -> Dialogue:
    if not case["words"]:
        return "empty_shortlist"
    (reply,) = yield [steering.ask_freely("extract", **case)]
    named = named_items(reply.text, reply.finish_reason, tagged=not steering.constrained)
    if named is None:
        return "unreadable_shortlist"
    # The shortlist is a subset of the pool (section 3.2), though the model may inflect its words.
    single = " ".join(filter(is_one_word, named))
    in_pool = entries_in(WordList(case["words"], match="stem"), single)
    shortlist = [word for word in case["words"] if word in in_pool]
    return (yield from cot.converse(Case(sentence=case["sentence"], words=shortlist), steering))


def named_items(text: str, finish_reason: str, *, tagged: bool) -> list[str] | None:
    """The items that a reply lists, or None if it holds no list."""
    if finish_reason == LENGTH:
        # Small models often run on, and only the last item of their bare list may be half a word.
        # A tagged list in a reply that was cut off may be a draft.
        text = "" if tagged else text.rpartition(",")[0]
    named = parse_words(text, require_tags=tagged)
    return None if named and not any(map(is_one_word, named)) else named


def is_one_word(item: str) -> bool:
    """Several words are prose. Searching that would make the matcher do the model's job."""
    return len(words_of(item)) == 1


STRATEGY = Strategy(converse)
