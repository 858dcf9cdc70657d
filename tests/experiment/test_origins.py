import hashlib
import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from lscg.errors import LscgError
from pipeline import paths
from pipeline.command import load_params
from pipeline.data.sources.commongen import read_commongen
from pipeline.data.sources.corpus import Definition, Sentence
from pipeline.data.sources.origin import Archive, Origin, UnreachableError, read_origin
from pipeline.data.sources.wordnet import read_hypernyms, read_lemmas, read_wordnet
from pipeline.stages import holdout, sources
from tests.support import ROOT, Handler, edit_params, serving

pytestmark = pytest.mark.usefixtures("workspace")

COMMONGEN = {
    "commongen.train.jsonl": '{"concept_set": "run#dog", "scene": [" A dog runs. "], "x": 1, }\n',
    "commongen.dev.jsonl": '{"concept_set": "tie#tie#neck", "scene": ["Tie a neck tie."]}\n',
    "commongen.test_noref.jsonl": '{"concept_set": "cat#nap"}\n',
}


def zipped(members, folder="", compression=zipfile.ZIP_STORED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, text in members.items():
            archive.writestr(folder + name, text)
    return buffer.getvalue()


def sha256(content):
    return hashlib.sha256(content).hexdigest()


GOOD = zipped(COMMONGEN)
LISTING = "".join(f"{sha256(text.encode())}  {name}\n" for name, text in sorted(COMMONGEN.items()))
CHECKSUMS = [{"sha256": sha256(GOOD)}, {"content_sha256": sha256(LISTING.encode())}]


def origin(url, checksum=CHECKSUMS[0], rows=None):
    return Origin(file="data.zip", url=url, rows=rows or {"train_sentences": 1}, **checksum)


def file_server(content, status=200, **headers):
    class Files(Handler):
        def do_GET(self):
            if self.path == "/moved":
                self.send(302, b"", Location="/data.zip")
            else:
                self.send(status, content, **headers)

    return serving(Files)


@pytest.fixture
def mirrored(tmp_path, monkeypatch, dead_url):
    """Puts an archive in the mirror, for an origin that can't be reached."""

    def put(content, rows=None):
        monkeypatch.setenv("LSCG_MIRROR", str(tmp_path))
        (tmp_path / "data.zip").write_bytes(content)
        return origin(dead_url, rows=rows)

    return put


@pytest.mark.parametrize("checksum", CHECKSUMS)
def test_a_download_is_read_and_kept(checksum, dead_url):
    with file_server(GOOD) as url:
        corpus = read_commongen(Archive(origin(f"{url}/moved", checksum)))
    assert corpus.sentences == [
        Sentence("dev", "Tie a neck tie.", ("neck", "tie")),
        Sentence("train", "A dog runs.", ("dog", "run")),
    ]
    assert corpus.vocabulary == ["cat", "dog", "nap", "neck", "run", "tie"]
    assert read_commongen(Archive(origin(dead_url, checksum))) == corpus


@pytest.mark.parametrize("checksum", CHECKSUMS)
@pytest.mark.parametrize(
    ("content", "headers"),
    [
        (GOOD.replace(b"A dog", b"A hog"), {}),
        (zipped({**COMMONGEN, "commongen.dev.jsonl": ""}), {}),
        (b"<html>Please sign in</html>", {}),
        (GOOD[:100], {}),
        (GOOD[:100], {"Content-Length": len(GOOD)}),
    ],
    ids=["flipped byte", "other content", "web page", "short file", "dropped connection"],
)
def test_a_bad_download_is_refused_and_not_kept(content, headers, checksum):
    with file_server(content, **headers) as url, pytest.raises(LscgError, match="cut off") as error:
        Archive(origin(url, checksum))
    assert not isinstance(error.value, UnreachableError)
    assert not list(paths.DOWNLOADS.glob("*"))


def test_a_damaged_earlier_download_is_replaced():
    paths.DOWNLOADS.mkdir()
    (paths.DOWNLOADS / "data.zip").write_bytes(GOOD[:50])
    with file_server(GOOD) as url:
        assert Archive(origin(url)).path.read_bytes() == GOOD


def test_a_missing_file_names_the_way_out():
    with file_server(b"", 404) as url, pytest.raises(UnreachableError, match=r"404.*LSCG_MIRROR"):
        Archive(origin(url))


def test_a_repacked_mirror_copy_gives_the_same_corpus(mirrored):
    original = read_commongen(Archive(mirrored(GOOD)))
    shuffled = {name: text.replace("run#dog", "dog#run") for name, text in COMMONGEN.items()}
    repacked = zipped(shuffled, "nested/", zipfile.ZIP_DEFLATED)
    assert read_commongen(Archive(mirrored(repacked))) == original


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (GOOD[:100], "not a whole zip"),
        (zipped({"other": ""}), r"holds no commongen\.train"),
        (zipped({**COMMONGEN, "commongen.train.jsonl": ""}), "has 0 train_sentences, not 1"),
        (zipped({**COMMONGEN, "commongen.dev.jsonl": '\n{"a": 1}'}), r"line 2 of commongen\.dev"),
    ],
    ids=["cut off", "other files", "too few rows", "other schema"],
)
def test_a_bad_mirror_copy_is_refused(mirrored, content, message):
    with pytest.raises(LscgError, match=message):
        read_commongen(Archive(mirrored(content)))


