"""The scikit-learn estimator for classes."""

import json
import os
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets

from . import _engine
from ._estimator import Estimator, Path, Table, engine_name
from ._network import Floats


class DistilledClassifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    """Distils a table into a few rows, and classifies with those as the context of a frozen network.

    The parameters are the options of `icd distill`, with the same defaults.

    Parameters
    ----------
    points : how many rows to distil to. By default, the run grows and prunes them to suit the table.
    model : "auto", a model's name, the path of a weight file, or a `Network` such as those of `icd.adapters`.
    steps, minutes : limits. By default a run ends when it stops gaining, and a frozen network's within five minutes.
    recipe : "best" or "paper".
    realistic : keep points typical of groups of rows even for one or two features, or in the paper's recipe.
    portable : make plain rows for other learners.
    no_copies : keep every row away from the real ones. This is not anonymisation.
    all_rows : once the score is known, learn from the validation and test rows too. The best recipe's default.
    min_group : write nothing that fewer rows or subjects share. By default 5; 1 suits public data.
    device : "auto", "cpu", "cuda", or a card such as "cuda:1".
    progress : show a bar. By default, only on a terminal or in a notebook.
    random_state : the seed of the split and the run.

    Attributes
    ----------
    classes_ : the labels, in the order of `predict_proba`'s columns.
    context_ : the distilled frame, in the table's units. Its last column is the label.
    scores_ : on test rows, of these points and of as many random rows, as in the side file's `test`.
    closeness_ : how near the points are to real rows, as in the side file.
    audit_ : what the export discloses, as in the side file.
    sample_weight_ : how much each portable row counts, or None.
    notes_ : every guess and every change that was made. A pickle leaves them out.
    """

    classes_: NDArray[Any]

    def fit(self, X: Table, y: ArrayLike, *, update: Path | None = None) -> Self:
        """Distils the rows. With `update`, the path of an export, they are new rows to bring that up to date with."""
        table, labels, label = self._read(X, y, "class", dtype=None)
        check_classification_targets(labels)
        classes, codes = np.unique(labels, return_inverse=True)
        names = [engine_name(value) for value in classes]
        options = {
            "task": "classification",
            "not_missing": names,
            "from": [] if update is None else [os.fspath(update)],
        }
        self._adopt_classes(
            self._fit(table, (label, "text", np.array(names, dtype=object)[codes].tolist()), options), classes
        )
        return self

    def predict_proba(self, X: Table) -> Floats:
        """[rows, classes]. A frame's columns are matched by name."""
        places, numbers = self._answer(X)
        return np.frombuffer(numbers, np.float32).reshape(len(places), -1)[:, self._order]

    def predict(self, X: Table) -> NDArray[Any]:
        """The likeliest class, or that of the decision which a loaded export holds."""
        places = self._answer(X)[0]
        predicted: NDArray[Any] = self.classes_[np.argsort(self._order)[places]]
        return predicted

    def _adopt_classes(self, side: dict[str, Any], classes: NDArray[Any]) -> None:
        """`classes` are the caller's own values. Any others are known only as texts."""
        known = {engine_name(value).strip(): value for value in classes}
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
