"""Exports as SQL, in DuckDB. tests/timing/other_databases.py tries the same cases in PostgreSQL and Spark."""

import subprocess

import duckdb
import numpy as np
import pandas as pd
import pytest
from conftest import command, parcels

NAME = 'it\'s "big"; DROP TABLE queries; --'
TEXTS = ["o'clock", "back\\slash\\", "${dollar}", 'say "so"\n--', "Zürich"]


def hostile():
    table, labels = parcels(700)
    table["depot"] = np.where(table["depot"] == "south", TEXTS[0], np.resize(TEXTS[1:], 700))
    return table.rename(columns={"mass": NAME}).assign(label=labels.replace("late", "l'a\"t\\e")), []


def timed():
    table, _ = parcels(900)
    sent = pd.Series(pd.date_range("2021-01-01", periods=900, freq="23h"))
    is_late = (sent.dt.day_of_week > 4) | (sent.dt.hour > 17) | (sent.dt.month > 9)
    opened = [f"{row % 24:02}:{row * 7 % 60:02}" for row in range(900)]
    return table.assign(sent=sent, opened=opened, label=np.where(is_late, "late", "early")), ["--threshold", "0.3"]


def priced():
    table, _ = parcels(700)
    days = (table["sent"] - pd.Timestamp("2019-11-01")).dt.days.fillna(0)
    return table.assign(label=(5 * table["stops"] + days / 9 + np.resize([-1, 0, 2], 700)).round(1)), ["--random-split"]


def skewed():
    table, _ = parcels(700)
    return table.assign(label=np.exp(table["stops"] + np.arange(700) % 97 / 97).round(2)), []


def costly():
    table, labels = parcels(400)
    return table.assign(label=labels), ["--costs", "late=9"]


CASES = [hostile, timed, priced, skewed, costly]


def prepared(case, folder):
    """The query, the rows for it, and what `icd predict` says of those."""
    table, options = case()
    table.to_csv(folder / "all.csv", index=False)
    few = folder / "few.csv"
    command("distill", folder / "all.csv", "--label", "label", "--points", 16, "--steps", 20, "--out", few, *options)
    queries = table[:200].drop(columns="label").assign(id=range(200))
    queries.loc[:2, "depot"] = ["new", " NORTH ", None]
    queries.loc[:1, "value"] = [1e4, -3]
    queries.loc[3, "sent"] = pd.Timestamp("2024-02-29")
    queries.to_csv(folder / "queries.csv", index=False)
    command("predict", few, folder / "queries.csv", "--keep", "id", "--out", folder / "p.csv")
    command("convert", few, "--keep", "id", "--out", folder / "model.sql")
    return (folder / "model.sql").read_text(), queries, pd.read_csv(folder / "p.csv")


def check(found, expected):
    found = found.sort_values("id", ignore_index=True)
    # The engine's floats hold a standardised label, so a small one is only as exact as the largest.
    atol = max(1e-4, 1e-7 * expected["upper"].max()) if "upper" in expected else 1e-4
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, rtol=1e-4, atol=atol)


@pytest.mark.parametrize("case", CASES)
def test_it_agrees_with_predict(case, tmp_path):
    query, queries, expected = prepared(case, tmp_path)
    assert len(duckdb.extract_statements(query)) == 1
    for rows in [queries, queries.assign(sent=queries["sent"].astype("string"))]:
        check(duckdb.connect().register("queries", rows).sql(query).df(), expected)
    with pytest.raises(duckdb.Error, match="Write dates as"):
        duckdb.connect().register("queries", queries.assign(sent="01/02/2024")).sql(query).df()


@pytest.mark.parametrize("name", ["mass\\", 'a\\" FROM', "${env:HOME}"])
def test_a_name_that_some_database_would_run_is_refused(name, tmp_path):
    table, labels = parcels(200)
    table.rename(columns={"mass": name}).assign(label=labels).to_csv(tmp_path / "all.csv", index=False)
    command("distill", tmp_path / "all.csv", "--steps", 0, "--out", tmp_path / "few.csv")
    done = subprocess.run(["icd", "convert", "few.csv", "--out", "m.sql"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2 and "safe in every database" in done.stderr


def test_a_frozen_network_is_refused(tmp_path):
    command("example", "moons", "--rows", 100, "--out", tmp_path / "all.csv")
    command("distill", tmp_path / "all.csv", "--steps", 0, "--out", tmp_path / "few.csv")
    done = subprocess.run(["icd", "convert", "few.csv", "--out", "m.sql"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2 and "Only an export of vote" in done.stderr and not (tmp_path / "m.sql").exists()
