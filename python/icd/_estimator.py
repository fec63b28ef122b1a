"""What the two scikit-learn estimators share."""

import json
import os
import unicodedata
import warnings
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    check_random_state,
    column_or_1d,
    validate_data,
)
from tqdm.auto import tqdm

from . import _engine
from ._frames import Column, columns_of, frame_of, originals_of
from ._network import Bridge, Network

Path = str | os.PathLike[str]
Table = pd.DataFrame | ArrayLike

_PICKLE_VERSION = 1
_WEIGHTS = "sample_weight"


def engine_name(value: object) -> str:
    return unicodedata.normalize("NFC", str(value))


def _plain(value: object) -> object:
    """For JSON. The engine refuses whatever is no number, and names the parameter."""
    return value.item() if isinstance(value, np.generic) else repr(value)


class Estimator(BaseEstimator):  # type: ignore[misc]
    feature_names_in_: NDArray[Any]
    context_: pd.DataFrame
    scores_: dict[str, Any]
    closeness_: dict[str, Any] | None
    audit_: dict[str, Any] | None
    sample_weight_: NDArray[np.float64] | None
    notes_: list[str]

    def __init__(
        self,
        points: int | None = None,
        *,
        model: Path | Network = "auto",
        steps: int | None = None,
        minutes: float | None = None,
        recipe: str = "best",
        realistic: bool = False,
        portable: bool = False,
        no_copies: bool = False,
        all_rows: bool | None = None,
        min_group: int | None = None,
        device: str = "auto",
        progress: bool | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.points = points
        self.model = model
        self.steps = steps
        self.minutes = minutes
        self.recipe = recipe
        self.realistic = realistic
        self.portable = portable
        self.no_copies = no_copies
        self.all_rows = all_rows
        self.min_group = min_group
        self.device = device
        self.progress = progress
        self.random_state = random_state

    def save(self, path: Path) -> None:
        """Writes an export and its side file, or for a name that ends in .icdrun, the whole run with its table."""
        check_is_fitted(self)
        self._fitted.save(os.fspath(path))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        """The export's two files stand for the engine's state, so that a pickle holds no training rows."""
        state = dict(super().__getstate__())
        if "_fitted" in state:
            state["_fitted"] = (_PICKLE_VERSION, *self._fitted.files())
            state["notes_"] = []  # They quote cells.
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "_fitted" in state:
            version, table, side_file = state["_fitted"]
            if version > _PICKLE_VERSION:
                raise ValueError("This estimator was pickled by a newer icd.")
            self._fitted = _engine.restore(table, side_file, self.device, self._bridge())

    def _bridge(self) -> Bridge | None:
        return Bridge(self.model) if callable(self.model) else None

    def _checked(self, X: Table, least_rows: int) -> pd.DataFrame | NDArray[Any]:
        # A Polars frame, whose own conversion would need Arrow.
        if callable(columns_of := getattr(X, "get_columns", None)):
            X = pd.DataFrame({column.name: column.to_numpy() for column in columns_of()})
        if isinstance(X, pd.DataFrame) and len(X) >= least_rows and X.shape[1] > 0:
            return X
        array: NDArray[Any] = check_array(
            X, dtype=None, ensure_all_finite=False, ensure_min_samples=least_rows, estimator=self
        )
        return array.astype(np.float64, copy=False) if array.dtype.kind in "biuf" else array

    def _read(self, X: Table, y: ArrayLike, label: str, dtype: str | None) -> tuple[Table, NDArray[Any], str]:
        """The checked table and labels, and a name for those that no feature has."""
        label = engine_name(getattr(y, "name", None) or label)
        table = self._checked(X, least_rows=3)
        validate_data(self, table, y, skip_check_array=True)
        labels = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=dtype, input_name="y")
        check_consistent_length(table, labels)
        is_named = hasattr(self, "feature_names_in_")
        self._names = list(self.feature_names_in_) if is_named else [f"x{place}" for place in range(table.shape[1])]
        while label in self._names:
            label += "_"
        return table, labels, label

    def _fit(self, table: Any, label: Column, options: dict[str, Any]) -> dict[str, Any]:
        """Returns the side file."""
        columns = columns_of(table, self._names)
        # A column without a name can be no identifier, and no code.
        numeric = [] if hasattr(self, "feature_names_in_") else [name for name, kind, _ in columns if kind == "number"]
        fitted = self._distil([*columns, label], {"label": label[0], "numeric": numeric} | options)
        for text in fitted.warnings():
            warnings.warn(text, stacklevel=3)
        return self._adopt(fitted, originals_of(table, self._names) if isinstance(table, pd.DataFrame) else {})

    def _distil(self, columns: list[Column], options: dict[str, Any]) -> _engine.Fitted:
        """The parameters and `options` are the keys of the engine's request."""
        request = self.get_params(deep=False) | options
        request["model"] = "auto" if callable(self.model) else os.fspath(self.model)
        seed = request.pop("random_state")
        request["seed"] = seed if isinstance(seed, Integral) else check_random_state(seed).randint(2**31 - 1)
        text = json.dumps(request, allow_nan=False, default=_plain)
        is_hidden = None if self.progress is None else not self.progress
        with tqdm(
            total=100, desc="Distilling", disable=is_hidden, leave=False, bar_format="{l_bar}{bar}| {elapsed}"
        ) as bar:
            return _engine.fit(
                columns, text, self.device, self._bridge(), lambda share: bar.update(int(100 * share) - bar.n)
            )

    def _adopt(self, fitted: _engine.Fitted, originals: dict[str, pd.Index]) -> dict[str, Any]:
        """Returns the side file."""
        side: dict[str, Any] = json.loads(fitted.files()[1])
        self._fitted = fitted
        self.context_ = frame_of(fitted.points(), side, originals)
        is_weighted = _WEIGHTS in self.context_ and _WEIGHTS not in side["columns"]
        self.sample_weight_ = self.context_.pop(_WEIGHTS).to_numpy() if is_weighted else None
        self.context_[side["label"]] = self.context_.pop(side["label"])
        self.scores_ = side.get("test", {})
        self.closeness_ = side.get("closeness")
        self.audit_ = side.get("audit")
        self.notes_ = fitted.notes()
        return side

    def _adopt_export(self, fitted: _engine.Fitted) -> Self:
        side = self._adopt(fitted, {})
        self._names = [name for name in side["columns"] if name != side["label"]]
        self.feature_names_in_ = np.array(self._names, dtype=object)
        self.n_features_in_ = len(self._names)
        return self

    def _answer(self, X: Table, interval: float | None = None) -> tuple[Any, ...]:
        if not hasattr(self, "context_"):  # The check itself would be a large part of one row's time.
            check_is_fitted(self, "context_")
        table = self._checked(X, least_rows=1)
        if isinstance(table, pd.DataFrame) and hasattr(self, "feature_names_in_"):
            names = [str(name) for name in table.columns.tolist()]
        elif table.shape[1] == len(self._names):
            names = self._names
        else:
            expectation = f"{type(self).__name__} is expecting {len(self._names)} features as input"
            raise ValueError(f"X has {table.shape[1]} features, but {expectation}.")
        share = 0.9 if interval is None else interval
        answers, notes = self._fitted.predict(columns_of(table, names), len(table), share)
        for code, text in notes:
            if code != "gaps-filled" and (interval is not None or code != "interval-unsupported"):
                warnings.warn(text, stacklevel=3)
        return answers
