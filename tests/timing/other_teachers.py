"""other_teachers.py FOLDER TABLE...: 100 points that a bagged CatBoost teaches, beside those of our own teacher.

Each table is TABLE.train.csv.gz and TABLE.test.csv.gz, with two classes in the last column.
"""

import sys
import warnings
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

import icd


class BaggedCatBoost(ClassifierMixin, BaseEstimator):
    """At its defaults, on five folds, each of which the rows that it leaves out stop."""

    def fit(self, rows: pd.DataFrame, labels: NDArray[np.int64]) -> Self:
        self.classes_, self.members_ = np.unique(labels), []
        self.texts_ = [name for name in rows if not pd.api.types.is_numeric_dtype(rows[name])]
        rows = self.filled(rows)
        for own, other in StratifiedKFold(5, shuffle=True, random_state=0).split(rows, labels):
            member = CatBoostClassifier(verbose=0, allow_writing_files=False, cat_features=self.texts_, thread_count=1)
            member.fit(
                rows.iloc[own], labels[own], eval_set=(rows.iloc[other], labels[other]), early_stopping_rounds=50
            )
            self.members_.append(member)
        return self

    def filled(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows.fillna(dict.fromkeys(self.texts_, "?"))

    def predict_proba(self, rows: pd.DataFrame) -> NDArray[np.float64]:
        return np.mean([member.predict_proba(self.filled(rows)) for member in self.members_], 0)

    def predict(self, rows: pd.DataFrame) -> NDArray[np.int64]:
        return self.classes_[self.predict_proba(rows).argmax(1)]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print("table,agreement,auc_taught,auc_catboost,auc_own_teacher")
    for name in sys.argv[2:]:
        train, test = (
            pd.read_csv(Path(sys.argv[1]) / f"{name}.{part}.csv.gz", na_values="?") for part in ("train", "test")
        )
        labels, truth = (np.unique(part.pop(part.columns[-1]), return_inverse=True)[1] for part in (train, test))
        teacher = BaggedCatBoost().fit(train, labels)
        taught, own = (icd.DistilledClassifier(100, teacher=given).fit(train, labels) for given in (teacher, None))
        scores = [roc_auc_score(truth, model.predict_proba(test)[:, 1]) for model in (taught, teacher, own)]
        print(
            name,
            *(f"{figure:.4f}" for figure in [taught.score(test, teacher.predict(test)), *scores]),
            sep=",",
            flush=True,
        )
