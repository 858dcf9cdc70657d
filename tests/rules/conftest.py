import pytest


@pytest.fixture
def fake_encoders(monkeypatch):
    from lscg.focus.rules import encoders
    from tests.rules.fakes import FakeEnsemble

    monkeypatch.setattr(encoders, "Ensemble", FakeEnsemble)
