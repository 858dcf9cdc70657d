"""Explicit Reasoning: the model shortlists the pool itself, then checks its shortlist."""

from lscg.llm.answers import parse_words
from lscg.llm.protocol import LENGTH
from lscg.strategies import cot
from lscg.strategies._dialogue import Case, Dialogue, Strategy
from lscg.strategies._steering import Steering
from lscg.words.normalise import words_of
from lscg.words.wordlist import WordList, entries_in


def converse(case: Case, steering: Steering) -> Dialogue:
    (reply,) = yield [steering.ask_freely("extract", **case)]
    text = reply.text
    if reply.finish_reason == LENGTH:
        # Small models often run on, and only the last item of their bare list may be half a word.
        # A tagged list in a reply that was cut off may be a draft.
        text = text.rpartition(",")[0] if steering.constrained else ""
    named = parse_words(text, require_tags=not steering.constrained)
    # An item of several words is prose. Searching that would make the matcher do the model's job.
    single = [item for item in named or [] if len(words_of(item)) == 1]
    if named is None or (named and not single):
        return "unreadable_shortlist"
    # The shortlist is a subset of the pool (section 3.2), though the model may inflect its words.
    in_pool = entries_in(WordList(case["words"], match="stem"), " ".join(single))
    shortlist = [word for word in case["words"] if word in in_pool]
    return (yield from cot.converse(Case(sentence=case["sentence"], words=shortlist), steering))


STRATEGY = Strategy(converse)
