"""Networks made of the makers' own classifiers, which fetch their weights themselves.

Each follows one plain member of its package's ensemble, since the other members' preprocessing has no gradient.
`classifier()` is the package's estimator with those settings, ready for the distilled frame.
"""

import typing
from abc import ABC, abstractmethod
from functools import cached_property
from importlib.metadata import version
from inspect import signature
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ._network import Network

__all__ = ["KumoTabular", "TabICL", "TabPFN"]


def _with_weights(classifier: Any) -> Any:
    """A fit is how each package loads them."""
    return classifier.fit(np.eye(2), [0, 1])


def _varies(rows: Tensor) -> Tensor:
    """The packages drop the other columns."""
    return (rows.nan_to_num(-1) != rows[0].nan_to_num(-1)).any(0)


class _Adapter(ABC):
    def __init__(self, **settings: Any) -> None:
        """The settings go to the package's classifier, such as `model_path` or `device`."""
        self.settings = settings

    def for_columns(self, is_category: list[bool]) -> Network:
        """Both packages put a frame's categories before its numbers."""
        order = sorted(range(len(is_category)), key=lambda place: not is_category[place])

        def network(rows: Tensor, labels: Tensor, queries: Tensor) -> Tensor:
            # To them a missing category is an unknown one, unless some row lacks it too.
            is_unknown = queries.isnan() & torch.tensor(is_category) & ~rows.isnan().any(0)
            return self(rows[:, order], labels, queries.masked_fill(is_unknown, -1)[:, order])

        return network

    @abstractmethod
    def __call__(self, rows: Tensor, labels: Tensor, queries: Tensor) -> Tensor: ...

    def __getstate__(self) -> dict[str, Any]:
        return {"settings": self.settings}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{key}={value!r}' for key, value in self.settings.items())})"


class TabPFN(_Adapter):
    """For the `tabpfn` package: 9.2 to 10.5, or 0.1.11 for TabPFN v1 and `mini`."""

    def classifier(self) -> Any:
        return self._first_release() if self._is_first_release else self._current_release()

    def __call__(self, rows: Tensor, labels: Tensor, queries: Tensor) -> Tensor:
        loaded = self._loaded
        if self._is_first_release:
            logits: Tensor = loaded.fit(rows, labels, overwrite_warning=True).predict_proba(queries, return_logits=True)
            return logits
        network, device = loaded.models_[0], loaded.devices_[0]
        cells = torch.cat([rows, queries])[:, _varies(rows)]
        task = {"task_type": "multiclass"} if "task_type" in signature(network.forward).parameters else {}
        logits = network(cells[:, None].to(device), labels[:, None].float().to(device), **task)
        return torch.div(logits[:, 0], loaded.softmax_temperature_)

    @cached_property
    def _is_first_release(self) -> bool:
        return version("tabpfn").startswith("0.")

    @cached_property
    def _loaded(self) -> Any:
        loaded = (
            self._first_release(no_grad=False) if self._is_first_release else _with_weights(self._current_release())
        )
        (loaded.model[2] if self._is_first_release else loaded.models_[0]).requires_grad_(False)
        return loaded

    def _current_release(self) -> Any:
        from tabpfn import TabPFNClassifier
        from tabpfn.preprocessing import PreprocessorConfig

        plain = {
            "PREPROCESS_TRANSFORMS": [PreprocessorConfig("none", categorical_name="numeric")],
            "FINGERPRINT_FEATURE": False,
            "FEATURE_SHIFT_METHOD": None,
            "CLASS_SHIFT_METHOD": None,
            "MIN_UNIQUE_FOR_NUMERICAL_FEATURES": 0,  # Or else numbers with few values become categories.
            "OUTLIER_REMOVAL_STD": None,
        }
        usual = {"n_estimators": 1, "inference_precision": torch.float32, "ignore_pretraining_limits": True}
        return TabPFNClassifier(**(usual | {"inference_config": plain} | self.settings))

    def _first_release(self, **further: Any) -> Any:
        setattr(torch.nn.modules.transformer, "Optional", typing.Optional)  # noqa: B010 - It imports a name now gone.
        from tabpfn import TabPFNClassifier

        plain = {
            "N_ensemble_configurations": 1,
            "no_preprocess_mode": True,
            "feature_shift_decoder": False,
            "multiclass_decoder": "none",
        }
        return TabPFNClassifier(**(plain | self.settings | further))


