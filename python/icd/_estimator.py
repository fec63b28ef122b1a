"""What the two scikit-learn estimators share."""

import html
import json
import os
import warnings
from collections.abc import Sequence
from numbers import Integral
from typing import Any, Self, cast

import numpy as np
import pandas as pd
import torch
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
from ._constant import Constant
from ._frames import Column, columns_of, engine_name, frame_of, originals_of
from ._network import Bridge, Network
from ._teacher import Teacher, unfitted_copy
from ._weights import checked_weights, folded

Path = str | os.PathLike[str]
Table = pd.DataFrame | ArrayLike

_PICKLE_VERSION = 1
_WEIGHTS = "sample_weight"
# The columns that stand for the arguments of `fit`, by their keys in the engine's request.
_BESIDE = {"weight": "(weights)", "group": "(groups)", "order": "(order)"}
_NOT_REQUESTED = ["teacher", "class_weight", "threshold", "costs"]


def _plain(value: object) -> object:
    """For JSON. The engine refuses whatever is no number, and names the parameter."""
    return value.item() if isinstance(value, np.generic) else repr(value)


def _in_kind_of(X: Table, cells: Any) -> Any:
    """A teacher gets a Polars frame if the caller had one."""
    if not hasattr(X, "get_columns"):
        return cells
    kind: Any = type(X)
    columns = {name: own.astype(object).where(own.notna(), None).tolist() for name, own in cells.items()}
    return kind(columns, schema=getattr(X, "schema"), strict=False)  # noqa: B009 - Polars is no dependency.


