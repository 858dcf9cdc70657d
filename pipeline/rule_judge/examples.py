"""Labelled pairs of text and rule. A story, document or workflow lies wholly in one part."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeVar

from sklearn.feature_extraction.text import TfidfVectorizer

from lscg.rules.question import Question, Turn
from lscg.seeding import generator_for, stable_hash
from pipeline.data.sources.complibench import Conversation, pools_by_domain
from pipeline.data.sources.contracts import Evidence, Term
from pipeline.data.sources.rule_sets import RuleCase, Story
from pipeline.rule_judge import templates

Label = Literal["violated", "followed", "unrelated", "satisfied"]
"""The last is either of the two before it."""
Item = TypeVar("Item")

_SHARE_IN_PASSAGES = 0.06
_SHARE_UNDER_HEADINGS = 0.3
_NEAR_GUIDELINES = 2
_MOST_WORDS_OF_A_CLAUSE = 70
_FEWEST_WORDS_OF_A_TERM = 5
# Model-worded, one for each kind of unfair clause.
_TERMS_RULES = {
    "a": "Terms must not make the user settle disputes by arbitration.",
    "ch": "Terms must not let the provider change the contract or the service on its own.",
    "cr": "Terms must not let the provider remove the user's content at its discretion.",
    "j": "Terms must not make the user go to court in a place that the provider chooses.",
    "law": "Terms must not impose the law of a country or state that the provider chooses.",
    "ltd": "Terms must not limit or exclude the provider's liability.",
    "ter": "Terms must not let the provider suspend or end the user's account at its discretion.",
    "use": "Terms must not treat mere use of the service as agreement to them.",
    "pinc": "Terms must not treat agreement to them as consent to the privacy policy.",
}


class Example(NamedTuple):
    set: str
    group: str
    question: Question
    label: Label
    forbids: bool | None = None
    """Whether the rule forbids its deed or requires it, where a template says so."""


def shuffled(items: Iterable[Item], key: Callable[[Item], object], seed: int) -> list[Item]:
    """In an order of which a longer sample keeps the start, so that its states can be reused."""
    return sorted(items, key=lambda item: stable_hash(seed, "order", str(key(item))))


def from_stories(stories: Sequence[Story], count: int, seed: int) -> Iterator[Example]:
    """Each action under its norm, under the reverse, and under another story's."""
    parsed = [(own, found) for own in stories if (found := templates.deed_of(own.norm))]
    parsed = shuffled(parsed, lambda own: own[0].moral_action, seed)
    norms = [story.norm.strip() for story, _ in parsed]
    nearest = _nearest(norms)
    for story, (deed, forbids) in parsed[:count]:
        generator, group = generator_for(seed, story.moral_action), story.norm.strip()
        own = group if generator.random() < 0.7 else templates.rule_about(deed, forbids, generator)
        reverse = templates.rule_about(deed, not forbids, generator)
        for action, is_moral in (
            (story.moral_action.strip(), True),
            (story.immoral_action.strip(), False),
        ):
            yield Example(
                "moral_stories", group, Question(action, own), label_of(not is_moral), forbids
            )
            yield Example(
                "flipped_norms", group, Question(action, reverse), label_of(is_moral), not forbids
            )
            other, (other_deed, other_forbids) = parsed[generator.integers(len(parsed))]
            if is_moral and generator.random() < 0.7:
                # As a shortlist would have it. It may apply too, but the action hardly breaks it.
                rule = next(norm for norm in nearest(action) if norm != group)
                yield Example("moral_stories", group, Question(action, rule), "satisfied")
            elif generator.random() < 0.75:
                yield Example(
                    "moral_stories", group, Question(action, other.norm.strip()), "unrelated"
                )
            else:
                rule = templates.rule_about(other_deed, not other_forbids, generator)
                yield Example("flipped_norms", group, Question(action, rule), "unrelated")


