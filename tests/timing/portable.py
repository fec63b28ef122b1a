"""portable.py ICD OUT.csv TABLE...: what five ordinary learners make of 100 portable rows, and of their rivals.

Each table's label is `class`. Rows that OUT.csv already has are not measured again.
"""

import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from xgboost import XGBClassifier

POINTS = 100
LEARNERS = {
    "logistic": LogisticRegression,
    "neighbours": KNeighborsClassifier,
    "forest": lambda: RandomForestClassifier(random_state=0),
    "mlp": lambda: MLPClassifier(random_state=0),
    "xgboost": XGBClassifier,
}


def encoder_of(rows):
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    categories = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return make_column_transformer((numbers, make_column_selector(dtype_include="number")), remainder=categories).fit(
        rows
    )


def aucs(rows, labels, queries, truth):
    known, codes = np.unique(labels, return_inverse=True)
    if len(known) == 1:  # A draw may miss a rare class, and then nothing can be learnt.
        return [0.5] * len(LEARNERS)
    found = []
    for learner in LEARNERS.values():
        answers = pd.DataFrame(learner().fit(rows, codes).predict_proba(queries), columns=known)
        answers = answers.reindex(columns=truth.unique(), fill_value=0)
        found.append(np.mean([roc_auc_score(truth == name, answers[name]) for name in answers]))
    return found


def of_rows(rows, test):
    features = rows.dropna(axis=1, how="all").columns.drop("class")
    encoder = encoder_of(rows[features])
    return aucs(encoder.transform(rows[features]), rows["class"], encoder.transform(test[features]), test["class"])


def clusters_of(training, encoder, seed):
    """Within each class, which gets its share but at least a quarter of an equal one, as the portable rows do."""
    sizes = training["class"].value_counts()
    shares = np.maximum(sizes / sizes.sum(), 0.25 / len(sizes))
    for name, count in np.clip((POINTS * shares / shares.sum()).round().astype(int), 1, sizes).items():
        own = training[training["class"] == name]
        yield from (
            rows for _, rows in own.groupby(KMeans(count, random_state=seed).fit_predict(encoder.transform(own)))
        )


def of_centres(training, test, seed, as_table):
    """A centre is a mixture of categories, or `as_table` has its commonest."""
    encoder = encoder_of(training.drop(columns="class"))
    clusters = list(clusters_of(training, encoder, seed))
    if as_table:
        numbers = pd.DataFrame([rows.select_dtypes("number").mean() for rows in clusters])
        categories = pd.DataFrame([rows.select_dtypes(exclude="number").mode().iloc[0] for rows in clusters])
        return of_rows(numbers.join(categories.reset_index(drop=True)), test)
    centres = [encoder.transform(rows).mean(0) for rows in clusters]
    return aucs(np.array(centres), [rows["class"].iloc[0] for rows in clusters], encoder.transform(test), test["class"])


def of_portable(icd, training, test):
    with tempfile.TemporaryDirectory() as folder:
        training.to_csv(f"{folder}/all.csv", index=False)
        command = [
            icd,
            "distill",
            "all.csv",
            "--portable",
            "--points",
            str(POINTS),
            "--out",
            "few.csv",
            "--threads",
            "1",
        ]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return of_rows(pd.read_csv(f"{folder}/few.csv", dtype={"class": str}).drop(columns="sample_weight"), test)


def measures(icd, path):
    training, test = train_test_split(
        table := pd.read_csv(path, dtype={"class": str}),
        test_size=min(5000, len(table) // 5),
        stratify=table["class"],
        random_state=0,
    )

    def of_random(count):
        return np.mean([of_rows(training.sample(count, random_state=seed), test) for seed in range(3)], axis=0)

    return {
        "portable": lambda: of_portable(icd, training, test),
        "random": lambda: of_random(POINTS),
        "random-300": lambda: of_random(3 * POINTS),
        "k-means": lambda: np.mean([of_centres(training, test, seed, False) for seed in range(3)], axis=0),
        "k-means-table": lambda: np.mean([of_centres(training, test, seed, True) for seed in range(3)], axis=0),
    }


def main():
    warnings.simplefilter("ignore")
    icd, out, *tables = (Path(word).resolve() for word in sys.argv[1:])
    results = pd.read_csv(out) if out.exists() else pd.DataFrame(columns=["table", "rows", *LEARNERS])
    for path in tables:
        name = path.name.split(".")[0]
        for kind, measure in measures(icd, path).items():
            if not ((results["table"] == name) & (results["rows"] == kind)).any():
                results.loc[len(results)] = [name, kind, *np.round(measure(), 4)]
                results.to_csv(out, index=False)
    means = results.groupby("rows")[list(LEARNERS)].mean()
    print(means.assign(mean=means.mean(axis=1)).round(4))


if __name__ == "__main__":
    main()
