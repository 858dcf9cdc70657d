"""Where things are, relative to the workspace. dvc.yaml names the same paths."""

import os
from pathlib import Path

# `dvc exp run --temp` and `--queue` work in a copy under .dvc/, which they then discard.
_ROOT = Path(os.environ.get("DVC_ROOT", "")).resolve()
HOME = _ROOT if Path.cwd().is_relative_to(_ROOT / ".dvc") else Path()
"""The workspace itself, which keeps what all its experiments share."""

PARAMS = Path("params.yaml")
GEM_ORIGIN = Path("data/origins/gem.yaml")
RULE_ORIGINS = [
    Path(f"data/origins/{name}.yaml")
    for name in ("moral_stories", "or_sharc_rules", "or_sharc_cases")
]

# Outside DVC, which deletes a stage's outputs before it runs.
DOWNLOADS = HOME / "data/downloads"
STORE = HOME / "data/replies.duckdb"
RUNS = HOME / "data/runs"
LOGS = HOME / "data/logs"
SEARCH_PROGRESS = HOME / "data/search"
RULE_VECTORS = HOME / "data/rule_vectors"
JUDGE_STATES = HOME / "data/judge_states"

OWN_STRATEGIES = Path("plugins/strategies")
OWN_MODERATOR_STRATEGIES = Path("plugins/moderator_strategies")
OWN_ENGINES = Path("plugins/engines")
PLUGIN_FOLDERS = (
    OWN_STRATEGIES,
    OWN_MODERATOR_STRATEGIES,
    OWN_ENGINES,
    Path("plugins/filters"),
    Path("plugins/tasks"),
)
OWN_TABLES = Path("data/tasks")
OWN_METRICS = Path("metrics/tasks")

ENGINES = Path("data/engines.json")
MODERATOR_ENGINES = Path("data/moderator_engines.json")
SENTENCES = Path("data/sources/sentences.parquet")
VOCABULARY = Path("data/sources/vocabulary.parquet")
DEFINITIONS = Path("data/sources/definitions.parquet")
HYPERNYMS = Path("data/sources/hypernyms.parquet")
LEMMAS = Path("data/sources/lemmas.parquet")
HOLDOUT = Path("data/holdout.parquet")
COMMONNET = Path("data/commonnet.parquet")
EMBEDDINGS = Path("data/embeddings.parquet")
WORD_EMBEDDINGS = Path("data/word_embeddings.parquet")
RAG = Path("data/rag.json")
UNSEEN_WORDS = Path("data/unseen_words.parquet")
DOUBTS = Path("data/doubts.parquet")
BASELINES = Path("data/baselines.parquet")
TRIALS = Path("data/word_checker.parquet")
REWRITES = Path("data/moderator.parquet")
JUDGED = Path("data/moderator_judged.parquet")

NETWORK = Path("models/focusnet/network.safetensors")
HEAD = Path("models/focusnet/head.skops")
LATE = Path("models/late/network.safetensors")

STUDY_COMMONNET = Path("data/studies/commonnet.parquet")
STUDY_PROBES = Path("data/studies/probes.parquet")
STUDY_EMBEDDINGS = Path("data/studies/embeddings.parquet")
EXTRACTIONS = Path("data/studies/extractions.parquet")
SMALL_TRIALS = Path("data/studies/small_models.parquet")

PAPER_NETWORK = Path("models/paper_focusnet/network.safetensors")
PAPER_HEAD = Path("models/paper_focusnet/head.skops")
CHAT_REWRITES = Path("data/studies/chat_moderator.parquet")

RULES = Path("data/rules/rules.parquet")
RULE_CASES = Path("data/rules/cases.parquet")
RULE_SHORTLISTS = Path("data/rules/shortlists.parquet")
RULE_TRIALS = Path("data/rules/trials.parquet")

RULE_ADAPTER = Path("models/rule_judge/adapter.safetensors")
JUDGE_HEAD = Path("models/rule_judge/head.safetensors")

REPORT = Path("reports/report.html")
HEADLINE = Path("metrics/plots/headline.svg")


def origin(name: str) -> Path:
    return Path(f"data/origins/{name}.yaml")


def pool(size: int, *, shared: bool = False) -> Path:
    return Path("data/pools", "shared" if shared else "", f"f{size}.parquet")


def shortlists(filter_name: str, *, shared: bool = False) -> Path:
    return Path("data/shortlists", "shared" if shared else "", f"{filter_name}.parquet")


def chat_outcomes(part: str) -> Path:
    return metrics(f"chat_models/{part}").with_suffix(".parquet")


def guard_trials(size: int) -> Path:
    return metrics(f"guard/f{size}").with_suffix(".parquet")


def replies(name: str) -> Path:
    """The calls of one stage, for DVC to carry."""
    return Path(f"data/replies/{name}.parquet")


def metrics(name: str) -> Path:
    return Path(f"metrics/{name}.json")


def plot(name: str) -> Path:
    return Path(f"metrics/plots/{name}.csv")


def study_network(name: str) -> Path:
    return Path(f"models/studies/{name}.safetensors")
