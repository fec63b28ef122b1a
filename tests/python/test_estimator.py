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

import icd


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


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_a_pickle_of_the_first_version_predicts_what_it_did():
    stored = pickle.loads((ROOT / "tests/python/fixtures/v1.pickle").read_bytes())
    rows = pd.DataFrame(stored["rows"])
    assert np.allclose(stored["classifier"].predict_proba(rows), stored["probabilities"], atol=1e-4)
    assert np.allclose(stored["regressor"].predict_interval(rows), stored["intervals"], rtol=1e-4, atol=1e-4)
    assert stored["classifier"].explain(rows).shape[0] == len(rows) and len(stored["regressor"].context_) == 8


def test_spaces_around_names_and_categories_lose_nothing():
    random = np.random.default_rng(0)
    table = pd.DataFrame({" age": random.normal(size=300), "x": random.normal(size=300)})
    table["work"] = pd.Categorical(random.choice([" Private", " State"], 300))
    model = icd.DistilledClassifier(8, steps=10).fit(table, table[" age"] > 0)
    assert model.feature_importances_.argmax() == 0 and set(model.context_["work"]) <= {" Private", " State"}


def test_sales_of_a_few_products_are_not_taken_for_a_resample():
    products = np.random.default_rng(0).integers(20, size=1000)
    table = pd.DataFrame({"product": [f"item {chr(97 + each)}" for each in products], "size": products % 3})
    prices = 9.99 + 5 * products
    assert icd.DistilledRegressor(steps=50).fit(table, prices).score(table, prices) > 0.9


def test_one_amount_among_zeros_is_in_no_pickle():
    rows = np.random.default_rng(0).normal(size=(200, 3))
    with pytest.warns(UserWarning, match="same prediction"):
        model = icd.DistilledRegressor().fit(rows, np.r_[48213.77, np.zeros(199)])
    assert not pickle.loads(pickle.dumps(model)).predict_interval(rows).any()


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


def test_weights_reach_the_points_and_the_scores():
    rows = np.random.default_rng(0).normal(size=(600, 3))
    labels, is_heavy = rows[:, 0] > 0, np.arange(600) % 3 == 0
    labels = np.where(is_heavy, ~labels, labels)
    model = icd.DistilledClassifier(12, steps=20).fit(rows, labels, np.where(is_heavy, 30, 1))
    assert model.score(rows[is_heavy], labels[is_heavy]) > 0.9 and model.scores_["distilled"]["accuracy"] > 0.8
    tilted = icd.DistilledClassifier(12, steps=20, class_weight={True: 9, False: 1}).fit(rows[:, ::-1] ** 2, labels)
    assert abs(tilted.predict_proba(rows**2)[:, 1].mean() - 0.9) < 0.05


def test_copies_of_one_person_are_no_group():
    table, labels = parcels(200)
    table = table.assign(
        mass=np.random.default_rng(0).normal(size=200), depot=["secret", *["north", "south"] * 100][:200]
    )
    copies = np.arange(200).repeat(6)
    model = icd.DistilledClassifier(8, steps=2).fit(table.iloc[copies], labels.iloc[copies])
    assert b"secret" not in pickle.dumps(model)


def test_groups_and_an_order_decide_the_split(tmp_path):
    random = np.random.default_rng(0)
    groups = np.arange(600) // 10
    rows, labels = random.normal(size=(60, 4))[groups] + random.normal(0, 0.5, (600, 4)) / 50, random.random(60) < 0.5
    grouped = icd.DistilledClassifier(30, steps=20, min_group=1).fit(rows, labels[groups], groups=groups)
    flattered = icd.DistilledClassifier(30, steps=20, min_group=1, random_split=True).fit(rows, labels[groups])
    assert grouped.scores_["distilled"]["auc"] < 0.75 < 0.9 < flattered.scores_["distilled"]["auc"]
    grouped.save(tmp_path / "few.csv")
    assert np.array_equal(icd.load(tmp_path / "few.csv").predict(rows), grouped.predict(rows))

    is_late = np.arange(600) >= 540
    rows = random.normal(size=(600, 3))
    ordered = icd.DistilledClassifier(8, steps=10).fit(rows, (rows[:, 0] > 0) != is_late, order=np.arange(600))
    assert ordered.scores_["distilled"]["auc"] < 0.1 and list(ordered.context_) == ["x0", "x1", "x2", "class"]


def test_explanations_are_the_command_lines(fitted, tmp_path):
    queries = parcels(5, seed=1)[0]
    queries.to_csv(tmp_path / "queries.csv", index=False)
    fitted.save(tmp_path / "few.csv")
    command("explain", tmp_path / "few.csv", tmp_path / "queries.csv", "--out", tmp_path / "e.csv")
    pd.testing.assert_frame_equal(
        fitted.explain(queries), pd.read_csv(tmp_path / "e.csv"), check_dtype=False, atol=1e-5
    )
    importances = pd.Series(fitted.feature_importances_, fitted.feature_names_in_)
    assert np.isclose(importances.sum(), 1) and importances.idxmin() == "fragile"
    assert fitted.summaries_["rows"].sum() == 900 and len(fitted.summaries_) == len(fitted.context_)


def test_thresholds_and_costs():
    rows, labels = make_classification(500, 5, weights=[0.85], flip_y=0.2, random_state=0)
    for decision, least in [({"threshold": 0.2}, 0.2), ({"threshold": (1, 0.3)}, 0.3), ({"costs": {(1, 0): 9}}, 0.1)]:
        model = icd.DistilledClassifier(10, steps=5, **decision).fit(rows, labels)
        assert np.array_equal(model.predict(rows), model.predict_proba(rows)[:, 1] >= least)
    chosen = icd.DistilledClassifier(10, steps=5, threshold="auto").fit(rows, labels)
    assert chosen.predict(rows).sum() > (chosen.predict_proba(rows)[:, 1] > 0.5).sum()


def test_the_name_decides_what_is_saved(fitted, tmp_path):
    fitted.save(tmp_path / "few.csv")
    for name in ["few.onnx", "few.sql"]:
        fitted.save(tmp_path / name)
        command("convert", tmp_path / "few.csv", "--out", tmp_path / f"also.{name}")
        assert (tmp_path / name).read_bytes() == (tmp_path / f"also.{name}").read_bytes()
    fitted.save(tmp_path / "report.html")
    assert "What predicts arrival" in (tmp_path / "report.html").read_text()
    assert "What predicts arrival" in fitted._repr_mimebundle_()["text/html"]
    assert "<iframe" not in icd.DistilledClassifier()._repr_html_()
    with pytest.raises(ValueError, match='no format ".pkl"'):
        fitted.save(tmp_path / "few.pkl")
    assert not (tmp_path / "few.pkl").exists()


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
