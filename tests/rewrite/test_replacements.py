import pytest

from lscg.rewrite.replacements import with_listed_replacements
from lscg.rewrite.splicing import article_for
from lscg.words.entry import Entry
from lscg.words.wordlist import WordList


@pytest.mark.parametrize(
    ("entry", "replacement", "source", "expected"),
    [
        ("utilize", "use", "We utilized it.", "We used it."),
        ("utilize", "use", "Utilizing it helps.", "Using it helps."),
        ("utilize", "use", "SHE UTILIZES IT", "SHE USES IT"),
        ("utilize", "make use of", "We utilized it.", "We made use of it."),
        ("select", "choose", "We selected it.", "We chose it."),
        ("select", "choose", "It was not selected.", "It was not chosen."),
        ("buy", "get", "She bought it.", "She got it."),
        ("kid", "child", "The kids' toys", "The children's toys"),
        ("child", "kid", "The children's toys", "The kids' toys"),
        ("kid", "child", "A kid's toy", "A child's toy"),
        ("whitelist", "allowlist", "It is whitelisted.", "It is allowlisted."),
        ("free trial", "test period", "Two free trials end.", "Two test periods end."),
        ("free trial", "test period", "Start a Free Trial", "Start a Test Period"),
        ("opinion", "point of view", "Both opinions count.", "Both points of view count."),
        ("big", "enormous", "a bigger one", "a more enormous one"),
        (
            "cheap",
            "affordable",
            "A cheap room, a cheap bed",
            "An affordable room, an affordable bed",
        ),
        ("error", "fault", "It is an error.", "It is a fault."),
        ("error", "fault", "Is plan A error prone?", "Is plan A fault prone?"),
        ("github", "GitLab", "Use github.", "Use GitLab."),
        ("phone", "iPhone", "Phones ring.", "iPhones ring."),
        ("ASAP", "soon", "Call ASAP.", "Call soon."),
        ("very", "", "It is a very old car.", "It is an old car."),
        ("basically", "", "Basically, it works.", "It works."),
        ("basically", "", "It works, basically.", "It works."),
        ("basically", "", "It is, basically, done.", "It is done."),
        ("basically", "", "It is \u2014 basically \u2014 done.", "It is done."),
        ("very", "", "It is a very, very old car.", "It is an old car."),
        ("very", "", "Very, very good.", "Good."),
        ("etc.", "and so on", "Pens, ink, etc.", "Pens, ink, and so on."),
        ("etc.", "and so on", "Pens, etc. Then go.", "Pens, and so on. Then go."),
        ("etc.", "and so on", "Pens, etc. are here.", "Pens, and so on are here."),
        ("e.g.", "such as", "Cities, e.g. Paris", "Cities, such as Paris"),
        ("&", "and", "Salt&pepper", "Salt and pepper"),
    ],
)
def test_a_replacement_is_made_to_fit(entry, replacement, source, expected):
    assert with_listed_replacements(source, WordList([Entry(entry, replacement)])) == expected


@pytest.mark.parametrize("also_banned", ["use", "use it"])
def test_a_replacement_that_is_banned_too_is_skipped(also_banned):
    words = WordList([Entry("utilize", "use"), Entry("big", "large"), also_banned])
    assert with_listed_replacements("Big firms utilize it.", words) == "Large firms utilize it."


@pytest.mark.parametrize("source", ["Please.", 'He said "please".', 'He said, "Please!"'])
def test_a_whole_sentence_or_quotation_is_not_left_out(source):
    assert with_listed_replacements(source, WordList([Entry("please", "")])) == source


def test_replacements_that_point_at_each_other_end():
    words = WordList([Entry("big", "large"), Entry("large", "big")])
    assert with_listed_replacements("big and large", words) == "big and large"


def test_a_word_that_only_shares_the_stem_is_left_to_the_model():
    words = WordList([Entry("utilize", "use")], match="stem")
    assert with_listed_replacements("Utilization rose.", words) == "Utilization rose."


def test_the_longer_of_two_overlapping_entries_wins():
    words = WordList([Entry("free", "open"), Entry("free trial", "demo")])
    assert with_listed_replacements("Get a free trial.", words) == "Get a demo."


def test_the_article_follows_the_sound():
    for word in ("hour", "unusual", "uninvited", "umbrella", "SQL", "8", "egg"):
        assert article_for(word) == "an", word
    for word in ("house", "user", "unit", "European", "one-off", "URL", "NASA"):
        assert article_for(word) == "a", word
