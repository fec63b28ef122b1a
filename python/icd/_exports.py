"""Estimators that come from exports, and not from a table."""

import json
import os
from collections.abc import Sequence
from typing import Any

from . import _engine
from ._classifier import DistilledClassifier
from ._estimator import Path
from ._network import Bridge, Network
from ._regressor import DistilledRegressor


def load(path: Path, *, model: Network | None = None, device: str = "auto") -> DistilledClassifier | DistilledRegressor:
    """Reads an export. One that was distilled through a `Network` needs that again as `model`."""
    fitted = _engine.load(os.fspath(path), device, None if model is None else Bridge(model))
    kind = DistilledRegressor if "numeric_label" in json.loads(fitted.files()[1]) else DistilledClassifier
    return kind(model="auto" if model is None else model, device=device)._adopt_export(fitted)


def merge(paths: Sequence[Path], **parameters: Any) -> DistilledClassifier:
    """Joins exports of one table from several sites. The parameters are those of `DistilledClassifier`."""
    estimator = DistilledClassifier(**parameters)
    return estimator._adopt_export(estimator._distil([], {"from": [os.fspath(path) for path in paths]}))
