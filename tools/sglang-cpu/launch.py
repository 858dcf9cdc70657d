"""Start unmodified SGLang on a plain CPU. Spawned workers re-import this file."""

import importlib.machinery
import sys
import types

import torch

# PyPI's torchvision cannot load its C++ ops beside CPU-only torch. SGLang imports
# torchvision, but text models never call these two ops, so declaring them is enough.
for op in ("nms", "qnms"):
    torch.library.define(
        f"torchvision::{op}", "(Tensor dets, Tensor scores, float iou_threshold) -> Tensor"
    )


# SGLang imports names from its compiled CPU kernels. They import here, and raise if called.
def _missing(name):
    if name.startswith("__"):
        raise AttributeError(name)

    def op(*args, **kwargs):
        raise NotImplementedError(f"sgl_kernel.{name} is not available on this machine")

    return op


stub = types.ModuleType("sgl_kernel")
stub.__spec__ = importlib.machinery.ModuleSpec("sgl_kernel", None)
stub.__getattr__ = _missing
sys.modules["sgl_kernel"] = stub

if __name__ == "__main__":
    from sglang.cli.main import main

    main()
