"""serving.py TABLE.csv: the size and the speed of an export of 100 points, beside XGBoost's 300 trees.

The label is the last column. Each time is a median, and both models get the same frame and threads.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from xgboost import XGBClassifier

import icd


def seconds(job: Callable[[], object], rounds: int) -> float:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


if __name__ == "__main__":
    table = pd.read_csv(sys.argv[1], na_values="?")
    table = table.astype({name: "category" for name in table if not pd.api.types.is_numeric_dtype(table[name])})
    labels = table.pop(table.columns[-1]).cat.codes
    ours = icd.DistilledClassifier(100).fit(table, labels)
    theirs = XGBClassifier(n_estimators=300, enable_categorical=True).fit(table, labels)
    queries = table.sample(500_000, replace=True, random_state=0)
    for name, model in {"icd": ours, "XGBoost": theirs}.items():
        print(f"{name}: {seconds(lambda model=model: model.predict_proba(queries), 3):.2f} s for {len(queries)} rows")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in ["few.csv", "few.onnx", "few.sql"]:
            ours.save(folder / name)
            print(f"{name}: {(folder / name).stat().st_size} bytes")
        table[:1].to_csv(folder / "one.csv", index=False)
        words = ["icd", "predict", "few.csv", "one.csv", "--out", "p.csv", "--quiet"]
        print(f"One row: {1000 * seconds(lambda: subprocess.run(words, cwd=folder, check=True), 21):.0f} ms")
