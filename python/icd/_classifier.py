"""The scikit-learn estimator."""

import json
import os
import unicodedata
import warnings
from collections.abc import Sequence
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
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
from ._network import Bridge, Floats, Network

Path = str | os.PathLike[str]
Table = pd.DataFrame | ArrayLike

_PICKLE_VERSION = 1


def _engine_name(value: object) -> str:
    return unicodedata.normalize("NFC", str(value))


class DistilledClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Distils a table into a few rows, and classifies with those as the context of a frozen network.

    The parameters are the options of `icd distill`, with the same defaults.

    Parameters
    ----------
    points : how many rows to distil to. By default, the fewest that do as well as more.
    model : "auto", a model's name, the path of a weight file, or a `Network` such as those of `icd.adapters`.
    steps, minutes : limits. By default a run ends when it stops gaining, or after five minutes.
    recipe : "best" or "paper".
    realistic : keep every point close to a real row.
    portable : make plain rows for other learners.
    no_copies : keep every row away from the real ones. This is not anonymisation.
    all_rows : once the score is known, distil again from the validation and test rows too.
    device : "auto", "cpu", "cuda", or a card such as "cuda:1".
    progress : show a bar. By default, only on a terminal or in a notebook.
    random_state : the seed of the split and the run.

    Attributes
    ----------
    classes_ : the labels, in the order of `predict_proba`'s columns.
    context_ : the distilled frame, in the table's units. Its last column is the label.
    scores_ : on test rows, of these points and of as many random rows, as in the side file's `test`.
    closeness_ : how near the points are to real rows, as in the side file.
    notes_ : every guess and every change that was made.
    """

    classes_: NDArray[Any]
    feature_names_in_: NDArray[Any]
    context_: pd.DataFrame
    scores_: dict[str, Any]
    closeness_: dict[str, Any] | None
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
        all_rows: bool = False,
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
        self.device = device
        self.progress = progress
        self.random_state = random_state

    def fit(self, X: Table, y: ArrayLike, *, update: Path | None = None) -> Self:
        """Distils the rows. With `update`, the path of an export, they are new rows to bring that up to date with."""
        label = _engine_name(getattr(y, "name", None) or "class")
        table = self._checked(X, least_rows=3)
        validate_data(self, table, y, skip_check_array=True)
        labels = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
        check_consistent_length(table, labels)
        check_classification_targets(labels)
        classes, codes = np.unique(labels, return_inverse=True)
        class_names = [_engine_name(value) for value in classes]

        is_named = hasattr(self, "feature_names_in_")
        self._names = list(self.feature_names_in_) if is_named else [f"x{place}" for place in range(table.shape[1])]
        while label in self._names:
            label += "_"
        columns = columns_of(table, self._names)
        options = {
            "label": label,
            "not_missing": class_names,
            # A column without a name can be no identifier, and no code.
            "numeric": [] if is_named else [name for name, kind, _ in columns if kind == "number"],
            "exports": [] if update is None else [os.fspath(update)],
        }
        fitted = self._distil([*columns, (label, "text", np.array(class_names, dtype=object)[codes].tolist())], options)
        self._adopt(fitted, classes, originals_of(table, self._names) if isinstance(table, pd.DataFrame) else {})
        return self

    def predict_proba(self, X: Table) -> Floats:
        """[rows, classes]. A frame's columns are matched by name."""
        return self._answer(X)[1]

    def predict(self, X: Table) -> NDArray[Any]:
        """The likeliest class, or that of the decision which a loaded export holds."""
        places = self._answer(X)[0]
        return self.classes_[places]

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
        if isinstance(X, pd.DataFrame) and len(X) >= least_rows and X.shape[1] > 0:
            return X
        array: NDArray[Any] = check_array(
            X, dtype=None, ensure_all_finite=False, ensure_min_samples=least_rows, estimator=self
        )
        return array.astype(np.float64, copy=False) if array.dtype.kind in "biuf" else array

    def _distil(self, columns: list[Column], options: dict[str, Any]) -> _engine.Fitted:
        options = self.get_params(deep=False) | options
        options["model"] = "auto" if callable(self.model) else os.fspath(self.model)
        if not isinstance(self.random_state, Integral):
            options["random_state"] = int(check_random_state(self.random_state).randint(2**31 - 1))
        is_hidden = None if self.progress is None else not self.progress
        with tqdm(
            total=100, desc="Distilling", disable=is_hidden, leave=False, bar_format="{l_bar}{bar}| {elapsed}"
        ) as bar:
            return _engine.fit(columns, options, self._bridge(), lambda share: bar.update(int(100 * share) - bar.n))

    def _adopt(self, fitted: _engine.Fitted, classes: NDArray[Any], originals: dict[str, pd.Index]) -> None:
        """`classes` are the caller's own values. Any others are known only as texts."""
        side = json.loads(fitted.files()[1])
        known = {_engine_name(value).strip(): value for value in classes}
        texts = [name.strip() for name in side["classes"]]
        if not set(known) <= set(texts) or len(known) < len(classes):
            raise ValueError(f"The classes {list(classes)} cannot be told apart, or from a gap, as texts.")
        values = (
            np.array([known[text] for text in texts], dtype=classes.dtype)
            if len(known) == len(texts)
            else _as_read(texts)
        )
        self._order = np.argsort(values, kind="stable")
        self._fitted = fitted
        self.classes_ = values[self._order]
        self.context_ = frame_of(fitted.points(), side, originals)
        labels = self.context_.pop(side["label"])
        self.context_[side["label"]] = values[[side["classes"].index(name) for name in labels]]
        self.scores_ = side.get("test", {})
        self.closeness_ = side.get("closeness")
        self.notes_ = fitted.notes()

    def _adopt_export(self, fitted: _engine.Fitted) -> Self:
        self._adopt(fitted, np.array([]), {})
        side = json.loads(fitted.files()[1])
        self._names = [name for name in side["columns"] if name != side["label"]]
        self.feature_names_in_ = np.array(self._names, dtype=object)
        self.n_features_in_ = len(self._names)
        return self

    def _answer(self, X: Table) -> tuple[NDArray[np.intp], Floats]:
        if not hasattr(self, "classes_"):  # The check itself would be a large part of one row's time.
            check_is_fitted(self, "classes_")
        table = self._checked(X, least_rows=1)
        if isinstance(table, pd.DataFrame) and hasattr(self, "feature_names_in_"):
            names = [str(name) for name in table.columns.tolist()]
        elif table.shape[1] == len(self._names):
            names = self._names
        else:
            expectation = f"{type(self).__name__} is expecting {len(self._names)} features as input"
            raise ValueError(f"X has {table.shape[1]} features, but {expectation}.")
        places, numbers, notes = self._fitted.predict(columns_of(table, names), len(table))
        for code, text in notes:
            if code != "gaps-filled":
                warnings.warn(text, stacklevel=3)
        probabilities = np.frombuffer(numbers, np.float32).reshape(len(places), -1)
        return np.argsort(self._order)[places], probabilities[:, self._order]


def _as_read(texts: list[str]) -> NDArray[Any]:
    """Classes as pandas would read them from a file: numbers or booleans if they all are."""
    if set(texts) == {"False", "True"}:
        return np.array([text == "True" for text in texts])
    try:
        numbers = np.asarray(pd.to_numeric(texts))
    except ValueError:
        return np.array(texts, dtype=object)
    return numbers if len(set(numbers)) == len(texts) else np.array(texts, dtype=object)


def load(path: Path, *, model: Network | None = None, device: str = "auto") -> DistilledClassifier:
    """Reads an export. One that was distilled through a `Network` needs that again as `model`."""
    estimator = DistilledClassifier(model="auto" if model is None else model, device=device)
    return estimator._adopt_export(_engine.load(os.fspath(path), device, estimator._bridge()))


def merge(paths: Sequence[Path], **parameters: Any) -> DistilledClassifier:
    """Joins exports of one table from several sites. The parameters are those of `DistilledClassifier`."""
    estimator = DistilledClassifier(**parameters)
    return estimator._adopt_export(estimator._distil([], {"exports": [os.fspath(path) for path in paths]}))