def test_a_mirror_that_is_no_folder_is_named(monkeypatch, dead_url):
    monkeypatch.setenv("LSCG_MIRROR", "nowhere")
    with pytest.raises(LscgError, match="LSCG_MIRROR names nowhere"):
        Archive(origin(dead_url))


def test_an_unreachable_corpus_is_never_replaced(workspace, dead_url):
    Path("gone.yaml").write_text(origin(dead_url).model_dump_json())
    edit_params(workspace, {"sources.corpus": "gone.yaml"})
    with pytest.raises(UnreachableError):
        sources.main(load_params())
    assert not paths.SENTENCES.exists()
    fetch = subprocess.run(
        [sys.executable, "-m", "pipeline.commands.fetch"], capture_output=True, text=True
    )
    assert (fetch.returncode, dead_url in fetch.stderr) == (3, True)


def test_gems_samples_become_the_test_sentences(workspace, mirrored):
    row = {"concepts": ["run", "dog"], "target": "A dog runs."}
    other = {"concepts": ["neck"], "target": "A neck."}
    samples = {
        "train_common_gen_RandomSample500.json": json.dumps([row, row]),
        "validation_common_gen_RandomSample500.json": json.dumps({"common_gen": [other, other]}),
    }
    grid = {"simple": {"sizes": [1], "sentences": 4, "temperature": 0.2}}
    grids = {"word_checker.strategies": grid, "moderator.strategies": grid}
    edit_params(workspace, {"holdout.sample": "gem", "holdout.sentences": 4, **grids})
    gem = mirrored(zipped({**COMMONGEN, **samples}), rows={"dev_sentences": 2})
    paths.GEM_ORIGIN.write_text(gem.model_dump_json())
    sources.main(load_params())
    with pytest.raises(LscgError, match="CommonGen, which is not the corpus"):
        holdout.main(load_params())

    Path("commongen.yaml").write_text(origin(gem.url).model_dump_json())
    edit_params(workspace, {"sources.corpus": "commongen.yaml"})
    sources.main(load_params())
    holdout.main(load_params())
    assert list(pd.read_parquet(paths.HOLDOUT)["sentence"]) == ["A neck."] * 2 + ["A dog runs."] * 2


@pytest.fixture
def lax_umask():
    before = os.umask(0o002)
    yield
    os.umask(before)


def test_wordnet_gives_each_part_of_speech_before_rarer_material(mirrored, lax_umask):
    animal = "00000000 00 n 01 animal 0 000 | a creature\n"
    dog = f'{len(animal):08} 00 n 01 dog 0 001 @ 00000000 n 0000 | a pet; "the dog barked"\n'
    parts = ("noun", "verb", "adj", "adv")
    files = {
        name: "" for part in parts for name in (f"data.{part}", f"index.{part}", f"{part}.exc")
    }
    files |= {
        "lexnames": "00\tall\t1\n",
        "data.noun": animal + dog,
        "data.verb": "00000000 00 v 01 dog 0 000 00 | to follow closely\n",
        "index.noun": f"animal n 1 0 1 0 00000000\ndog n 1 1 @ 1 0 {len(animal):08}\n",
        "index.verb": "dog v 1 0 1 0 00000000\n",
    }
    archive = Archive(mirrored(zipped(files, "wordnet/"), rows={"synsets": 3}))
    texts = ["a pet", "to follow closely", "a creature", "the dog barked"]
    expected = [Definition("dog", text, rank) for rank, text in enumerate(texts)]
    assert read_wordnet(archive, ["dog", "zorblat"]) == expected
    assert read_hypernyms(archive, ["dog", "animal"]) == [Definition("dog", "a creature", 0)]
    assert sorted(read_lemmas(archive)) == ["animal", "dog"]


def test_the_shipped_origins_use_https():
    urls = [read_origin(path).url for path in (ROOT / "data/origins").iterdir()]
    assert {url.split(":")[0] for url in urls} == {"https"}


def test_a_plain_file_is_its_own_only_member():
    content = "caf\u00e9\n".encode()
    with file_server(content) as url:
        plain = Origin(file="a.conllu", url=f"{url}/a.conllu", sha256=sha256(content), rows={})
        assert Archive(plain).text("a.conllu") == "caf\u00e9\n"
