"""The matching modes against the corrected lemmas of UD English EWT."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks._common import print_table, run
from lscg.words.morphology import stem
from lscg.words.spellings import MatchMode
from lscg.words.wordlist import WordList, entries_in
from pipeline.data.sources.origin import Archive, read_origin

Rule = Callable[[str], set[str]]


def content_words(conllu: str, *, misspelt: bool) -> Iterator[tuple[str, str]]:
    """The form and lemma of each noun, verb and adjective that is made of letters."""
    for line in conllu.lower().split("\n"):
        if line[:1].isdigit():
            _, form, lemma, part, _, features, *_ = line.split("\t")
            wanted = misspelt or not ("typo=yes" in features or "abbr=yes" in features)
            if wanted and part in ("noun", "verb", "adj") and (form + lemma).isalpha():
                yield form, lemma


def score(rule: Rule, words: list[tuple[str, str]]) -> tuple[float, float]:
    """A reported entry is right if it is the word itself, or its lemma anywhere in the set."""
    right: dict[str, set[str]] = defaultdict(set)
    for form, lemma in words:
        right[form] |= {form, lemma}
    found = {form: rule(form) for form in right}
    inflected = [lemma in found[form] for form, lemma in words if form != lemma]
    reported = [entry in right[form] for form, _ in words for entry in found[form]]
    return sum(inflected) / len(inflected), sum(reported) / len(reported)


def rules_for(listed: set[str]) -> dict[str, Rule]:
    def mode(match: MatchMode) -> Rule:
        words = WordList(sorted(listed), match=match)
        return lambda form: entries_in(words, form)

    by_stem = defaultdict(set)
    for lemma in listed:
        by_stem[stem(lemma)].add(lemma)
    return {
        "`inflection`": mode("inflection"),
        "`stem` (stem or lemma)": mode("stem"),
        "Snowball stems alone": lambda form: by_stem[stem(form)],
        "`exact`": mode("exact"),
    }


def main() -> None:
    origin = read_origin(Path("data/origins/ewt.yaml"))
    archive = Archive(origin)
    conllu = archive.text(origin.file)
    archive.check_rows({"sentences": conllu.count("# sent_id")})
    for misspelt, title in ((False, "without"), (True, "with")):
        words = list(content_words(conllu, misspelt=misspelt))
        listed = {lemma for _, lemma in words}
        print_table(
            f"EWT dev {title} marked typos and abbreviations: {len(words):,} words, "
            f"{sum(form != lemma for form, lemma in words):,} inflected, {len(listed):,} entries",
            ["Rule", "Recall of inflected forms", "Precision"],
            [
                [name, *(f"{rate:.4f}" for rate in score(rule, words))]
                for name, rule in rules_for(listed).items()
            ],
        )


if __name__ == "__main__":
    run(main)
