"""halves.py ICD FOLDER TABLE...: updating and merging the exports of a table's halves, beside distilling the whole.

Every run has the same size, steps and one thread, and FOLDER keeps what is done. Each table's label is `class`.
"""

import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
from sklearn.model_selection import train_test_split

RUNS = {
    "first": ["distill", "first-rows.csv"],
    "second": ["distill", "second-rows.csv"],
    "whole": ["distill", "all-rows.csv"],
    "updated": ["distill", "second-rows.csv", "--from", "first.csv"],
    "merged": ["merge", "first.csv", "second.csv"],
}


def write_parts(path, folder):
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    rows, test = train_test_split(table, test_size=0.2, stratify=table["class"], random_state=0)
    for name, part in {"all": rows, "first": rows[::2], "second": rows[1::2], "test": test}.items():
        part.to_csv(folder / f"{name}-rows.csv", index=False)


def main():
    icd, kept, *tables = (Path(word).resolve() for word in sys.argv[1:])
    print("table,export,auc")
    for path in tables:
        folder = kept / path.name.split(".")[0]
        folder.mkdir(parents=True, exist_ok=True)
        write_parts(path, folder)

        def run(*words, folder=folder):
            command = [icd, *words, "--threads", "1", "--json"]
            return json.loads(subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout)

        for name, words in RUNS.items():
            if not (folder / f"{name}.csv").exists():
                run(*words, "--points", "500", "--steps", "400", "--out", f"{name}.csv")
            auc = run("predict", f"{name}.csv", "test-rows.csv", "--out", "predictions.csv")["scores"]["auc"]
            print(f"{folder.name},{name},{auc:.4f}", flush=True)


if __name__ == "__main__":
    main()
