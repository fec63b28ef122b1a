"""The scikit-learn estimator for classes."""

import json
import os
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets

from . import _engine
from ._estimator import Estimator, Path, Table
from ._frames import Column, engine_name
from ._network import Floats, Network
from ._weights import checked_weights


class DistilledClassifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    """Distils a table into a few rows, and classifies with those as the context of a frozen network.

    The parameters are the options of `icd distill`, with the same defaults.

    Parameters
    ----------
    points : how many rows to distil to. By default, the run grows and prunes them to suit the table.
    model : "auto", a model's name, the path of a weight file, or a `Network` such as those of `icd.adapters`.
    teacher : any scikit-learn estimator, fitted or not, whose answers the points learn in place of our own teacher's.
        Or the name of a frozen network, such as "tabpfn-v2", to add to our own.
    class_weight : a weight for each class, or "balanced". It multiplies `sample_weight`.
    threshold : for two classes, the probability from which the rarer is predicted, or "auto" to choose it on held-out
        rows. For any class, a pair of that class and one of those.
    costs : {true class: cost} or {(true, predicted): cost}. Other mistakes cost 1, and the cheapest class is predicted.
    steps, minutes : limits. By default a run ends when it stops gaining, and a frozen network's within five minutes.
    recipe : "best" or "paper".
    realistic : keep points typical of groups of rows even for one or two features, or in the paper's recipe.
    portable : make plain rows for other learners.
    no_copies : keep every row away from the real ones. This is not anonymisation.
    all_rows : once the score is known, learn from the validation and test rows too. The best recipe's default.
    min_group : write nothing that fewer rows or subjects share. By default 5; 1 suits public data.
    random_split : split at random, even where the rows seem to be grouped or in time order.
    device : "auto", "cpu", "cuda", or a card such as "cuda:1".
    progress : show a bar. By default, only on a terminal or in a notebook.
    random_state : the seed of the split and the run.

    Attributes
    ----------
    classes_ : the labels, in the order of `predict_proba`'s columns.
    context_ : the distilled frame, in the table's units. Its last column is the label.
    scores_ : on test rows, of these points and of as many random rows, as in the side file's `test`.
    fidelity_ : how near the points come to their teacher on held-out rows, as in the side file.
    feature_importances_ : how much the answers change when each column is shuffled. They sum to 1.
    summaries_ : for each point, a sentence, and the size and outcome of its group. Empty for a loaded export.
    closeness_ : how near the points are to real rows, as in the side file.
    audit_ : what the export discloses, as in the side file.
    sample_weight_ : how much each portable row counts, or None.
    notes_ : every guess and every change that was made. A pickle leaves them out.
    """

    classes_: NDArray[Any]
    class_weight: Mapping[Any, float] | str | None
    threshold: float | str | tuple[Any, float | str] | None
    costs: Mapping[Any, float] | None

    def __init__(
        self,
        points: int | None = None,
        *,
        model: Path | Network = "auto",
        teacher: Any = None,
        class_weight: Mapping[Any, float] | str | None = None,
        threshold: float | str | tuple[Any, float | str] | None = None,
        costs: Mapping[Any, float] | None = None,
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
        # scikit-learn reads the parameters from this signature, so it must list them all.
        self.__dict__.update({name: value for name, value in locals().items() if name != "self"})

    def fit(
        self,
        X: Table,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        groups: ArrayLike | str | None = None,
        order: ArrayLike | str | None = None,
        update: Path | None = None,
    ) -> Self:
        """Distils the rows.

        Those that share a value of `groups` stay in one part of the split, and the latest by `order` are the test
        rows. Each is a column's name, or has a value for each row. With `update`, the path of an export, these are new
        rows to bring that up to date with.
        """
        table, labels, label = self._read(X, y, "class", dtype=None)
        check_classification_targets(labels)
        classes, codes = np.unique(labels, return_inverse=True)
        names = [engine_name(value) for value in classes]
        options = {
            "task": "classification",
            "not_missing": names,
            "from": [] if update is None else [os.fspath(update)],
        }
        column: Column = (label, "text", codes.astype(np.int32), names)
        side = self._fit(X, table, labels, column, options, sample_weight, group=groups, order=order)
        is_learnt = checked_weights(1 if sample_weight is None else sample_weight, len(labels)) > 0
        self._adopt_classes(side, np.unique(labels[is_learnt]))
        return self

    def predict_proba(self, X: Table) -> Floats:
        """[rows, classes]. A frame's columns are matched by name."""
        numbers = self._answer(X)[1]
        return np.frombuffer(numbers, np.float32).reshape(-1, len(self._order))[:, self._order]

    def predict(self, X: Table) -> NDArray[Any]:
        """The likeliest class, or that of the threshold or the costs."""
        places = np.frombuffer(self._answer(X)[0], np.int32)
        return self._classes_at(places)

    def _classes_at(self, places: NDArray[np.int32]) -> NDArray[Any]:
        classes: NDArray[Any] = self.classes_[np.argsort(self._order)[places]]
        return classes

    def _with_classes(self, explained: pd.DataFrame, places: NDArray[np.int32]) -> pd.DataFrame:
        explained = explained.rename(columns={"prediction": "probability"})
        explained.insert(0, "prediction", self._classes_at(places))
        return explained

    def _with_class_weights(
        self, weights: NDArray[np.float64] | None, labels: NDArray[Any]
    ) -> NDArray[np.float64] | None:
        if self.class_weight is None:
            return weights
        classes, places = np.unique(labels, return_inverse=True)
        own = np.ones(len(labels)) if weights is None else weights
        if self.class_weight == "balanced":
            return np.asarray(own / np.bincount(places, own)[places])
        factors = compute_class_weight(self.class_weight, classes=classes, y=labels)
        if not (factors > 0).all():
            raise ValueError("Each class_weight must be above 0. To leave a class out, drop its rows.")
        return np.asarray(own * factors[places])

    def _decision(self) -> dict[str, str]:
        """In the words of the command line."""

        def named(key: Any) -> str:
            return ":".join(map(engine_name, key if isinstance(key, tuple) else [key]))

        words = {}
        if isinstance(self.threshold, tuple):
            words["threshold"] = f"{engine_name(self.threshold[0])}={self.threshold[-1]}"
        elif self.threshold is not None:
            words["threshold"] = str(self.threshold)
        if self.costs is not None:
            words["costs"] = ",".join(f"{named(key)}={cost}" for key, cost in dict(self.costs).items())
        return words

    def _adopt_classes(self, side: dict[str, Any], classes: NDArray[Any]) -> None:
        """`classes` are the caller's own values. Any others are known only as texts."""
        known = {engine_name(value): value for value in classes}
        texts = [name.strip() for name in side["classes"]]
        if not set(known) <= set(texts) or len(known) < len(classes):
            raise ValueError(f"The classes {list(classes)} cannot be told apart, or from a gap, as texts.")
        values = (
            np.array([known[text] for text in texts], dtype=classes.dtype)
            if len(known) == len(texts)
            else _as_read(texts)
        )
        self._order = np.argsort(values, kind="stable")
        self.classes_ = values[self._order]
        self.context_[side["label"]] = values[[side["classes"].index(name) for name in self.context_[side["label"]]]]

    def _adopt_export(self, fitted: _engine.Fitted) -> Self:
        super()._adopt_export(fitted)
        self._adopt_classes(json.loads(fitted.files()[1]), np.array([]))
        return self


def _as_read(texts: list[str]) -> NDArray[Any]:
    """Classes as pandas would read them from a file: numbers or booleans if they all are."""
    if set(texts) == {"False", "True"}:
        return np.array([text == "True" for text in texts])
    try:
        numbers = np.asarray(pd.to_numeric(texts))
    except ValueError:
        return np.array(texts, dtype=object)
    return numbers if len(set(numbers)) == len(texts) else np.array(texts, dtype=object)
