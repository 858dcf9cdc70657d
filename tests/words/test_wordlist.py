import pickle
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lscg import Entry, LscgError, Match, WordList
from lscg.words.normalise import sentence_key


def found(entries, text, **options):
    matches = WordList(entries, **options).find(text)
    assert all(text[match.start : match.end] == match.text for match in matches)
    return [match.text for match in matches]


def test_a_match_names_its_span_and_entry():
    (match,) = WordList(["ski", "free trial"]).find("She skied.")
    assert match == Match(start=4, end=9, text="skied", entry="ski")
    assert repr(match) == "Match(start=4, end=9, text='skied', entry='ski')"


@pytest.mark.parametrize(
    ("entries", "text", "expected"),
    [
        (["art"], "The party had smart art.", ["art"]),
        (["fly", "mouse"], "Mice flew off.", ["Mice", "flew"]),
        (["build"], "The buildings and a building.", ["building"]),
        (["general", "policy"], "The generous police.", []),
        (["florp"], "florps, florped, florping, florper", ["florps", "florped", "florping"]),
        (["hiking"], "We hike, and go hiking.", ["hiking"]),
        (["owl"], "The owl\u2019s eye and the owls' nest.", ["owl", "owls"]),
        (["s", "re"], "It's here, they're here, re: plan S", ["re", "S"]),
        (["win", "don"], "He won't and I don't.", []),
        (["be"], "It isn't.", ["isn't"]),
        (["key"], "api_key, **key**, key-ring, keyring, key2", ["key", "key", "key"]),
    ],
)
def test_inflection(entries, text, expected):
    assert found(entries, text) == expected


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("exact", ["swim"]),
        ("inflection", ["swim", "swam"]),
        ("stem", ["swim", "swam", "university"]),
    ],
)
def test_modes(mode, expected):
    assert found(["swim", "universe"], "swim, swam, university", match=mode) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("took off", "TAKES  OFF", "take-offs", "take\noff", "take \r\n  off", "take-\noff"),
        *(
            "take\u00a0off",
            "take\u2011off",
            "take **off",
            "take\n> off",
            "take_off",
            "take\u2122 off",
        ),
    ],
)
def test_a_phrase_spans_these(text):
    assert found(["take off"], f"They {text} now") == [text]


@pytest.mark.parametrize(
    "text",
    [
        *("take. Off", "take, off", "take\n\noff", "take\r\n \r\noff", "take - off", "takeoff"),
        *("take\u2014off", "take\n- off", "take\n* off", "take it off", "take | off"),
    ],
)
def test_a_phrase_does_not_span_these(text):
    assert found(["take off"], f"They {text} now") == []


@pytest.mark.parametrize(
    ("entry", "text", "expected"),
    [
        ("C++", "C, C+ and c++.", ["c++"]),
        ("a.m.", "At 9 A.M. I am on plan a. M. is not.", ["A.M."]),
        (".NET", "A net for .net", [".net"]),
        ("R&D", "R and D, r&d", ["r&d"]),
        ("rock & roll", "rock & rolls", ["rock & rolls"]),
        ("--force", "- force, --force", ["--force"]),
        ("100%", "1100% or 100%", ["100%"]),
        ("f*ck", "f*ck", ["f*ck"]),
        ("mother-in-law", "mothers in law", ["mothers in law"]),
        ("wait\u2026", "wait... wait\u2026", ["wait...", "wait\u2026"]),
        ("\U0001f4a9", "a\U0001f4a9b", ["\U0001f4a9"]),
    ],
)
def test_entries_with_punctuation(entry, text, expected):
    assert found([entry], text) == expected


@pytest.mark.parametrize(
    ("entry", "text", "expected"),
    [
        ("tram", "\u0130stanbul \ufb01ne tram", "tram"),
        ("istanbul", "\u0130STANBUL", "\u0130STANBUL"),
        ("stra\u00dfe", "STRASSE", "STRASSE"),
        ("hidden", "\u200bhid\u00adde\u2060n\ufeff!", "hid\u00adde\u2060n"),
        ("won't fail", "won\u2019t fail", "won\u2019t fail"),
        ("fianc\u00e9", "fiance\u0301s, fiance", "fiance\u0301s"),
        ("acme", "\uff21cme\u2122", "\uff21cme"),
        ("\u043a\u043e\u0442", "\u041a\u041e\u0422 \u043a\u043e\u0442\u044b", "\u041a\u041e\u0422"),
        ("\u79d8\u5bc6", "\u8fd9\u662f\u79d8\u5bc6\u5417", "\u79d8\u5bc6"),
        ("\u0915\u092e", "\u0915\u092e\u093e \u0915\u092e", "\u0915\u092e"),
        ("ski", "\u6211ski\u4e86 \ud800", "ski"),
    ],
)
def test_unicode(entry, text, expected):
    assert found([entry], text) == [expected]


