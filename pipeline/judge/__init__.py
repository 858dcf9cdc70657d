"""Judges of whether a rewrite keeps its source's meaning. deepeval appears only here."""

import os

# deepeval reads these when it is first imported. It would otherwise call home, load any `.env`
# file, and write `.deepeval/` into the current folder.
os.environ.update(
    DEEPEVAL_TELEMETRY_OPT_OUT="1",
    DEEPEVAL_DISABLE_DOTENV="1",
    DEEPEVAL_DISABLE_LEGACY_KEYFILE="1",
)
