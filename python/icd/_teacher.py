"""Lets the engine ask a scikit-learn estimator about rows of its own choosing."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted, has_fit_parameter

from ._frames import DAY, engine_name

Cells = pd.DataFrame | NDArray[Any]

_ROWS_AT_ONCE = 4000  # An in-context model's memory grows with them.


def _is_fitted(estimator: Any) -> bool:
    if callable(getattr(estimator, "is_fitted", None)):  # CatBoost
        return bool(estimator.is_fitted())
    try:
        check_is_fitted(estimator)
    except NotFittedError:
        return False
    except (AttributeError, TypeError):  # It lacks scikit-learn's tags, or a method `fit`.
        return hasattr(estimator, "classes_") or not hasattr(estimator, "fit")
    return True


def unfitted_copy(estimator: Any) -> Any:
    """None if there can be no such thing."""
    copy = clone(estimator, safe=False)
    return None if _is_fitted(copy) else copy


def _weights_parameter(estimator: Any) -> str | None:
    if isinstance(estimator, Pipeline):
        name, last = estimator.steps[-1]
        inner = _weights_parameter(last)
        return inner and f"{name}__{inner}"
    return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None


def _taken(cells: Cells, rows: NDArray[Any] | slice) -> Cells:
    return cells.iloc[rows] if isinstance(cells, pd.DataFrame) else cells[rows]


def _mixed(column: "pd.Series[Any]", donors: NDArray[np.int32], numbers: NDArray[np.float64]) -> "pd.Series[Any]":
    """It keeps the column's dtype, by which many models know a category."""
    cells = column.iloc[donors].reset_index(drop=True)
    is_new = ~np.isnan(numbers)
    if not is_new.any():
        return cells
    values: Any = pd.Series(numbers[is_new])
    if cells.dtype.kind in "mM":
        values = pd.to_timedelta((values * (DAY / np.timedelta64(1, "s"))).round(), unit="s")
    if cells.dtype.kind == "M":
        values += pd.Timestamp(0, tz=getattr(cells.dtype, "tz", None))
    cells[is_new] = values.astype(cells.dtype).array
    return cells


class Teacher:
    """What the engine calls, on a thread of its own. An estimator that is not fitted yet is cloned."""

    def __init__(
        self,
        estimator: Any,
        cells: Cells,
        labels: NDArray[Any],
        weights: NDArray[np.float64] | None,
        as_given: Callable[[Cells], Any],
    ) -> None:
        if not hasattr(estimator, "predict"):
            raise ValueError(f"The teacher must be a model's name or have a method predict, unlike {estimator!r}.")
        self.is_fitted = _is_fitted(estimator)
        self._estimator, self._cells, self._labels, self._weights = estimator, cells, labels, weights
        self._as_given = as_given

    def __call__(
        self, learnt: bytearray, classes: list[str], donors: bytearray, numbers: bytearray, rows: int
    ) -> NDArray[np.float64]:
        """core/pipeline/teachers/callers_teacher.h describes the arguments. Matrices are in columns."""
        frame = pd.DataFrame(self._cells)
        whose, values = np.frombuffer(donors, np.int32).reshape(-1, rows), np.frombuffer(numbers).reshape(-1, rows)
        mixed = pd.concat([_mixed(own, whose[at], values[at]) for at, (_, own) in enumerate(frame.items())], axis=1)
        asked = mixed if isinstance(self._cells, pd.DataFrame) else mixed.to_numpy(self._cells.dtype)
        with torch.inference_mode(False):
            model = self._estimator if self.is_fitted else self._fitted_to(np.frombuffer(learnt, np.int32))
            parts = (_taken(asked, slice(first, first + _ROWS_AT_ONCE)) for first in range(0, rows, _ROWS_AT_ONCE))
            return np.asfortranarray(np.concatenate([self._answers(model, part, classes) for part in parts]), float)

    def _fitted_to(self, rows: NDArray[Any]) -> Any:
        model, further = clone(self._estimator), {}
        if self._weights is not None:
            weights = self._weights[rows]
            if name := _weights_parameter(model):
                further[name] = weights / weights.mean()
            else:
                rows = np.random.default_rng(0).choice(rows, len(rows), p=weights / weights.sum())
        model.fit(self._as_given(_taken(self._cells, rows)), self._labels[rows], **further)
        return model

    def _answers(self, model: Any, cells: Cells, classes: list[str]) -> NDArray[Any]:
        given = self._as_given(cells)
        if not classes:
            return np.asarray(model.predict(given)).reshape(len(cells), -1)
        if hasattr(model, "predict_proba"):
            own, shares = getattr(model, "classes_", np.unique(self._labels)), np.asarray(model.predict_proba(given))
        else:
            own, places = np.unique(np.ravel(model.predict(given)), return_inverse=True)
            shares = np.eye(len(own))[places]
        # By value, since 1, 1.0 and True are one class.
        places_of = {label: classes.index(engine_name(label)) for label in np.unique(self._labels)}
        if not set(own) <= set(places_of):
            raise ValueError(f"The teacher's classes are {np.asarray(own).tolist()}, but those of y are {classes}.")
        answers = np.zeros((len(cells), len(classes)))
        answers[:, [places_of[label] for label in own]] = shares
        return answers
