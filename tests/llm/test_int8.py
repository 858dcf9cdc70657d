import os
import subprocess
import sys

import pytest
import torch

from lscg.llm.embedded.int8 import Int8Linear
from lscg.llm.embedded.int8_kernels import product_with, unsigned
from lscg.llm.embedded.precision import WEIGHT_BITS, _fastest_on_cpu
from lscg.pretrained import use_onednn
from tests.support import ROOT

BITS = WEIGHT_BITS.get(_fastest_on_cpu())
pytestmark = pytest.mark.skipif(BITS is None, reason="the integer kernels need an x86 CPU")


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)


def error(linear, inputs):
    expected = linear(inputs)
    return (Int8Linear(linear, BITS)(inputs) - expected).norm(dim=-1) / expected.norm(dim=-1)


@pytest.mark.parametrize("columns", [256, 96, 33])
def test_outputs_are_close_for_small_and_large_tokens_alike(columns):
    inputs = torch.randn(1, 4, columns) * torch.tensor([0, 0.01, 1, 1000])[:, None]
    assert error(torch.nn.Linear(columns, 200), inputs).max() < 0.03


def test_an_outlying_channel_does_not_drown_the_rest():
    linear, inputs = torch.nn.Linear(1024, 64, bias=False), torch.randn(4, 1024)
    inputs[:, 0] = 100
    linear.weight.data[:, 0] = 0
    assert error(linear, inputs).max() < 0.08


def test_a_tokens_output_does_not_depend_on_its_batch():
    layer, inputs = Int8Linear(torch.nn.Linear(128, 64), BITS), torch.randn(5, 128)
    inputs[1] *= 1000
    assert torch.allclose(layer(inputs)[:1], layer(inputs[:1]), atol=1e-5)


def test_both_kernels_give_the_same_product():
    integers, scales = torch.randint(-63, 64, (40, 96), dtype=torch.int8), torch.rand(40)
    inputs = torch.randint(-127, 128, (3, 96)).float()
    expected = inputs @ integers.float().T * scales
    for bits in (7, 8):
        product = product_with(integers, scales, bits)(unsigned(inputs + 0.3))
        assert torch.allclose(product, expected, rtol=1e-4, atol=0.1)


def test_float32_layers_on_onednn_give_torchs_outputs():
    model = torch.nn.Sequential(torch.nn.Linear(33, 20), torch.nn.Linear(20, 7, bias=False))
    inputs = torch.randn(5, 2, 33).transpose(0, 1)
    with torch.inference_mode():
        expected = model(inputs)
        use_onednn(model)
        assert type(model[0]) is not torch.nn.Linear
        assert torch.allclose(model(inputs), expected, atol=1e-5)


@pytest.mark.parametrize("kernels", ["mkldnn", "onednn"])
def test_a_torch_without_the_private_kernels_computes_in_float32(monkeypatch, kernels):
    monkeypatch.setattr(torch.ops, kernels, object())
    model = torch.nn.Sequential(torch.nn.Linear(3, 2))
    use_onednn(model)
    assert type(model[0]) is torch.nn.Linear
    assert _fastest_on_cpu.__wrapped__() == "float32"


@pytest.mark.slow
def test_a_cpu_without_vnni_gets_weights_that_cannot_overflow():
    code = "from lscg.llm.embedded.int8 import sums_are_exact as exact; print(exact(8), exact(7))"
    limited = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=limited)
    assert printed.split() == [b"False", b"True"]
