import _thread
import json
import pickle
import subprocess
import sys
import threading
import time

import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import ROOT, command, parcels, predicted_by_command
from sklearn.datasets import make_classification
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import icd


@parametrize_with_checks(
    [icd.DistilledClassifier(12, steps=0), icd.DistilledRegressor(24, steps=0, min_group=1)],
    expected_failed_checks=lambda estimator: (
        {"check_methods_subset_invariance": "It allows 1e-7, which is less than floats keep."}
        if isinstance(estimator, icd.DistilledRegressor)
        else {}
    ),
)
def test_scikit_learns_conventions(estimator, check):
    check(estimator)


def test_a_predicted_number_does_not_depend_on_the_other_queries():
    rows = np.random.default_rng(0).normal(size=(80, 3))
    model = icd.DistilledRegressor(24, steps=0).fit(rows, rows @ [1, 2, 3])
    alone = [model.predict(row[None])[0] for row in rows]
    np.testing.assert_allclose(alone, model.predict(rows), atol=1e-4)


def test_a_frame_is_learnt_and_its_context_is_in_its_terms(fitted):
    table, labels = parcels(400, seed=1)
    assert fitted.score(table, labels) > 0.8
    assert fitted.scores_["distilled"]["auc"] > fitted.scores_["random"]["auc"]
    assert list(fitted.classes_) == ["early", "late", "on time"]
    context = fitted.context_
    assert list(context.columns) == [*table.columns, "arrival"] and len(context) == 30
    assert set(context["depot"].dropna()) <= set(table["depot"].dropna()) and set(context["fragile"]) <= {False, True}
    assert context["sent"].between("2019-11-01", "2022-04-19").all()
    assert np.array_equal(fitted.predict_proba(table), fitted.predict_proba(table[table.columns[::-1]]))
    assert np.allclose(fitted.predict_proba(table[5:6]), fitted.predict_proba(table)[5], atol=1e-5)


@pytest.mark.parametrize(
    "dtypes", [{"depot": "category"}, {"depot": object, "stops": "Int64", "mass": object}, {"fragile": "boolean"}]
)
def test_other_dtypes_mean_the_same(fitted, dtypes):
    table, _ = parcels(50, seed=1)
    assert np.array_equal(fitted.predict_proba(table.astype(dtypes)), fitted.predict_proba(table))


@pytest.mark.parametrize("classes", [[10, 9], [True, False], ["NA", "na"], [2.0, -1.0], ["b", "1"]])
def test_labels_come_back_as_they_were_given(classes, tmp_path):
    rows = np.random.default_rng(0).normal(size=(80, 3))
    labels = np.array(classes)[(rows[:, 0] > 0).astype(int)]
    model = icd.DistilledClassifier(10, steps=0).fit(rows, labels)
    model.save(tmp_path / "few.csv")
    for each in [model, icd.load(tmp_path / "few.csv")]:
        assert list(each.classes_) == sorted(classes)
        assert np.array_equal(each.classes_[each.predict_proba(rows).argmax(1)], each.predict(rows))
        assert each.score(rows, labels) > 0.8


def test_a_pickle_predicts_the_same_without_the_table(fitted, tmp_path):
    table, _ = parcels(50, seed=1)
    again = pickle.loads(pickle.dumps(fitted))
    assert np.array_equal(again.predict_proba(table), fitted.predict_proba(table))
    with pytest.raises(ValueError, match="fitted in this process"):
        again.save(tmp_path / "run.icdrun")


def test_pipelines_and_cross_validation():
    pipeline = make_pipeline(StandardScaler(), icd.DistilledClassifier(10, steps=5))
    assert cross_val_score(pipeline, *make_classification(150, 5, class_sep=2, random_state=0), cv=2).min() > 0.85


def test_what_is_saved_serves_the_command_line(fitted, tmp_path):
    parcels(300, seed=1)[0].to_csv(tmp_path / "queries.csv", index=False)
    fitted.save(tmp_path / "few.csv")
    classes, probabilities = predicted_by_command(tmp_path / "few.csv", tmp_path / "queries.csv", tmp_path)
    for model in [fitted, icd.load(tmp_path / "few.csv")]:
        for queries in [pd.read_csv(tmp_path / "queries.csv"), parcels(300, seed=1)[0]]:
            assert np.abs(model.predict_proba(queries) - probabilities).max() < 1e-5
            assert np.array_equal(model.predict(queries), classes)

    fitted.save(tmp_path / "run.icdrun")
    assert json.loads(command("inspect", tmp_path / "run.icdrun", "--json"))["run"]["finished"]
    command("distill", tmp_path / "run.icdrun", "--out", tmp_path / "again.csv")
    assert (tmp_path / "again.csv").read_bytes() == (tmp_path / "few.csv").read_bytes()


@pytest.mark.parametrize("name", ["v1", "v1-mini"])
def test_an_export_of_the_first_release_predicts_what_it_did(name):
    fixtures = ROOT / "tests/run/fixtures"
    model = icd.load(fixtures / f"{name}.csv")
    expected = pd.read_csv(fixtures / f"{name}-predictions.csv")[[f"p_{each}" for each in model.classes_]]
    assert np.abs(model.predict_proba(pd.read_csv(fixtures / "v1-source.csv")) - expected.to_numpy()).max() < 1e-5


