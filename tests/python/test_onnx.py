import json

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
from conftest import ROOT, command, parcels, predicted_by_command


def converted(export, folder):
    command("convert", export, "--out", folder / "model.onnx")
    onnx.checker.check_model(folder / "model.onnx", full_check=True)
    return onnxruntime.InferenceSession(folder / "model.onnx")


def answers_of(session, path, rows=None):
    texts = pd.read_csv(path, dtype=str, keep_default_na=False)[:rows]
    return session.run(
        None,
        {
            each.name: texts[each.name].to_numpy(object)
            if each.type == "tensor(string)"
            else pd.to_numeric(texts[each.name], errors="coerce").to_numpy(float)
            for each in session.get_inputs()
        },
    )


def check_agreement(export, queries, folder):
    session = converted(export, folder)
    classes, probabilities = predicted_by_command(export, queries, folder)
    for rows in [None, 1]:
        own_classes, own_probabilities = answers_of(session, queries, rows)[:2]
        assert np.abs(own_probabilities - probabilities[:rows]).max() < 1e-4
        assert np.array_equal(own_classes, classes[:rows])
    return session


def distilled(table, folder, *options):
    table.to_csv(folder / "all.csv", index=False)
    command(
        "distill",
        folder / "all.csv",
        "--out",
        folder / "few.csv",
        "--points",
        24,
        "--steps",
        0,
        "--label",
        "arrival",
        *options,
    )
    return folder / "few.csv", folder / "all.csv", folder


def test_categories_dates_and_gaps(fitted, tmp_path):
    fitted.save(tmp_path / "few.csv")
    queries, _ = parcels(300, seed=1)
    queries.loc[:5, "depot"] = ["east", "NORTH", " south", "?", "NA", "zürich"]
    queries.loc[:2, "mass"] = [1e4, -3, np.inf]
    queries.to_csv(tmp_path / "queries.csv", index=False)
    assert any("gap_value" in feature for feature in json.loads((tmp_path / "few.icd.json").read_text())["features"])
    session = check_agreement(tmp_path / "few.csv", tmp_path / "queries.csv", tmp_path)
    assert json.loads(session.get_modelmeta().custom_metadata_map["classes"]) == ["early", "late", "on time"]
    assert list(answers_of(session, tmp_path / "queries.csv", 6)[2]) == [1, 0, 0, 0, 0, 0]

    queries.assign(sent="last week").to_csv(tmp_path / "queries.csv", index=False)
    with pytest.raises(Exception, match="Write the column sent as"):
        answers_of(session, tmp_path / "queries.csv")


def test_parts_of_dates_and_no_rows(tmp_path):
    table, _ = parcels(900)
    sent = pd.Series(pd.date_range("2021-01-01", periods=900, freq="23h"))
    arrival = np.where((sent.dt.weekday > 4) | (sent.dt.hour > 17) | (sent.dt.month > 9), "late", "early")
    session = check_agreement(*distilled(table.assign(sent=sent, arrival=arrival), tmp_path))
    features = json.loads((tmp_path / "few.icd.json").read_text())["features"]
    assert {feature.get("part") for feature in features} == {None, "hour", "weekday", "month"}
    assert len(answers_of(session, tmp_path / "all.csv", 0)[0]) == 0


@pytest.mark.parametrize(
    "written", ["%d/%m/%Y", "%m-%d-%y %H:%M", "%d.%m.%Y %H:%M:%S", "%Y-%m-%dT%H:%M:%S.250Z", "%H:%M"]
)
def test_dates_as_the_source_wrote_them(written, tmp_path):
    table, labels = parcels(300)
    moments = table["sent"] + pd.to_timedelta(np.arange(300) * 283, unit="s")
    check_agreement(*distilled(table.assign(sent=moments.dt.strftime(written), arrival=labels), tmp_path))
    assert json.loads((tmp_path / "few.icd.json").read_text())["features"][4]["kind"] != "category"


@pytest.mark.parametrize(
    "model", ["kernel", "mini", *(ROOT / f"tests/parity/fixtures/{name}.ckpt" for name in ["v1", "v2"])], ids=str
)
def test_every_architecture(model, tmp_path):
    table, labels = parcels(200)
    clashing = table.rename(columns={"mass": "prediction", "stops": "_1"})
    check_agreement(*distilled(clashing.assign(arrival=labels), tmp_path, "--model", model))


@pytest.mark.parametrize(
    "decision", [{"threshold": {"class": "late", "probability": 0.1}}, {"costs": [[0, 1, 1], [9, 0, 9], [1, 1, 0]]}]
)
def test_an_exports_decision(decision, fitted, tmp_path):
    fitted.save(tmp_path / "few.csv")
    side = json.loads((tmp_path / "few.icd.json").read_text())
    (tmp_path / "few.icd.json").write_text(json.dumps(side | {"decision": decision}))
    queries, _ = parcels(300, seed=1)
    queries.to_csv(tmp_path / "queries.csv", index=False)
    session = check_agreement(tmp_path / "few.csv", tmp_path / "queries.csv", tmp_path)
    assert (answers_of(session, tmp_path / "queries.csv")[0] != fitted.predict(queries)).any()


def test_an_export_of_the_first_release_that_has_lost_a_class(tmp_path):
    fixtures = ROOT / "tests/run/fixtures"
    rows = pd.read_csv(fixtures / "v1-mini.csv", dtype=str)
    rows[rows["class"] != rows["class"][0]].to_csv(tmp_path / "few.csv", index=False)
    (tmp_path / "few.icd.json").write_bytes((fixtures / "v1-mini.icd.json").read_bytes())
    check_agreement(tmp_path / "few.csv", fixtures / "v1-source.csv", tmp_path)


def test_a_number_and_its_interval(tmp_path):
    rents, few = tmp_path / "rents.csv", tmp_path / "few.csv"
    command("example", "rents", "--rows", 300, "--out", rents)
    command("distill", rents, "--label", "rent", "--points", 16, "--steps", 20, "--out", few)
    command("predict", few, rents, "--out", tmp_path / "p.csv")
    expected = pd.read_csv(tmp_path / "p.csv")
    session = converted(few, tmp_path)
    assert [each.name for each in session.get_outputs()] == [*expected.columns, "unknown_categories"]
    for rows in [None, 1]:
        assert np.allclose(np.column_stack(answers_of(session, rents, rows)[:3]), expected[:rows], rtol=1e-4, atol=1e-3)
