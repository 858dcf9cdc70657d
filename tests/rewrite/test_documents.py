import pytest
from hypothesis import given
from hypothesis import strategies as st

from lscg.documents.document import lines_of
from lscg.documents.markdown import read_text
from lscg.rewrite.passage import Passage
from lscg.words.entry import Entry
from lscg.words.wordlist import WordList
from tests.rewrite.fakes import engine_knowing, revised
from tests.support import ScriptedEngine

WORDS = WordList(["dog", "free trial", Entry("very", "")])
SYNONYMS = {"dog": "hound", "Dog": "Hound", "free trial": "test period"}


def rewritten(document, synonyms=SYNONYMS, **options):
    return revised(document, WORDS, engine_knowing(synonyms), **options).whole("mask")


@pytest.mark.parametrize(
    "document",
    [
        "# The dog\n\nText.  The dog runs.   More text.\n",
        "- a cat\n  * [x] the dog\r\n12) the dog\r",
        "> > The dog runs\n> > far.",
        "| pet | note |\n| --- | ---: |\n| dog   | the dog `a|b` |\n",
        "1\tthe dog\tcat\n",
        "The **dog** and the _dog_, a ~~dog~~ or [my dog](http://localhost/a_(b)).",
        "![The dog](a.png) and <b class='x'>the dog</b>[^1] <br> again",
        "Call `run()` for the dog at https://localhost/a?b=1, {name}.",
        "\t\tThe dog  runs.\f\n\n\n",
        "The dog is 3*4 feet, row[i] of H<sub>2</sub>O, un*believ*able.",
        "One<br>dog<br>two and `dict`s",
        "**Anna**'s dog and `run`'s dog and the **dog**'s toy",
        '{"note": "the dog runs"}',
        "The cat/dog door--dog flap--is shut.Dog owners wait.",
        "<pre>\nx = 1\n</pre>\nThe dog runs.",
        "Dog Walks in the Park\n=====\n",
        "Dr. Smith\u2019s dog said \u201chello\u201d.",
    ],
)
def test_only_the_words_change(document):
    result = rewritten(document)
    assert result.text == document.replace("dog", "hound").replace("Dog", "Hound")
    assert result.status == "rewritten"


def prompts_for(document, **options):
    engine = engine_knowing(SYNONYMS)
    revised(document, WORDS, engine, **options)
    return sorted(request.prompt for request in engine.requests)


def test_the_model_sees_offending_sentences_alone_and_without_layout():
    document = (
        "# Pets\n\n- Cats nap. Our **old**\tcat.\n- Cats eat. Mr. Li's *dog* likes `rm`. Bye."
    )
    assert prompts_for(document) == ["Mr. Li's [dog] likes X1."]


WRAPPED = "> It rained all day long and so the old dog\n> stayed in the house until the evening.\n"


def test_a_wrapped_sentence_is_read_whole_and_stays_wrapped():
    assert prompts_for(WRAPPED)[0].endswith("[dog] stayed in the house until the evening.")
    assert rewritten(WRAPPED).text == WRAPPED.replace("dog", "hound")


def test_lines_without_full_stops_are_not_one_sentence():
    captions = "a cat asleep on a sofa in the sun\na dog asleep on a rug by the fire\n"
    assert prompts_for(captions) == ["a [dog] asleep on a rug by the fire"]


@pytest.mark.parametrize(
    ("substitute", "expected"),
    [("test period", "Get a test\r\n  period today."), ("sample", "Get a\r\n  sample today.")],
)
def test_a_phrase_across_a_line_end_keeps_the_lines(substitute, expected):
    engine = engine_knowing({"free trial": substitute})
    lines = revised("Get a free\r\n  trial today.", WORDS, engine, unwrap=False).by_line("mask")
    assert "".join(line.text for line in lines) == expected
    assert [line.status for line in lines] == ["rewritten", "rewritten"]


def test_both_lines_of_an_unrepaired_phrase_say_so():
    lines = revised("Hi.\nGet a free\ntrial.\n", WORDS, engine_knowing({})).by_line("fail")
    assert [line.status for line in lines] == ["unchanged", "failed", "failed"]


def test_markup_inside_a_phrase_wraps_its_substitute():
    assert rewritten("Get a free **trial**.", {"free trial": "sample"}).text == "Get a **sample**."


def test_emphasis_goes_with_a_word_that_is_left_out():
    assert rewritten("It is **very** good.").text == "It is good."
    assert rewritten("It is a **very** old car.").text == "It is an old car."