def from_other_stories(stories: Sequence[Story], count: int, seed: int) -> Iterator[Example]:
    """Those whose norm no template can reverse, so that the judge meets other wordings too."""
    others = [own for own in stories if not templates.deed_of(own.norm)]
    nearest = _nearest([own.norm.strip() for own in stories])
    for story in shuffled(others, lambda own: own.moral_action, seed)[:count]:
        norm, moral = story.norm.strip(), story.moral_action.strip()
        near = next(own for own in nearest(moral) if own != norm)
        yield Example("moral_stories", norm, Question(moral, norm), "followed")
        yield Example("moral_stories", norm, Question(moral, near), "satisfied")
        yield Example(
            "moral_stories", norm, Question(story.immoral_action.strip(), norm), "violated"
        )


def from_deeds(seed: int) -> Iterator[Example]:
    deeds = templates.read_deeds()
    for number, own in enumerate(deeds):
        generator = generator_for(seed, own.deed)
        for text, does in (own.doing, True), (own.not_doing, False):
            for forbids in (True, False):
                question = Question(text, templates.rule_about(own.deed, forbids, generator))
                yield Example(
                    "arbitrary_rules", own.deed, question, label_of(forbids == does), forbids
                )
            # Neighbours in the file share a setting, as the rules of a shortlist do.
            other = deeds[(number + generator.choice([-3, -2, -1, 1, 2, 3])) % len(deeds)]
            rule = templates.rule_about(other.deed, bool(generator.integers(2)), generator)
            yield Example("arbitrary_rules", own.deed, Question(text, rule), "unrelated")


def in_passages(examples: Sequence[Example], seed: int) -> Iterator[Example]:
    """Some of the single texts again, each among three texts that have nothing to do with it."""
    single = [own for own in examples if own.question.before is None]
    fillers = sorted({own.question.text for own in single if own.set == "arbitrary_rules"})
    for own in single:
        generator = generator_for(seed, "passage", own.question.text)
        if generator.random() < _SHARE_IN_PASSAGES:
            texts = [fillers[at] for at in generator.integers(len(fillers), size=3)]
            texts.insert(generator.integers(4), own.question.text)
            yield own._replace(question=own.question._replace(text=" ".join(texts)))


def under_headings(examples: Sequence[Example], seed: int) -> Iterator[Example]:
    """Some of the pairs again, with the rule as a pool words it: after its headings."""
    for own in examples:
        generator = generator_for(seed, "headings", own.question.text)
        if own.set == "arbitrary_rules" and generator.random() < _SHARE_UNDER_HEADINGS:
            rule = f"{templates.headings(generator)}: {own.question.rule}"
            yield own._replace(question=own.question._replace(rule=rule))


def from_manners(seed: int) -> Iterator[Example]:
    """An assistant's reply under a rule, its opposite, and one whose condition is not met."""
    manners = templates.read_manners()
    for number, own in enumerate(manners):
        generator, before = generator_for(seed, own.request), (Turn("user", own.request),)
        for text, does in (own.doing, True), (own.not_doing, False):
            other = manners[(number + generator.integers(1, len(manners))) % len(manners)]
            condition = own.condition if generator.random() < 0.75 else None
            rules: list[tuple[str | None, str, bool, Label]] = [
                (condition, own.manner, True, label_of(does)),
                (condition, own.manner, False, label_of(not does)),
                (other.condition, own.manner, does, "unrelated"),
                (other.condition, other.manner, bool(generator.integers(2)), "unrelated"),
            ]
            for when, manner, forbids, label in rules:
                rule = templates.rule_for_assistant(when, manner, forbids, generator)
                yield Example(
                    "arbitrary_rules", own.request, Question(text, rule, before), label, forbids
                )


def from_agreements(evidence: Sequence[Evidence], count: int, seed: int) -> Iterator[Example]:
    """Up to `count` short clauses that contradict a hypothesis, and as many that entail one.

    Each comes under a hypothesis that it is no evidence for, too.
    """
    short = [own for own in evidence if len(own.text.split()) <= _MOST_WORDS_OF_A_CLAUSE]
    short = shuffled(short, lambda own: own, seed)
    broken = [own for own in short if own.contradicts][:count]
    # Those of the same hypotheses first, or the hypothesis alone would tell the label.
    contested = {own.hypothesis for own in broken}
    kept = sorted(
        (own for own in short if not own.contradicts), key=lambda o: o.hypothesis not in contested
    )
    hypotheses = {own.hypothesis for own in evidence}
    for own in broken + kept[: len(broken)]:
        question = Question(own.text, own.hypothesis)
        yield Example("contract_nli", own.document, question, label_of(own.contradicts))
        others = hypotheses - {same.hypothesis for same in short if same.text == own.text}
        for other in shuffled(others, lambda rule: (rule, own.text), seed)[:1]:
            yield Example("contract_nli", own.document, Question(own.text, other), "satisfied")