def test_updating_and_merging(fitted, tmp_path):
    fitted.save(tmp_path / "a.csv")
    updated = icd.DistilledClassifier(30, steps=40).fit(*parcels(40, seed=2), update=tmp_path / "a.csv")
    updated.save(tmp_path / "b.csv")
    with pytest.raises(ValueError, match="the same table"):
        icd.merge([tmp_path / "a.csv", tmp_path / "b.csv"])
    icd.DistilledClassifier(30, steps=40).fit(*parcels(300, seed=3)).save(tmp_path / "c.csv")
    merged = icd.merge([tmp_path / "a.csv", tmp_path / "c.csv"], points=30, steps=40)
    test = parcels(600, seed=1)
    assert min(updated.score(*test), merged.score(*test)) > fitted.score(*test) - 0.04


def test_polars_frames_are_matched_by_name():
    X, y = make_classification(200, 4, random_state=0)
    frame = pl.DataFrame(X, schema=list("abcd"))
    model = icd.DistilledClassifier(12, steps=5).fit(frame, y)
    assert np.array_equal(model.predict_proba(frame.select(list("dcba"))), model.predict_proba(frame))


def test_a_leak_is_warned_of():
    table, labels = parcels(300)
    with pytest.warns(UserWarning, match="gives the label away"):
        icd.DistilledClassifier(12, steps=5).fit(table.assign(stamp=[f"is {label}" for label in labels]), labels)


def test_mistakes_are_named(fitted, tmp_path):
    table, labels = parcels(60)
    with pytest.raises(ValueError, match='lacks the column "mass"'):
        fitted.predict(table.drop(columns="mass"))
    with pytest.warns(UserWarning, match="east"):
        fitted.predict(table[:1].assign(depot="east"))
    with pytest.raises(ValueError, match='points cannot be "many"'):
        icd.DistilledClassifier("many").fit(table, labels)
    with pytest.raises(OSError, match="absent.csv"):
        icd.load(tmp_path / "absent.csv")
    with pytest.raises(ValueError, match="not an export"):
        icd.load(ROOT / "examples/orchard.csv")


def test_a_fit_shows_progress_leaves_python_running_and_stops_on_ctrl_c(capsys):
    def interrupt_once_it_has_begun():  # It could not run if the fit held the GIL.
        shown = ""
        while "  1%" not in shown and "  2%" not in shown:
            time.sleep(0.05)
            shown += capsys.readouterr().err
        _thread.interrupt_main()

    threading.Thread(target=interrupt_once_it_has_begun, daemon=True).start()
    model = icd.DistilledClassifier(12, steps=3000, recipe="paper", progress=True)
    with pytest.raises(KeyboardInterrupt):
        model.fit(np.random.default_rng(0).normal(size=(300, 2)), np.arange(300) % 2)
    with pytest.raises(ValueError, match="not fitted"):
        model.predict([[0, 0]])


@pytest.mark.parametrize("order", ["icd, xgboost, sklearn, torch", "xgboost, sklearn.ensemble, torch, icd"])
def test_it_shares_a_process(order):
    script = f"""import {order}
rows = torch.randn(60, 3, requires_grad=True)
labels = (rows[:, 0] > 0).numpy()
for model in [xgboost.XGBClassifier(), icd.DistilledClassifier(8, steps=3), xgboost.XGBClassifier()]:
    assert model.fit(rows.detach().numpy(), labels).score(rows.detach().numpy(), labels) > 0.7
    rows.square().sum().backward()
assert torch.allclose(rows.grad, 6 * rows) and torch.tensor(1e-40) * 2 > 0
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_another_torch_is_refused(tmp_path):
    (tmp_path / "torch.py").write_text("__version__ = '2.3.1+cpu'")
    done = subprocess.run([sys.executable, "-c", "import icd"], cwd=tmp_path, capture_output=True, text=True)
    assert "ImportError: This icd was built for torch" in done.stderr and "torch 2.3.1+cpu is installed" in done.stderr


def test_the_notebook_runs(tmp_path):
    import nbclient
    import nbformat

    (tmp_path / "orchard.csv").symlink_to(ROOT / "examples/orchard.csv")
    notebook = nbformat.read(ROOT / "examples/distilling.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path)
    assert len(icd.load(tmp_path / "small.csv").context_) == 60


def test_a_number_is_predicted_with_its_interval(tmp_path):
    table, _ = parcels(1500)
    noise = np.random.default_rng(0).normal(size=len(table))
    price = (3 * table["stops"] + 10 * table["fragile"] + noise).round(2).rename("price")
    model = icd.DistilledRegressor(20, steps=60).fit(table[:1000], price[:1000])
    assert model.score(table[1000:], price[1000:]) > 0.95
    assert model.scores_["distilled"]["r2"] > model.scores_["random"]["r2"]
    assert model.context_.columns[-1] == "price" and model.context_["price"].between(price.min(), price.max()).all()
    assert 0.7 < price[1000:].between(*model.predict_interval(table[1000:], 0.8).T).mean() < 0.9
    with pytest.raises(ValueError, match="give 0.9"):
        model.predict_interval(table, 90)

    model.save(tmp_path / "few.csv")
    for again in [icd.load(tmp_path / "few.csv"), pickle.loads(pickle.dumps(model))]:
        assert isinstance(again, icd.DistilledRegressor)
        assert np.array_equal(again.predict(table), model.predict(table))