@pytest.mark.parametrize(
    "code",
    [
        *("```py\n\ndog = 1\n```", "Run `dog`.", "See http://localhost/dog", "Set my_dog."),
        *("<pre>\n\ndog = 1\n</pre>", "<script>dog = 1</script>", "Run <code>a dog</code>."),
        *("Open /srv/dog/a.", "Open C:\\pets\\dog now.", "Open docs/dog.md.", "See dog.com."),
        *("Pass --no-dog.", "Call pets.dog()."),
    ],
)
def test_code_and_addresses_are_never_reworded(code):
    result = revised(f"{code}\n\nThe dog runs.", WORDS, engine_knowing(SYNONYMS)).whole("fail")
    assert (result.text, result.status) == (f"{code}\n\nThe hound runs.", "failed")
    assert "code" in result.reason


def test_a_reply_that_drops_code_gives_only_its_synonym():
    engine = ScriptedEngine(lambda _: "Feed the hound with it now.")
    result = revised("Feed the dog with `f` now.", WORDS, engine).whole("mask")
    assert result.text == "Feed the hound with `f` now."


def test_a_replacement_may_not_form_a_phrase_with_the_next_line():
    words = WordList([Entry("gratis", "free"), "free trial"])
    result = revised("It is gratis\ntrial ends", words, engine_knowing({"gratis": "costless"}))
    assert result.whole("mask").text == "It is costless\ntrial ends"


def test_two_rewrites_that_form_a_phrase_are_caught():
    words = WordList([Entry("gratis", "free"), Entry("test", "trial"), "free trial"])
    result = revised("gratis\ntest", words, engine_knowing({})).whole("mask")
    assert result.status == "masked"
    assert "new match" in result.reason


@pytest.mark.parametrize("document", ["A hot\r\ndog and a big pie", "> A big dog\n> rose blooms"])
def test_an_allowed_phrase_across_a_line_end_is_left_alone(document):
    words = WordList(["dog", Entry("big", "large")], allow=["hot dog", "dog rose"])
    result = revised(document, words, engine_knowing(SYNONYMS), unwrap=False).whole("mask")
    assert result.text == document.replace("big", "large")


def test_masking_goes_on_where_it_breaks_an_allowed_phrase():
    words = WordList(["red hot", "dog"], allow=["hot dog"])
    result = revised("A red hot dog.", words, engine_knowing({})).whole("mask")
    assert (result.text, result.status) == ("A " + "\u2588" * 7 + " \u2588\u2588\u2588.", "masked")


def test_a_very_long_sentence_is_sent_in_part():
    document = "the cat sat, " * 400 + "the dog ran, " + "on and on " * 400
    [prompt] = prompts_for(document)
    assert len(prompt.split()) <= 50
    assert rewritten(document).text == document.replace("dog", "hound")


def test_a_run_of_data_is_not_sent():
    assert prompts_for("a" * 100_000 + ",dog") == ["[dog]"]


PIECES = ["dog", "free", "trial", "very", "a", "Cat", " ", " ", " ", "\n", "\r\n", "\r", ". ", "- "]
PIECES += [
    "> ",
    "**",
    "_",
    "`",
    "```",
    "|",
    "[",
    "](x)",
    "<b>",
    "\u200b",
    "\u2028",
    "X1",
    "\t",
    "'",
]
DOCUMENTS = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@given(DOCUMENTS, st.booleans())
def test_any_document_comes_back_clean_with_its_lines(document, unwrap):
    lines = revised(document, WORDS, engine_knowing(SYNONYMS), unwrap=unwrap).by_line("mask")
    text = "".join(line.text for line in lines)
    assert not WORDS.find(text)
    assert "".join(line.source for line in lines) == document
    assert len(lines_of(text)) == len(lines)
    assert (text == document) == (not WORDS.find(document))


@given(DOCUMENTS, st.text(max_size=30))
def test_no_reply_gets_a_match_through(document, reply):
    result = revised(document, WORDS, ScriptedEngine(lambda _: reply + " dog"[: len(reply) % 5]))
    assert not WORDS.find(result.whole("mask").text)


@given(DOCUMENTS)
def test_an_edit_of_one_word_leaves_the_rest_of_a_passage_alone(document):
    prose = read_text(f"Old {document}").runs[0]
    passage = Passage(prose, 0, len(prose.text), str)
    written = prose.written(0, len(prose.text))
    assert passage.dressed(passage.plain.replace("Old", "New")) == written.replace("Old", "New")


@pytest.mark.parametrize(
    ("entry", "document", "expected"),
    [
        (Entry("do not", "don't"), "He did not, I do not.", "He didn't, I don't."),
        (Entry("we have", "we've"), "We had it, we have it.", "We had it, we've it."),
        (Entry("master", "main"), "Masters mastered it.", "Mains mastered it."),
        (
            Entry("carry out", "do"),
            "Carry out-trays in. Carry out it.",
            "Carry out-trays in. Do it.",
        ),
        (Entry("github", "GitHub"), "GITHUB and Github", "GitHub and GitHub"),
    ],
)
def test_a_replacement_makes_no_new_tense_word_or_case(entry, document, expected):
    assert revised(document, [entry], engine_knowing({})).whole("fail").text == expected
