import pytest

from lscg.errors import LscgError
from lscg.words.entry import Entry

WORDS = ["ski", "no", "NA", "free trial"]


@pytest.mark.parametrize(
    "text",
    [
        "ski\nno\nNA\nfree trial\n",
        "word\nski\nno\nNA\nfree trial\n",
        "banned_terms\nski\nno\nNA\nfree trial\n",
        "Acme 2025\n\nTerm\nski\nno\n\nNA\nfree trial\n",
        "Banned words\nword\nski\nno\nNA\nfree trial\n",
        "Blocklist\nWord\nski\nno\nNA\nfree trial\n\nTotal: 4\n",
        "# word,type\nski,a\nno,b\nNA,c\nfree trial,d\n",
        "ski,no,NA,free trial\n",
        "ski, no, NA, free trial\n",
        ",0\n0,ski\n1,no\n2,NA\n3,free trial\n",
        "1,ski,5\n2,no,4\n3,NA,3\n4,free trial,2\n",
        "ski,n/a\nno,4\nNA,3\nfree trial,2\nTotal,9\n",
        "mot-clé,fréquence\nski,1\nno,4\nNA,3\nfree trial,2\n",
        "sep=;\nid;Word\n1;ski\n2;no\n3;NA\n4;free trial\n",
        "word;score\nski;1,5\nno;2,5\nNA;3,5\nfree trial;4,5\n",
        "#|keyword\n1|ski\n2|no\n3|NA\n4|free trial\n",
        "Banned words,,\nOwner:,Legal,\n,,\n,Term,Type\n,ski,a\n,no,b\n,NA\n,free trial,c\n,,\n",
        "Banned words, 2025\nword,type\nski,a\nno,b\nNA,c\nfree trial,d\n",
        "# a comment, with a comma\nword,type\nski,a\nno,b\nword,type\nNA,c\nfree trial,d\n",
        'Word , Banned\n "ski" ,yes\n"no",yes\n="NA",yes\nfree trial,yes\n',
        "category,example,text\nx,y,ski\nx,y,no\nx,y,NA\nx,y,free trial\n",
        "category,thing\nx,ski\nx,no\nx,NA\nx,free trial\n",
    ],
)
def test_layouts_give_the_same_list(lists, text):
    assert lists.words("list.csv", text) == WORDS


@pytest.mark.parametrize(
    "words",
    [
        ["blacklist", "whitelist", "master"],
        ["avoid", "text", "name"],
        ["free trial", "term", "word"],
        ["New York", "Paris", "Rome"],
        ["ski", "said, his voice low", "1,000 times", "tl;dr", '12" nail'],
        ["420", "1.10", "007"],
    ],
)
def test_a_column_without_a_header_keeps_every_row(lists, words):
    assert lists.words("list.csv", "\n".join(words)) == words


@pytest.mark.parametrize(
    "header",
    [
        "word,replacement,note",
        "Don\u2019t say,Say,Why",
        "Instead of,Try,Comments",
        "Banned Term,Preferred Term,Reason for ban",
        "Word or phrase,Use instead,Notes",
        "from,to,description",
    ],
)
def test_replacements_and_notes_are_found_by_their_headers(lists, header):
    text = f'{header}\nutilize,use,"wordy,\nvague"\nassist,"aid, help",\nvery,(omit),\nski,,\n'
    assert lists.entries("list.csv", text) == [
        Entry("utilize", "use", "wordy, vague"),
        Entry("assist", "aid", "aid, help"),
        Entry("very", ""),
        Entry("ski"),
    ]


@pytest.mark.parametrize(
    ("text", "candidates"),
    [
        ("word,term\nski,swim\n", r"1 \('word'\), 2 \('term'\)"),
        ("utilize,use\nassist,help\n", r"1 \('utilize'\), 2 \('use'\)"),
        ("id,uk,us\n1,colour,color\n", r"2 \('uk'\), 3 \('us'\)"),
    ],
)
def test_an_ambiguous_column_names_the_candidates_and_the_flag(lists, text, candidates):
    with pytest.raises(LscgError, match=rf"{candidates}.*--words-column.*column="):
        lists.words("list.csv", text)


def test_a_column_is_chosen_by_name_or_number(lists):
    assert lists.words("list.csv", "uk,us\ncolour,color\n", column="US") == ["color"]
    assert lists.words("list.csv", "word,term\nski,swim\n", column="2") == ["swim"]
    assert lists.words("list.csv", "a,b\nc,d\n", column="1") == ["a", "c"]
    assert lists.words("list.csv", "sports\nski\n", column="sports") == ["ski"]


@pytest.mark.parametrize("column", ["colour", "0", "3", ""])
def test_a_missing_column_lists_the_real_ones(lists, column):
    with pytest.raises(LscgError, match=r"no column.*1 \('word'\), 2 \('note'\)"):
        lists.words("list.csv", "word,note\nski,x\n", column=column)


def test_total_is_a_word_unless_it_adds_up(lists):
    assert lists.words("list.csv", "ski,5\nswim,4\ntotal,3\n") == ["ski", "swim", "total"]
    assert lists.words("list.csv", "ski,5\nswim,4\ntotal,9\n") == ["ski", "swim"]


def test_damaged_rows_are_reported_and_the_rest_load(lists):
    text = 'word,note\nski,a,b\n,orphan\n#NAME?,x\n"open,x\nswim,y\n'
    reports = [(2, "'b'"), (3, "orphan"), (4, "#NAME?")]
    assert lists.words("list.csv", text, reports=reports) == ["ski", '"open', "swim"]


def test_doubtful_titles_and_headers_are_reported(lists):
    assert lists.words("list.csv", "text\nski\n", reports=[(1, "header")]) == ["ski"]
    assert lists.words("list.csv", "Acme Corp\n\nski\nno\n", reports=[(1, "title")]) == WORDS[:2]


def test_a_list_on_one_line_may_hold_a_header_word(lists):
    assert lists.words("list.csv", "ski,term,note\n") == ["ski", "term", "note"]