class Estimator(BaseEstimator):  # type: ignore[misc]
    feature_names_in_: NDArray[Any]
    context_: pd.DataFrame
    scores_: dict[str, Any]
    closeness_: dict[str, Any] | None
    audit_: dict[str, Any] | None
    sample_weight_: NDArray[np.float64] | None
    notes_: list[str]
    fidelity_: dict[str, Any] | None
    feature_importances_: NDArray[np.float64]
    summaries_: pd.DataFrame

    def __init__(
        self,
        points: int | None = None,
        *,
        model: Path | Network = "auto",
        teacher: Any = None,
        steps: int | None = None,
        minutes: float | None = None,
        recipe: str = "best",
        realistic: bool = False,
        portable: bool = False,
        no_copies: bool = False,
        all_rows: bool | None = None,
        min_group: int | None = None,
        random_split: bool = False,
        device: str = "auto",
        progress: bool | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.points, self.model, self.teacher, self.steps, self.minutes = points, model, teacher, steps, minutes
        self.recipe, self.realistic, self.portable, self.no_copies = recipe, realistic, portable, no_copies
        self.all_rows, self.min_group, self.random_split = all_rows, min_group, random_split
        self.device, self.progress, self.random_state = device, progress, random_state

    def save(self, path: Path, *, keep: Sequence[str] = ()) -> None:
        """The name decides what is written.

        .csv, .csv.gz or .xlsx is an export with its side file, .onnx a model, .sql a query that passes on the columns
        in `keep`, .html the report, and .icdrun the whole run with its table.
        """
        check_is_fitted(self)
        self._fitted.save(os.fspath(path), [keep] if isinstance(keep, str) else list(keep))

    def explain(self, X: Table) -> pd.DataFrame:
        """The columns of `icd explain`: each row's prediction, and the effects that lead there from the baseline."""
        names, classes, numbers = self._fitted_state().explain(self._queries(X)[0])
        places = np.frombuffer(classes, np.int32)[::2]
        frame = pd.DataFrame(
            np.frombuffer(numbers).reshape(len(places), -1),
            index=X.index if isinstance(X, pd.DataFrame) else None,
            columns=["prediction", "baseline", *(f"effect_{name}" for name in names)],
        )
        return self._with_classes(frame, places)

    def _with_classes(self, explained: pd.DataFrame, places: NDArray[np.int32]) -> pd.DataFrame:
        return explained

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """Once fitted, a notebook shows the findings, in a frame that runs no script."""
        shown: dict[str, Any] = super()._repr_mimebundle_(**options)
        if hasattr(self, "context_"):
            page = self._fitted.report() if self._fitted.has_run() else self.context_.to_html()
            style = "width: 100%; height: 36em; border: 0; background: white"
            shown["text/html"] = (
                f'<iframe sandbox title="Findings" style="{style}" srcdoc="{html.escape(page)}"></iframe>'
            )
        return shown

    def _repr_html_(self) -> str | None:
        return self._repr_mimebundle_().get("text/html")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        """The export's two files stand for the engine's state, so that a pickle holds no training rows."""
        state = dict(super().__getstate__())
        if "_fitted" in state:
            if isinstance(self._fitted, _engine.Fitted):
                state["_fitted"] = (_PICKLE_VERSION, *self._fitted.files())
            state["notes_"] = []  # They quote cells.
            if not isinstance(self.teacher, str):  # A fitted one may hold its whole table.
                state["teacher"] = None if self.teacher is None else unfitted_copy(self.teacher)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(type(self)().get_params() | state)  # An earlier release had fewer parameters.
        if isinstance(state.get("_fitted"), tuple):
            version, table, side_file = state["_fitted"]
            if version > _PICKLE_VERSION:
                raise ValueError("This estimator was pickled by a newer icd.")
            self._fitted = _engine.restore(table, side_file, self.device, self._bridge())
            if "audit_" not in state:  # Release 1.1.0 had fewer attributes.
                self._adopt(self._fitted, {})
                self.context_, self.notes_ = state["context_"], state["notes_"]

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
        while label in map(engine_name, self._names):
            label += "_"
        return table, labels, label

    def _fit(
        self,
        X: Table,
        table: Any,
        labels: NDArray[Any],
        label: Column,
        options: dict[str, Any],
        sample_weight: ArrayLike | None,
        **split: Any,
    ) -> dict[str, Any]:
        """`table` is `X` checked, and `split` has any `group` and `order`. Returns the side file."""
        columns = columns_of(table, self._names)
        # A column without a name can be no identifier, and no code.
        numeric = [] if hasattr(self, "feature_names_in_") else [own[0] for own in columns if own[1] == "number"]
        options = {"label": label[0], "numeric": numeric, "ignore": []} | options
        columns.append(label)
        for key, given in split.items():
            if isinstance(given, str):
                options[key] = given
            elif given is not None:
                check_consistent_length(table, given)
                columns += columns_of(pd.DataFrame({key: pd.Series(given)}), [_BESIDE[key]])
                options |= {key: _BESIDE[key], "ignore": [*options["ignore"], _BESIDE[key]]}

        weights = None if sample_weight is None else checked_weights(sample_weight, len(labels))
        rows, weights = folded(columns, label[0], weights) or (np.arange(len(labels)), None)
        weights = self._with_class_weights(weights, labels[rows])
        columns = [(name, kind, cells[rows], texts) for name, kind, cells, texts in columns]
        if weights is not None and np.ptp(weights) > 0:
            columns.append((_BESIDE["weight"], "number", weights, []))
            options["weight"] = _BESIDE["weight"]

        teacher = None
        if not isinstance(self.teacher, str | os.PathLike | None):
            taken = table.iloc[rows] if isinstance(table, pd.DataFrame) else table[rows]
            teacher = Teacher(self.teacher, taken, labels[rows], weights, lambda cells: _in_kind_of(X, cells))
        try:
            fitted = self._distil(columns, options, teacher)
        except _engine.TooFewRows as refusal:
            min_group = self.min_group or 5
            if len(rows) < min_group or self._decision():
                raise
            warnings.warn(f"Every row will get the same prediction. {refusal}", stacklevel=3)
            constant = Constant((*label[:2], label[2][rows], label[3]), weights, min_group)
            return self._adopt_constant(constant, label[0])
        for text in fitted.warnings():
            warnings.warn(text, stacklevel=3)
        return self._adopt(fitted, originals_of(table, self._names) if isinstance(table, pd.DataFrame) else {})

    def _with_class_weights(
        self, weights: NDArray[np.float64] | None, labels: NDArray[Any]
    ) -> NDArray[np.float64] | None:
        return weights

    def _decision(self) -> dict[str, str]:
        return {}

    def _distil(self, columns: list[Column], options: dict[str, Any], teacher: Teacher | None = None) -> _engine.Fitted:
        """The parameters and `options` are the keys of the engine's request."""
        request = {key: own for key, own in self.get_params(deep=False).items() if key not in _NOT_REQUESTED}
        request |= options | self._decision()
        request["teacher"] = f"python:{type(self.teacher).__name__}" if teacher else os.fspath(self.teacher or "")
        request["model"] = "auto" if callable(self.model) else os.fspath(self.model)
        seed = request.pop("random_state")
        request["seed"] = seed if isinstance(seed, Integral) else check_random_state(seed).randint(2**31 - 1)
        text = json.dumps(request, allow_nan=False, default=_plain)
        is_hidden = None if self.progress is None else not self.progress
        with tqdm(
            total=100, desc="Distilling", disable=is_hidden, leave=False, bar_format="{l_bar}{bar}| {elapsed}"
        ) as bar:
            fitted = _engine.fit(
                columns, text, self.device, self._bridge(), teacher, lambda share: bar.update(int(100 * share) - bar.n)
            )
        torch.cuda.empty_cache()  # Torch would keep the run's memory on the GPU. Without one, this does nothing.
        return fitted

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
        self.fidelity_ = side.get("fidelity")
        self.summaries_ = pd.DataFrame(json.loads(fitted.summaries()), columns=["text", "rows", "outcome"])
        importances = fitted.importances()
        self.feature_importances_ = np.array([importances.get(engine_name(name), 0) for name in self._names], float)
        return side

    def _adopt_constant(self, constant: Constant, label: str) -> dict[str, Any]:
        self._fitted = cast(_engine.Fitted, constant)
        self.context_ = pd.DataFrame(columns=[*self._names, label])
        self.summaries_ = pd.DataFrame(columns=["text", "rows", "outcome"])
        self.sample_weight_ = self.closeness_ = self.audit_ = self.fidelity_ = None
        self.scores_, self.notes_, self.feature_importances_ = {}, [], np.zeros(len(self._names))
        return {"label": label, "classes": constant.classes}

    def _adopt_export(self, fitted: _engine.Fitted) -> Self:
        side = json.loads(fitted.files()[1])
        self._names = [name for name in side["columns"] if name not in [side["label"], *_BESIDE.values()]]
        self._adopt(fitted, {})
        self.feature_names_in_ = np.array(self._names, dtype=object)
        self.n_features_in_ = len(self._names)
        return self

    def _fitted_state(self) -> _engine.Fitted:
        if not hasattr(self, "context_"):  # The check itself would be a large part of one row's time.
            check_is_fitted(self, "context_")
        return self._fitted

    def _queries(self, X: Table) -> tuple[list[Column], int]:
        table = self._checked(X, least_rows=1)
        if isinstance(table, pd.DataFrame) and hasattr(self, "feature_names_in_"):
            names = [str(name) for name in table.columns.tolist()]
        elif table.shape[1] == len(self._names):
            names = self._names
        else:
            expectation = f"{type(self).__name__} is expecting {len(self._names)} features as input"
            raise ValueError(f"X has {table.shape[1]} features, but {expectation}.")
        return columns_of(table, names), len(table)

    def _answer(self, X: Table, interval: float | None = None) -> tuple[Any, ...]:
        answers, notes = self._fitted_state().predict(*self._queries(X), 0.9 if interval is None else interval)
        for code, text in notes:
            if code != "gaps-filled" and (interval is not None or code != "interval-unsupported"):
                warnings.warn(text, stacklevel=3)
        return answers