def _spread(cells: Tensor, is_counted: Tensor, lost_freedom: int) -> tuple[Tensor, Tensor]:
    """Each column's mean and deviation, over the cells that are counted."""
    count = is_counted.sum(0)
    mean = (cells * is_counted).sum(0) / count
    variance = ((cells - mean) * is_counted).square().sum(0) / (count - lost_freedom).clamp_min(1)
    return mean, variance.clamp_min(1e-24).sqrt()


def _scaled(rows: Tensor, queries: Tensor, width: float) -> Tensor:
    """Two packages' scaling, with a gradient: it standardises, and softly bounds what lies `width` deviations out."""
    known = len(rows)
    cells = torch.cat([rows, queries])[:, _varies(rows)].nan_to_num(-1).double()
    every = torch.ones_like(cells[:known])
    mean, deviation = _spread(cells[:known], every, 0)
    cells = ((cells - mean) / (deviation + 1e-6)).clamp(-100, 100)
    mean, deviation = _spread(cells[:known], every, 1)
    mean, deviation = _spread(cells[:known], (cells[:known] - mean).abs() <= width * deviation, 1)
    cells = torch.maximum(cells, mean - width * deviation - cells.abs().log1p())
    return torch.minimum(cells, mean + width * deviation + cells.abs().log1p()).float()


class TabICL(_Adapter):
    """For the `tabicl` package, 2.2."""

    def classifier(self) -> Any:
        from tabicl import TabICLClassifier

        return TabICLClassifier(**({"n_estimators": 1, "norm_methods": "none", "use_amp": False} | self.settings))

    @cached_property
    def _loaded(self) -> Any:
        fitted = _with_weights(self.classifier())
        fitted.model_.train().requires_grad_(False)  # Only its pass for training keeps a graph. It has no dropout.
        return fitted

    def __call__(self, rows: Tensor, labels: Tensor, queries: Tensor) -> Tensor:
        loaded = self._loaded
        if labels.max() >= loaded.model_.max_classes:
            raise ValueError(f"TabICL has a gradient for at most {loaded.model_.max_classes} classes.")
        cells = _scaled(rows, queries, loaded.outlier_threshold)
        logits: Tensor = loaded.model_(cells[None].to(loaded.device_), labels[None].float().to(loaded.device_))
        return logits[0, :, : int(labels.max()) + 1] / float(loaded.softmax_temperature)


class KumoTabular(_Adapter):
    """For the `structured-data-models` package, 0.4, which has no scikit-learn estimator.

    Give `model()` the rows as a tensor, with `recipe()`. A category is its place in sorted order, or -1 if missing.
    """

    def model(self) -> Any:
        from sdm.models import KumoTabular as Model

        return Model(**({"task": "classification", "size": "small"} | self.settings))

    def recipe(self) -> Any:
        import sdm.processing as steps

        scaling = [steps.Standardize(eps=1e-6), steps.Clip(-100.0, 100.0), steps.ClipSigma(threshold=4.0, method="log")]
        return steps.Recipe(
            features=[steps.DropConstantColumns(), *scaling],
            target=[steps.AlignCategories(sort_by="value")],
            output=[steps.AverageEstimators(), steps.Softmax()],
        )

    def for_columns(self, is_category: list[bool]) -> Network:
        return self

    @cached_property
    def _loaded(self) -> Any:
        return next(iter(self.model().requires_grad_(False).models.values()))

    def __call__(self, rows: Tensor, labels: Tensor, queries: Tensor) -> Tensor:
        if labels.max() >= 10:
            raise ValueError("Kumo-Tabular has a gradient for at most 10 classes.")
        cells = _scaled(rows, queries, 4).to(next(self._loaded.parameters()).device)
        is_category = torch.zeros_like(cells[0], dtype=torch.bool)
        logits: Tensor = self._loaded(cells, labels.to(cells.device), is_category)
        return logits[:, : int(labels.max()) + 1]
