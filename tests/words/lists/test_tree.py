import pytest

from lscg.errors import LscgError
from lscg.words.entry import Entry

WORDS = ["ski", "no"]
SWAPS = [Entry("utilize", "use"), Entry("assist", "aid", "aid, help")]


@pytest.mark.parametrize("name", ["list.json", "list.yaml"])
@pytest.mark.parametrize(
    "text",
    [
        '["ski", "no"]',
        "['ski', 'no']",
        '[["ski", 20], ["no", 10]]',
        '[["word", "count"], ["ski", 20], ["no", 10]]',
        '{"ski": 20, "no": 10}',
        '{"ski": true, "no": true}',
        '{"ski": null, "no": {}}',
        '[{"id": 1, "word": "ski"}, {"id": 2, "word": "no"}]',
        '[{"text": "ski"}, {"text": "no"}]',
        '[{"Word": "ski"}, {"term": "no"}]',
        '["ski", {"word": "no"}]',
        '{"version": 2, "team": "x", "tags": ["a"], "bannedWords": ["ski", "no"]}',
        '{"meta": {"owner": "x"}, "data": {"words": ["ski", "no"]}}',
        '{"name": "mine", "sport": ["ski"], "other": ["no"]}',
        '{"sport": {"winter": ["ski"]}, "type": ["no"]}',
        '{"categories": {"style": {"severity": 1, "words": ["ski", "no"]}}}',
        '[{"name": "sport", "words": ["ski"]}, {"name": "other", "words": ["no"]}]',
        '{"word": ["ski", "no"], "count": [1, 2]}',
        '{"word": {"0": "ski", "1": "no"}, "count": {"0": 1, "1": 2}}',
        '{"columns": ["word", "n"], "index": [0, 1], "data": [["ski", 1], ["no", 2]]}',
    ],
)
def test_shapes_give_the_same_list(lists, name, text):
    assert lists.entries(name, text) == [Entry(word) for word in WORDS]


@pytest.mark.parametrize("name", ["list.json", "list.yaml"])
@pytest.mark.parametrize(
    "text",
    [
        '{"utilize": "use", "assist": ["aid", "help"]}',
        '{"version": 1, "replacements": {"utilize": ["use"], "assist": ["aid", "help"]}}',
        '{"words": {"utilize": "use", "assist": "aid, help"}}',
        '{"style": {"utilize": "use"}, "tone": {"assist": "aid, help"}}',
        '[{"utilize": "use"}, {"assist": "aid, help"}]',
        '{"utilize": {"replacement": "use"}, "assist": {"alternatives": ["aid", "help"]}}',
        '[{"term": "utilize", "use": "use"}, {"term": "assist", "use": ["aid", "help"]}]',
    ],
)
def test_shapes_give_the_same_replacements(lists, name, text):
    assert lists.entries(name, text) == SWAPS


def test_words_that_look_like_settings_stay_words(lists):
    text = '{"name": "call", "version": "edition", "very": "", "ten": 10, "word": "term"}'
    assert lists.entries("list.json", text) == [
        Entry("name", "call"),
        Entry("version", "edition"),
        Entry("very", ""),
        Entry("ten", "10"),
        Entry("word", "term"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        '"ski"\n"no"\n',
        '{"word": "ski"}\n\n{"word": "no"}\n',
        '["ski", 2]\n["no", 1]\n',
        '// mine\n[\n "ski", /* and */\n "no",\n]\n',
        '```json\n["ski", "no"]\n```',
    ],
)
def test_json_lines_and_commented_json(lists, text):
    assert lists.words("list.jsonl", text) == WORDS


def test_yaml_scalars_stay_words(lists):
    words = ["no", "null", "NA", "on", "1.10", "~", "0x1F", "2024-01-01", "#ad", "!important"]
    assert lists.words("list.yml", "".join(f"- {word}\n" for word in words)) == words
    assert lists.words("list.yml", "- word: null\n- word: off\n") == ["null", "off"]
    assert lists.words("list.json", "[1.10, true, null, 1e3]") == ["1.10", "true", "1e3"]


@pytest.mark.parametrize(
    "text",
    [
        "---\n- ski\n---\n- no\n",
        "words:\n  - ski # why\n\t- no\n",
        "words: |\n  ski\n  no\n",
        "words: ski, no\n",
        "ski\nno\n",
        "ski:\nno:\n",
        "- &first {word: ski, level: 1}\n- {<<: *first, word: no}\n",
    ],
)
def test_yaml_layouts(lists, text):
    assert lists.words("list.yaml", text) == WORDS


def test_a_key_is_chosen_like_a_column(lists):
    records = '[{"uk": "colour", "us": "color"}, {"uk": "grey", "us": "gray"}]'
    with pytest.raises(LscgError, match=r"'uk'.*'us'.*--words-column"):
        lists.words("list.json", records)
    assert lists.words("list.json", records, column="us") == ["color", "gray"]
    assert lists.words("list.json", '{"en": ["ski"], "de": ["nein"]}', column="de") == ["nein"]
    with pytest.raises(LscgError, match="no key or column 'fr'"):
        lists.words("list.json", '{"en": ["ski"]}', column="fr")


def test_what_is_left_out_is_reported_by_line(lists):
    text = '{"banned": [\n{"word": "ski"},\n{"word": "", "note": "x"}],\n"allowed": ["walk"]}'
    assert lists.words("list.json", text, reports=[(3, "no 'word'"), (4, "allowed")]) == ["ski"]
    assert lists.words("list.yml", "ski: true\nrun: false\n", reports=[(2, "run")]) == ["ski"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("list.json", '[\n"ski"\n"no"]', r"list.json:3: not valid JSON"),
        ("list.json", '["\\ud83d"]', "half of a character"),
        ("list.yaml", "- ski\n- 'open\n- no\n", r"list.yaml:2: not valid YAML"),
        ("list.yaml", "- *ski\n", "needs quotes"),
        ("list.yaml", "- &a [*a]", "no anchor"),
    ],
)
def test_syntax_errors_name_the_line(lists, name, text, message):
    with pytest.raises(LscgError, match=message):
        lists.words(name, text)
