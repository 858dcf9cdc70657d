"""Where things are, relative to the workspace. dvc.yaml names the same paths."""

from pathlib import Path

PARAMS = Path("params.yaml")
GEM_ORIGIN = Path("data/origins/gem.yaml")

# Outside DVC, which deletes a stage's outputs before it runs.
DOWNLOADS = Path("data/downloads")
STORE = Path("data/replies.duckdb")

ENGINES = Path("data/engines.json")
MODERATOR_ENGINES = Path("data/moderator_engines.json")
SENTENCES = Path("data/sources/sentences.parquet")
VOCABULARY = Path("data/sources/vocabulary.parquet")
DEFINITIONS = Path("data/sources/definitions.parquet")
HOLDOUT = Path("data/holdout.parquet")
COMMONNET = Path("data/commonnet.parquet")
EMBEDDINGS = Path("data/embeddings.parquet")
TRIALS = Path("data/word_checker.parquet")
REWRITES = Path("data/moderator.parquet")
JUDGED = Path("data/moderator_judged.parquet")

NETWORK = Path("models/focusnet/network.safetensors")
HEAD = Path("models/focusnet/head.skops")


def pool(size: int) -> Path:
    return Path(f"data/pools/f{size}.parquet")


def shortlists(filter_name: str) -> Path:
    return Path(f"data/shortlists/{filter_name}.parquet")


def metrics(name: str) -> Path:
    return Path(f"metrics/{name}.json")
