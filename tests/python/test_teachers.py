"""Estimators as teachers."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import ROOT, parcels
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import LinearSVC
from test_networks import first_release_of, plain_parcels, random_tabicl, random_tabpfn

import icd


class Watched(ClassifierMixin, BaseEstimator):
    """It goes by `stops` alone."""

    asked, learnt = [], []

    def fit(self, table, labels):
        self.learnt.append(table)
        self.classes_ = np.unique(labels)
        return self

    def predict_proba(self, table):
        self.asked.append(table)
        return np.eye(3)[np.asarray(table["stops"]) // 3] * 0.97 + 0.01

    def predict(self, table):
        return self.classes_[self.predict_proba(table).argmax(1)]


def test_a_teacher_is_asked_in_the_tables_own_terms():
    table, labels = parcels(600)
    table = table.assign(depot=table["depot"].astype("category"), ticket=[f"T{row}" for row in range(600)])
    model = icd.DistilledClassifier(12, teacher=Watched(), steps=20).fit(table, labels)
    asked = pd.concat(Watched.asked)
    assert asked.dtypes.equals(table.dtypes) and set(asked["ticket"]) <= set(table["ticket"])
    assert asked["mass"].nunique() > 1000 and asked["mass"].dropna().between(*table["mass"].agg(["min", "max"])).all()
    assert asked["sent"].dropna().between(*table["sent"].agg(["min", "max"])).all() and asked["value"].isna().any()
    assert [len(rows) for rows in Watched.learnt] == [480, 600]
    assert np.array_equal(model.predict(table), model.classes_[table["stops"] // 3])
    assert model.fidelity_["agreement"] == 1 and not model.fidelity_["teacher_saw_test_rows"]
    assert model.scores_["distilled"]["accuracy"] < 0.6

    icd.DistilledClassifier(12, teacher=Watched(), steps=1).fit(pl.DataFrame(dict(table[["stops", "mass"]])), labels)
    assert Watched.asked[-1].schema == {"stops": pl.Int64, "mass": pl.Float64}


def test_a_fitted_lightgbm():
    from lightgbm import LGBMClassifier

    table, labels = parcels(2500)
    table = table.drop(columns="sent").astype({"depot": "category"})
    teacher = LGBMClassifier(n_estimators=40, num_leaves=8, verbose=-1).fit(table[:2000], labels[:2000])
    with pytest.warns(UserWarning, match="has seen the test rows"):
        model = icd.DistilledClassifier(40, teacher=teacher, steps=60).fit(table[:2000], labels[:2000])
    assert model.score(table[2000:], teacher.predict(table[2000:])) > 0.93
    assert not hasattr(pickle.loads(pickle.dumps(model)).teacher, "classes_")


def test_a_pipeline_gets_the_weights():
    table, labels = parcels(600)
    columns = make_column_transformer((OneHotEncoder(), ["depot"]), (SimpleImputer(), ["mass", "stops"]))
    weights = np.where(labels == "early", 20.0, 1.0)
    for last in [LogisticRegression(max_iter=500), KNeighborsClassifier(30)]:  # The second takes none.
        model = icd.DistilledClassifier(16, teacher=make_pipeline(columns, last), steps=20).fit(table, labels, weights)
        assert (model.predict(table) == "early").mean() > 1.5 * (labels == "early").mean()
        assert model.fidelity_["mean_gap"] < 0.12


def test_numbers_arrays_and_a_teacher_without_probabilities():
    rows = np.random.default_rng(0).normal(size=(500, 3)).astype(np.float32)
    numbers = 1000 + 50 * rows[:, 0] + 40 * rows[:, 1] ** 2
    model = icd.DistilledRegressor(16, teacher=LinearRegression(), steps=30).fit(rows, numbers)
    assert model.fidelity_["agreement"] > 0.98 and model.scores_["distilled"]["r2"] < 0.7
    assert 0.8 < np.mean((model.predict_interval(rows) > numbers[:, None]).sum(1) == 1)
    assert (
        icd.DistilledClassifier(8, teacher=LinearSVC(), steps=9).fit(rows, rows[:, 0] > 0).fidelity_["agreement"] > 0.9
    )


@pytest.mark.parametrize("make", [random_tabicl, lambda path: random_tabpfn(path, "tabpfn_v3")])
def test_the_packages_of_in_context_models(make, tmp_path):
    table, labels = plain_parcels(150)
    model = icd.DistilledClassifier(10, teacher=make(tmp_path / "random.ckpt").classifier(), steps=30).fit(
        table, labels
    )
    assert model.fidelity_["mean_gap"] < 0.03


def test_mini_in_the_first_tabpfn(tmp_path, request):
    if adapter := first_release_of(tmp_path, request):
        table = pd.read_csv(ROOT / "examples/double-moons.csv").sample(500, random_state=0)
        labels = table.pop("class")
        model = icd.DistilledClassifier(16, model="vote", teacher=adapter.classifier()).fit(table, labels)
        assert model.fidelity_["agreement"] > 0.95 and model.score(table, labels) > 0.95


def test_a_teacher_that_cannot_serve_is_named():
    rows = np.random.default_rng(0).normal(size=(100, 3))
    with pytest.raises(ValueError, match=r"classes are \[0, 7\]"):
        icd.DistilledClassifier(teacher=LogisticRegression().fit(rows, 7 * (rows[:, 0] > 0))).fit(rows, rows[:, 0] > 0)
    with pytest.raises(ValueError, match="have a method predict"):
        icd.DistilledClassifier(teacher=3).fit(rows, rows[:, 0] > 0)
    with pytest.raises(ValueError, match="expecting 2 features"):
        icd.DistilledRegressor(teacher=LinearRegression().fit(rows[:, :2], rows[:, 0])).fit(rows, rows[:, 0])
