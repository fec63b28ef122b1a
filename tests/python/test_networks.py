"""Distilling through callables, and through the makers' packages with random weights."""

import dataclasses
import os
import pickle
import subprocess
import sys
from importlib.metadata import version

import numpy as np
import pandas as pd
import pytest
import torch
from conftest import ROOT, parcels
from sklearn.metrics import log_loss

import icd
from icd.adapters import KumoTabular, TabICL, TabPFN

IS_FIRST_RELEASE = version("tabpfn").startswith("0.")


def plain_parcels(rows, seed=0):
    """What the packages take as the engine does: no dates, and no gaps among numbers."""
    table, labels = parcels(rows, seed)
    return table[["mass", "depot", "stops", "fragile"]].fillna({"mass": 1.0}), labels


def votes(rows, labels, queries):
    distances = torch.cdist(queries.nan_to_num(), rows.nan_to_num()).square()
    return ((-distances).softmax(1) @ torch.eye(int(labels.max()) + 1)[labels] + 0.01).log()


def shaken(network):
    """Some layers start at zero, and would pass no gradient."""
    torch.manual_seed(0)
    for weights in network.parameters():
        weights.data += torch.randn_like(weights) * (0.7 / weights.shape[-1] ** 0.5 if weights.ndim > 1 else 0.05)
    return network.state_dict()


def random_tabicl(path):
    from tabicl._model.tabicl import TabICL as Network

    config = {
        "embed_dim": 16,
        "col_num_blocks": 1,
        "col_nhead": 2,
        "col_num_inds": 4,
        "row_num_blocks": 1,
        "row_nhead": 2,
    }
    config |= {"row_num_cls": 2, "icl_num_blocks": 2, "icl_nhead": 2}
    torch.manual_seed(0)
    torch.save({"config": config, "state_dict": shaken(Network(**config))}, path)
    return TabICL(model_path=path, allow_auto_download=False, device="cpu")


def random_tabpfn(path, architecture):
    from tabpfn.architectures import ARCHITECTURES
    from tabpfn.inference_config import InferenceConfig

    module = ARCHITECTURES[architecture]
    config, _ = module.parse_config(SMALL | {"max_num_classes": 10, "num_buckets": 8})
    torch.manual_seed(0)
    checkpoint = {"state_dict": shaken(module.get_architecture(config)), "config": dataclasses.asdict(config)}
    inference = dataclasses.asdict(InferenceConfig(PREPROCESS_TRANSFORMS=[]))
    torch.save(checkpoint | {"architecture_name": architecture, "inference_config": inference}, path)
    return TabPFN(model_path=path, device="cpu")


SMALL = {"emsize": 16, "nhead": 2, "nlayers": 2, "embed_dim": 16, "icl_num_heads": 2, "feat_agg_num_cls_tokens": 2}
SMALL |= {"dist_embed_num_blocks": 1, "dist_embed_num_heads": 2, "dist_embed_num_inducing_points": 4}
SMALL |= {"feat_agg_num_blocks": 1, "feat_agg_num_heads": 2, "decoder_head_dim": 8, "num_thinking_rows": 4}


def check_adapter(adapter, table, labels):
    cells = torch.randn(12, 3, generator=torch.Generator().manual_seed(0), requires_grad=True)
    adapter(cells[:8], torch.arange(8) % 2, cells[8:].detach())[:, 0].sum().backward()
    assert cells.grad.isfinite().all() and (cells.grad[:8] != 0).all()

    start, result = (icd.DistilledClassifier(18, model=adapter, steps=steps).fit(table, labels) for steps in (0, 60))
    assert not start.context_.equals(result.context_)
    assert log_loss(labels, result.predict_proba(table)) < log_loss(labels, start.predict_proba(table)) - 0.005

    rows = result.context_.copy()
    own_labels = rows.pop(labels.name)
    ours = result.predict_proba(table)
    assert ours.std(0).max() > 0.003  # Or agreeing would prove nothing.
    assert np.abs(adapter.classifier().fit(rows, own_labels).predict_proba(table) - ours).max() < 1e-4
    assert np.allclose(pickle.loads(pickle.dumps(result)).predict_proba(table), ours, atol=1e-6)
    return result


def test_tabicl(tmp_path):
    check_adapter(random_tabicl(tmp_path / "random.ckpt"), *plain_parcels(300))


