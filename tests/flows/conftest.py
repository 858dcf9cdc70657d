import pytest

from tests.flows.harness import prepare


@pytest.fixture
def grid(workspace):
    prepare(workspace)
    return workspace