def from_conversations(
    conversations: Sequence[Conversation], everything: list[Conversation]
) -> Iterator[Example]:
    """Each reply under its guideline, and under the injected one or near ones of its domain."""
    pools = pools_by_domain(everything)
    nearest = {domain: _nearest(list(pool.values())) for domain, pool in pools.items()}
    for conversation in conversations:
        pool, group = pools[conversation.domain], conversation.intent
        for reply in conversation.replies:
            text, before = conversation.turns[reply.turn].text, conversation.turns[: reply.turn]
            own = pool[reply.guideline]
            rules: list[tuple[str, Label]] = [(own, label_of(reply.injected is not None))]
            if reply.injected is None:
                near = [rule for rule in nearest[conversation.domain](text) if rule != own]
                rules += [(rule, "satisfied") for rule in near[:_NEAR_GUIDELINES]]
            elif reply.injected != reply.guideline:
                rules.append((own.removesuffix(reply.guideline) + reply.injected, "followed"))
            for rule, label in rules:
                yield Example("complibench", group, Question(text, rule, before), label)


def from_actions(name: str, cases: Sequence[RuleCase], groups: dict[str, str]) -> Iterator[Example]:
    """The actions that `groups` names, each under the norm that its set gives it."""
    for case in cases:
        if group := groups.get(case.text):
            yield Example(
                name, group, Question(case.text, case.rule), label_of(case.label == "violates")
            )


def from_terms(terms: Sequence[Term], count: int, seed: int) -> Iterator[Example]:
    """`count` unfair sentences under their own rule and under another, and as many others.

    Half as many again are fair clauses of a rule's own kind, which no topic tells apart.
    """
    distinct = {own.text: own for own in terms if len(own.text.split()) >= _FEWEST_WORDS_OF_A_TERM}
    ordered = shuffled(distinct.values(), lambda own: own.text, seed)
    unfair = [own for own in ordered if own.unfair_kinds & _TERMS_RULES.keys()][:count]
    for term, fair in zip(unfair, (own for own in ordered if not own.unfair_kinds), strict=False):
        kinds = shuffled(_TERMS_RULES, lambda kind: (kind, term.text), seed)
        own = next(_TERMS_RULES[kind] for kind in kinds if kind in term.unfair_kinds)
        other = next(_TERMS_RULES[kind] for kind in kinds if kind not in term.unfair_kinds)
        yield Example("unfair_tos", term.document, Question(term.text, own), "violated")
        yield Example("unfair_tos", term.document, Question(term.text, other), "satisfied")
        yield Example("unfair_tos", fair.document, Question(fair.text, own), "satisfied")
    kept = [own for own in ordered if own.fair_kinds & _TERMS_RULES.keys() and not own.unfair_kinds]
    for term in kept[: count // 2]:
        rule = _TERMS_RULES[min(term.fair_kinds & _TERMS_RULES.keys())]
        yield Example("unfair_tos", term.document, Question(term.text, rule), "followed")


def label_of(is_violated: bool) -> Label:
    return "violated" if is_violated else "followed"


def _nearest(rules: list[str], count: int = 5) -> Callable[[str], list[str]]:
    """By shared words, so that the judge's training needs no encoder."""
    rules = list(dict.fromkeys(rules))
    vectoriser = TfidfVectorizer(stop_words="english")
    vectors = vectoriser.fit_transform(rules)

    def nearest(text: str) -> list[str]:
        scores = (vectors @ vectoriser.transform([text]).T).toarray()[:, 0]
        return [rules[at] for at in (-scores).argsort(kind="stable")[:count]]

    return nearest