def test_kumo_tabular(monkeypatch):
    from sdm.models.kumo.tabular.model import MODEL_KWARGS

    sizes = {"cell_channels": 16, "icl_channels": 64, "num_inducing_points": 4, "num_frequencies": 4}
    monkeypatch.setitem(
        MODEL_KWARGS, "small", MODEL_KWARGS["small"] | sizes | {"num_embedding_layers": 1, "num_icl_layers": 2}
    )
    adapter = KumoTabular(pretrained=False)
    network = adapter.model()
    shaken(network)
    monkeypatch.setattr(KumoTabular, "model", lambda _: network)
    table, labels = plain_parcels(300)
    table = table[["mass", "stops"]]
    start, result = (icd.DistilledClassifier(18, model=adapter, steps=steps).fit(table, labels) for steps in (0, 60))
    ours = result.predict_proba(table)
    assert log_loss(labels, ours) < log_loss(labels, start.predict_proba(table)) - 0.005 and ours.std(0).max() > 0.003

    rows, queries = (torch.tensor(cells.to_numpy("float32")) for cells in (result.context_.iloc[:, :-1], table))
    classes = torch.tensor(np.unique(result.context_.iloc[:, -1], return_inverse=True)[1])
    theirs = network(rows, classes[:, None], queries, recipe=adapter.recipe(), num_estimators=1)
    assert np.abs(theirs.numerical.numpy() - ours).max() < 1e-4


@pytest.mark.parametrize("architecture", ["tabpfn_v2", "tabpfn_v2_5", "tabpfn_v2_6", "tabpfn_v3", "tabpfn_v3_5"])
def test_tabpfn(architecture, tmp_path):
    check_adapter(random_tabpfn(tmp_path / "random.ckpt", architecture), *plain_parcels(300))


def test_a_missing_category_that_no_point_has_is_read_as_the_package_reads_it(tmp_path):
    adapter = random_tabpfn(tmp_path / "random.ckpt", "tabpfn_v2_6")
    table, labels = plain_parcels(300)
    result = icd.DistilledClassifier(18, model=adapter, steps=0).fit(table, labels)
    for seed in range(1, 9):
        if result.context_["depot"].notna().all():
            break
        result.set_params(random_state=seed).fit(table, labels)
    rows, queries = result.context_.drop(columns=labels.name), table[table["depot"].isna()]
    assert rows["depot"].notna().all()
    theirs = adapter.classifier().fit(rows, result.context_[labels.name]).predict_proba(queries)
    assert np.abs(theirs - result.predict_proba(queries)).max() < 1e-4


def first_release_of(folder, request):
    """mini in the first tabpfn package. That needs a process of its own, where the test is run in place of this one."""
    if not IS_FIRST_RELEASE:
        path = os.pathsep.join([os.environ["ICD_FIRST_TABPFN"], os.environ["PYTHONPATH"]])
        again = [sys.executable, "-m", "pytest", "-q", f"{request.path}::{request.node.name}"]
        subprocess.run(again, env=os.environ | {"PYTHONPATH": path}, check=True)
        return None
    (folder / "models_diff").mkdir()
    (folder / "models_diff/prior_diff_real_checkpoint_n_0_epoch_42.cpkt").symlink_to(ROOT / "resources/mini.ckpt")
    return TabPFN(base_path=folder)


def test_mini_in_the_first_tabpfn(tmp_path, request):
    if adapter := first_release_of(tmp_path, request):
        table = pd.read_csv(ROOT / "examples/double-moons.csv").sample(500, random_state=0)
        labels = table.pop("class")
        assert check_adapter(adapter, table, labels).score(table, labels) > 0.9


def test_a_callable_sees_the_tables_own_units(tmp_path):
    seen = []

    def watched(rows, labels, queries):
        seen.append((rows.detach(), queries))
        return votes(rows, labels, queries)

    table, labels = plain_parcels(300)
    result = icd.DistilledClassifier(18, model=watched, steps=30).fit(table, labels)
    result.predict(table[:20])
    rows, queries = seen[-1]
    assert np.allclose(rows[:, 0], result.context_["mass"], atol=1e-5)
    assert set(queries[:, 2].round(decimals=4).tolist()) == set(table["stops"][:20])
    depots = sorted(result.context_["depot"].dropna().unique())
    assert np.array_equal(rows[:, 1], result.context_["depot"].map(depots.index, na_action="ignore"), equal_nan=True)

    result.save(tmp_path / "few.csv")
    assert np.allclose(icd.load(tmp_path / "few.csv", model=votes).predict_proba(table), result.predict_proba(table))
    with pytest.raises(ValueError, match="only Python can run"):
        icd.load(tmp_path / "few.csv")


def fails_going_back(rows, labels, queries):
    if rows.requires_grad:
        rows.register_hook(lambda _: 1 / 0)
    return votes(rows, labels, queries)


@pytest.mark.parametrize(
    "network, kind, words",
    [
        (lambda *_: {}["absent"], KeyError, "absent"),
        (fails_going_back, ZeroDivisionError, "by zero"),
        (lambda rows, *others: votes(rows.detach(), *others), ValueError, "No gradient reaches the rows"),
        (lambda *given: votes(*given)[:1], ValueError, "a row for each query"),
        (lambda *_: None, ValueError, "a tensor of logits"),
    ],
)
def test_a_faulty_callable_is_named(network, kind, words):
    with pytest.raises(kind, match=words):
        icd.DistilledClassifier(6, model=network, steps=2, recipe="paper").fit(*plain_parcels(100))
