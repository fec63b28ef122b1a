import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]


def command(*words):
    done = subprocess.run(["icd", *map(str, words)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def predicted_by_command(export, queries, folder):
    command("predict", export, queries, "--out", folder / "p.csv")
    answers = pd.read_csv(folder / "p.csv", dtype={"prediction": str})
    return answers.pop("prediction").to_numpy(), answers.to_numpy()


def parcels(rows, seed=0):
    """Numbers, categories, dates and flags. One column's gaps tell the class, and the others' do not."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "mass": random.lognormal(size=rows).round(2),
            "stops": random.integers(0, 9, rows),
            "value": random.normal(50, 10, rows).round(1),
            "depot": random.choice(["north", "south", "=west", "Zürich"], rows),
            "sent": pd.Timestamp("2019-11-01") + pd.to_timedelta(random.integers(0, 900, rows), unit="D"),
            "fragile": random.random(rows) < 0.3,
        }
    )
    unvalued = random.random(rows) < 0.2
    delay = (
        np.log(table["mass"]) + table["stops"] / 4 + (table["depot"] == "south") + (table["sent"].dt.year - 2020) / 2
    )
    delay += 3 * unvalued + random.normal(0, 0.3, rows)
    table.loc[unvalued, "value"] = np.nan
    for name in ["mass", "depot", "sent"]:
        table[name] = table[name].mask(random.random(rows) < 0.05)
    return table, pd.cut(delay, [-np.inf, 1.2, 2.6, np.inf], labels=["early", "on time", "late"]).astype(str).rename(
        "arrival"
    )


@pytest.fixture(scope="session")
def fitted():
    import icd

    return icd.DistilledClassifier(30, steps=40).fit(*parcels(900))