def test_every_entry_is_reported_in_text_order():
    words = WordList(["red leaves fall", "leave", "red leaf", "leaf", "red"])
    assert [(m.start, m.end, m.entry) for m in words.find("Red leaves fell")] == [
        (0, 3, "red"),
        (0, 10, "red leaf"),
        (0, 15, "red leaves fall"),
        (4, 10, "leave"),
        (4, 10, "leaf"),
    ]


@pytest.mark.parametrize(
    ("entries", "allow", "text", "starts"),
    [
        (["bull"], ["pit bull"], "Pit bulls and a bull", [16]),
        (["bull market"], ["pit bull"], "pit bull market", [4]),
        (["paint"], ["painting"], "painting, painted", [10]),
        (["glasses"], ["glass"], "glasses", [0]),
        (["glass"], ["glass"], "glasses, glass", []),
    ],
)
def test_an_allowed_entry_exempts_only_its_span(entries, allow, text, starts):
    assert [match.start for match in WordList(entries, allow=allow).find(text)] == starts


def test_repeats_merge_and_keep_their_advice():
    words = WordList([" Utilize ", "", Entry("utilize", "use"), Entry("UTILIZE", "x", "Plainer")])
    assert words.entries == (Entry("Utilize", "use", "Plainer"),)
    assert words.find("utilized") == [Match(0, 8, "utilized", "Utilize", "use", "Plainer")]


def test_mask_keeps_length_and_line_breaks():
    words = WordList(["free trial", "trial run"])
    assert words.mask("A free\r\ntrial run!", mask="#") == "A ####\r\n#########!"


def test_files_give_the_list_and_the_allow_list(tmp_path):
    (tmp_path / "ban.csv").write_text("word,replacement\nbull,ox\n")
    (tmp_path / "allow.txt").write_text("pit bull\n")
    words = WordList.from_file(str(tmp_path / "ban.csv"), allow=tmp_path / "allow.txt")
    assert words.find("pit bull, bulls") == [Match(10, 15, "bulls", "bull", "ox")]


def test_a_used_list_can_be_sent_to_another_process():
    words = WordList(["swim", "give up"], allow=["sink or swim"])
    expected = words.find("swam, gave up")
    assert len(expected) == 2
    assert pickle.loads(pickle.dumps(words)).find("swam, gave up") == expected


@pytest.mark.parametrize(
    ("build", "error", "message"),
    [
        (lambda: WordList([" ", "\u200b"]), LscgError, "empty"),
        (lambda: WordList("ski"), TypeError, "list of words"),
        (lambda: WordList(["ski"], allow="ski"), TypeError, "allow takes"),
        (lambda: WordList(["ski", float("nan")]), TypeError, "entry 2 is nan"),
        (lambda: WordList(["ski"], match="fuzzy"), LscgError, "exact, inflection, stem"),
        (lambda: WordList(["a" * 1001]), LscgError, "1,000 characters"),
        (lambda: WordList(["ski"]).find(b"ski"), TypeError, "not bytes"),
    ],
)
def test_mistakes_are_named(build, error, message):
    with pytest.raises(error, match=message):
        build()


FORMS = {
    "ski": ["ski", "skis", "skied", "skiing"],
    "swim": ["swims", "swam", "swum", "swimming"],
    "goose": ["goose", "geese"],
    "caf\u00e9": ["caf\u00e9", "caf\u00e9s"],
    "give up": ["gave up", "giving\nup", "gives-up"],
    "C++": ["C++"],
    "can't lose": ["can't lose", "can\u2019t lose"],
    None: ["skit", "table", "cafe", "upset", "\u0130zmir", "\u0130\u0130", "\u00dfs"],
}


@given(
    st.lists(st.sampled_from([(e, form) for e, forms in FORMS.items() for form in forms])),
    st.sampled_from([" ", ", ", "-", "\n", " (", ". ", "\u2014", "\u200b "]),
    st.sampled_from([str.lower, str.upper, str.title]),
    st.sampled_from(["NFC", "NFD", "NFKC"]),
    st.sampled_from(["", "\u200d", "\u00ad"]),
    st.sampled_from(["inflection", "stem"]),
)
def test_finds_exactly_what_was_planted(planted, separator, case, normal_form, invisible, mode):
    text, expected = "", []
    for entry, form in planted:
        written = invisible.join(unicodedata.normalize(normal_form, case(form)))
        if entry:
            expected.append(Match(len(text), len(text) + len(written), written, entry))
        text += written + separator
    assert WordList(filter(None, FORMS), match=mode).find(text) == expected


@given(st.text(min_size=1, max_size=12), st.sampled_from(["exact", "inflection"]))
def test_any_entry_matches_itself(text, mode):
    entry = " ".join(f"x{text}x".split())
    matches = WordList([entry], match=mode).find(f"({entry})")
    assert (1, len(entry) + 1) in [match[:2] for match in matches]


def test_sentence_key_ignores_only_case_spacing_and_punctuation():
    assert sentence_key("A dog's  bowl .") == sentence_key("a dog 's bowl")
    assert sentence_key("A dog runs") != sentence_key("A dog ran")
