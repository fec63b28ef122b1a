"""The scikit-learn estimator for a numeric label."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import RegressorMixin

from ._estimator import Estimator, Table
from ._frames import Column


class DistilledRegressor(RegressorMixin, Estimator):  # type: ignore[misc]
    """Distils a table into a few rows, and predicts a number with those as its context.

    The parameters and attributes are those of `DistilledClassifier`, but for those about classes. The models vote and
    kernel predict numbers.
    """

    def fit(
        self,
        X: Table,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        groups: ArrayLike | str | None = None,
        order: ArrayLike | str | None = None,
    ) -> Self:
        """As `DistilledClassifier.fit`. A skewed label needs no transforming."""
        table, labels, label = self._read(X, y, "target", dtype="float64")
        column: Column = (label, "number", labels, [])
        self._fit(X, table, labels, column, {"task": "regression"}, sample_weight, group=groups, order=order)
        return self

    def predict(self, X: Table) -> NDArray[np.float64]:
        """[rows]. A frame's columns are matched by name."""
        return np.frombuffer(self._answer(X)[0])

    def predict_interval(self, X: Table, interval: float = 0.9) -> NDArray[np.float64]:
        """[rows, 2]: the lower and upper ends, between which that share of new rows' labels should lie."""
        return np.column_stack([np.frombuffer(end) for end in self._answer(X, interval)[1:]])
