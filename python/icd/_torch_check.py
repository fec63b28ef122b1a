"""Loads Torch's libraries for the engine to share, and refuses a release whose binary interface may differ."""

import os

# OpenMP reads these when Torch loads it. Its idle threads would otherwise spin on, and crawl on a busy computer.
if "OMP_WAIT_POLICY" not in os.environ:
    os.environ["OMP_WAIT_POLICY"] = "passive"
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")

import torch

from ._built import TORCH_VERSION

_WANTED = TORCH_VERSION.split(".")[:2]
if torch.__version__.split(".")[:2] != _WANTED:
    raise ImportError(
        f"This icd was built for torch {TORCH_VERSION}, but torch {torch.__version__} is installed. "
        f"Install 'torch=={'.'.join(_WANTED)}.*', or build icd for yours with "
        "'pip install --no-build-isolation --no-deps' on its source."
    )
