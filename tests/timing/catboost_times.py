"""catboost_times.py FOLDER: the CPU seconds of CatBoost's own package on each TABLE.train.csv.gz there.

Each is a whole command on one thread, as `icd distill` is: it starts Python, reads the file, fits at the defaults and
saves the model. Text columns are categories. The label is the last column, and a number if it is called "target".
"""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

FIT = """
import sys, catboost, pandas
rows = pandas.read_csv(sys.argv[1], na_values="?")
label = rows.pop(rows.columns[-1])
texts = [name for name in rows if not pandas.api.types.is_numeric_dtype(rows[name])]
kind = catboost.CatBoostRegressor if label.name == "target" else catboost.CatBoostClassifier
model = kind(thread_count=1, verbose=0, allow_writing_files=False)
model.fit(rows.fillna(dict.fromkeys(texts, "?")), label, cat_features=texts).save_model(sys.argv[2])
"""


def seconds_for(table: Path) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        before = os.times()
        environment = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        subprocess.run([sys.executable, "-c", FIT, table, f"{scratch}/model"], check=True, env=environment)
        after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


if __name__ == "__main__":
    times = []
    for path in sorted(Path(sys.argv[1]).glob("*.train.csv.gz")):
        times.append(seconds_for(path))
        print(f"{path.name.split('.')[0]},{times[-1]:.1f}", flush=True)
    print(f"median,{statistics.median(times):.1f}")
