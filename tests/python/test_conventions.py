"""scikit-learn's own checks, with the default parameters."""

import pickle

import numpy as np
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import icd


@parametrize_with_checks([icd.DistilledClassifier(), icd.DistilledRegressor()])
def test_scikit_learns_conventions(estimator, check):
    check(estimator)


def test_a_table_too_short_for_groups_gives_only_its_shares(tmp_path):
    rows = np.random.default_rng(0).normal(size=(9, 3))
    with pytest.warns(UserWarning, match="same prediction"):
        model = icd.DistilledClassifier().fit(rows, list("aaaaaabbb"))
    assert np.allclose(pickle.loads(pickle.dumps(model)).predict_proba(rows), [2 / 3, 1 / 3]) and model.context_.empty
    with pytest.raises(ValueError, match="too short"):
        model.save(tmp_path / "few.csv")
