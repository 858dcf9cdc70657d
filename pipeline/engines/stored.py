"""A model of params.yaml behind the reply store."""

from contextlib import closing
from functools import partial

from pipeline.engines import identity_of, open_engine
from pipeline.params import Model
from pipeline.store.replies import Store
from pipeline.store.stored_engine import StoredEngine


def stored_engine(store: Store, model: Model) -> closing[StoredEngine]:
    return closing(StoredEngine(store, identity_of(model), partial(open_engine, model)))
