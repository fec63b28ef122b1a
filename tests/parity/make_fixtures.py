"""Writes random-weight checkpoints with the official tabpfn packages, and what those packages answer with them.

Every release imports as `tabpfn`, so tests/parity/run starts this once per step, with the right one on the path.
"""

import argparse
import dataclasses
import json
import math
import statistics
import tempfile
import time
import typing
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

V1_FILE = "prior_diff_real_checkpoint_n_0_epoch_42.cpkt"

# (context, labels, queries, **tuning) to logits [queries, classes], with the temperature applied.
Forward = Callable[..., Tensor]
Predict = Callable[..., Any]


@dataclasses.dataclass
class Case:
    name: str
    context: Tensor
    labels: Tensor
    queries: Tensor
    targets: Tensor
    has_gradient: bool = True  # The official gradients are NaN with gaps, constant columns or clipped values.
    tuning: dict[str, Tensor] = dataclasses.field(default_factory=dict)  # Only kernel's reference takes any.


def draw_case(name: str, rows: int, columns: int, classes: int, queries: int = 9) -> Case:
    units = torch.rand(columns) * 3 + 0.3
    cells = ((torch.randn(rows + queries, columns) * units + torch.randn(columns)) * 1000).round() / 1000
    labels = torch.cat([torch.arange(classes), torch.randint(classes, (rows - classes,))])
    return Case(name, cells[:rows], labels, cells[rows:], torch.randint(classes, (queries,)))


def draw_cases(architecture: str) -> list[Case]:
    torch.manual_seed(1)
    constant = draw_case("constant column", 14, 4, 2)
    constant.context[:, 1] = 2.5
    constant.has_gradient = False
    gaps = draw_case("gaps", 20, 5, 3)
    gaps.context[[1, 4, 9], [0, 0, 3]] = math.nan
    gaps.queries[[0, 2], [0, 2]] = math.nan
    gaps.has_gradient = False
    # Only a long context can have a value so far out that the first pass of the soft clip leaves it out.
    outlier = draw_case("outlier in the context", 200, 3, 2)
    outlier.context[7, 0] = 900
    outlier.has_gradient = architecture == "v1"
    far = draw_case("outlier among the queries", 16, 2, 2)
    far.queries[3, 1] = -70
    plain = [draw_case("one feature", 10, 1, 2), draw_case("two features", 16, 2, 2)]
    return [*plain, draw_case("ten classes", 40, 7, 10), constant, gaps, outlier, far]


def redraw(network: torch.nn.Module, encoder_deviation: float) -> None:
    """The official initialisation zeroes the output projections, which would hide attention and the MLP."""
    for name, weights in network.named_parameters():
        deviation = 1 / math.sqrt(weights.shape[-1])
        if weights.dim() == 1:
            deviation = 0.1
        elif name.startswith("encoder."):
            deviation = encoder_deviation
        elif name.startswith("y_encoder."):
            deviation = 0.3
        elif any(part in name for part in ("in_proj", "_w_qkv", "decoder")):
            deviation *= 1.5
        elif any(part in name for part in ("out_proj", "_w_out", "linear2")):
            deviation *= 0.5
        is_gain = ".norm" in name and name.endswith("weight")
        weights.data.normal_(1 if is_gain else 0, deviation)


def allow_tabpfn_v1_to_import() -> None:
    setattr(torch.nn.modules.transformer, "Optional", typing.Optional)  # noqa: B010 - PyTorch has dropped the name.


def write_v1(path: Path, published: bool) -> None:
    allow_tabpfn_v1_to_import()
    from tabpfn import encoders
    from tabpfn.scripts.model_builder import save_model
    from tabpfn.transformer import TransformerModel

    width, heads, layers, inputs = (512, 4, 12, 100) if published else (24, 3, 2, 20)
    network = TransformerModel(
        encoders.Linear(inputs, width), 10, width, heads, 2 * width, layers, y_encoder=encoders.Linear(1, width)
    )
    network.criterion = torch.nn.CrossEntropyLoss(weight=torch.ones(10))
    redraw(network, 3 / inputs)
    config = {
        "emsize": width,
        "nhead": heads,
        "nlayers": layers,
        "nhid_factor": 2,
        "num_features": inputs,
        "max_num_classes": 10,
        "dropout": 0.0,
        "efficient_eval_masking": True,
        "normalize_by_used_features": True,
        "normalize_to_ranking": False,
        "differentiable_hps_as_style": False,
    }
    save_model(network, str(path.parent), path.name, config)


def write_v2(path: Path, published: bool) -> None:
    from tabpfn.model.config import ModelConfig
    from tabpfn.model.loading import get_loss_criterion, load_model_from_config

    width, heads, layers = (192, 6, 12) if published else (24, 3, 2)
    config = ModelConfig(
        emsize=width,
        nhead=heads,
        nlayers=layers,
        features_per_group=2,
        max_num_classes=10,
        remove_duplicate_features=False,
        num_buckets=1000,
        max_num_features=85,
    )
    network = load_model_from_config(config=config, loss_criterion=get_loss_criterion(config))
    redraw(network, 0.7)
    torch.save({"state_dict": network.state_dict(), "config": dataclasses.asdict(config)}, path)


def open_v1(path: Path) -> tuple[Predict, Forward]:
    allow_tabpfn_v1_to_import()
    from tabpfn import TabPFNClassifier

    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "models_diff").mkdir()
        (Path(folder) / "models_diff" / V1_FILE).symlink_to(path.resolve(strict=True))
        options = {
            "device": "cpu",
            "base_path": folder,
            "N_ensemble_configurations": 1,
            "no_preprocess_mode": True,
            "feature_shift_decoder": False,
            "multiclass_decoder": "none",
        }
        plain, differentiable = TabPFNClassifier(**options), TabPFNClassifier(**options, no_grad=False)

    def predict(context: Tensor, labels: Tensor, queries: Tensor) -> Any:
        return plain.fit(context.numpy(), labels.numpy()).predict_proba(queries.numpy())

    def forward(context: Tensor, labels: Tensor, queries: Tensor) -> Tensor:
        logits: Tensor = differentiable.fit(context, labels).predict_proba(queries, return_logits=True)
        return logits

    return predict, forward


def open_v2(path: Path) -> tuple[Predict, Forward]:
    from tabpfn import TabPFNClassifier
    from tabpfn.model_loading import load_model
    from tabpfn.preprocessing import PreprocessorConfig
    from tabpfn.preprocessing.torch.torch_soft_clip_outliers import TorchSoftClipOutliers

    network = load_model(path=path.resolve(strict=True), estimator_type="classifier")[0].requires_grad_(False)
    single_member = {
        "PREPROCESS_TRANSFORMS": [PreprocessorConfig("none")],
        "FINGERPRINT_FEATURE": False,
        "FEATURE_SHIFT_METHOD": None,
        "CLASS_SHIFT_METHOD": None,
        "MIN_UNIQUE_FOR_NUMERICAL_FEATURES": 0,
    }

    def predict(context: Tensor, labels: Tensor, queries: Tensor) -> Any:
        classifier = TabPFNClassifier(
            model_path=str(path),
            device="cpu",
            n_estimators=1,
            inference_precision=torch.float32,
            ignore_pretraining_limits=True,
            inference_config=single_member,
        )
        return classifier.fit(context.numpy(), labels.numpy()).predict_proba(queries.numpy())

    def forward(context: Tensor, labels: Tensor, queries: Tensor) -> Tensor:
        rows = TorchSoftClipOutliers(12.0)(torch.cat([context, queries])[:, None], len(context))
        logits: Tensor = network(rows, labels.float()[:, None])[:, 0, : int(labels.max()) + 1] / 0.9
        return logits

    return predict, forward


def gradient_of(forward: Forward, case: Case) -> Tensor:
    points = case.context.clone().requires_grad_()
    logits = forward(points, case.labels, case.queries, **case.tuning)
    torch.nn.functional.cross_entropy(logits, case.targets).backward()
    assert points.grad is not None and points.grad.isfinite().all(), case.name
    return points.grad


def nested_lists(values: Any) -> list[list[float | None]]:
    return [[None if math.isnan(cell) else float(f"{cell:.9g}") for cell in row] for row in np.asarray(values)]


def write_answers(cases: list[Case], predict: Predict, forward: Forward, out: Path) -> None:
    answers = []
    for case in cases:
        probabilities = predict(case.context, case.labels, case.queries, **case.tuning)
        relabelled = predict(case.context, case.labels.roll(1), case.queries, **case.tuning)
        # A saturated network would agree with any port.
        assert np.ptp(probabilities, axis=0).max() > 2e-4, f"{case.name}: the queries do not move the output"
        assert np.abs(probabilities - relabelled).max() > 2e-4, f"{case.name}: the labels do not move the output"
        answer = {
            "name": case.name,
            "context": nested_lists(case.context),
            "labels": case.labels.tolist(),
            "queries": nested_lists(case.queries),
            "targets": case.targets.tolist(),
            "probabilities": nested_lists(probabilities),
            "gradient": nested_lists(gradient_of(forward, case)) if case.has_gradient else None,
            **{part: nested_lists(values) for part, values in case.tuning.items()},
        }
        answers.append(json.dumps(answer, separators=(",", ":")))
    out.write_text("[\n" + ",\n".join(answers) + "\n]\n")


def print_step_time(forward: Forward, points: int, queries: int, features: int) -> None:
    case = draw_case("speed", points, features, 2, queries)
    timings = []
    for _ in range(4):
        start = time.perf_counter()
        gradient_of(forward, case)
        timings.append(time.perf_counter() - start)
    print(json.dumps({"threads": torch.get_num_threads(), "step_seconds": statistics.median(timings[1:])}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["write", "answer", "time"])
    parser.add_argument("architecture", choices=["v1", "v2"])
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--published-size", action="store_true")
    parser.add_argument("--out", type=Path)
    parser.add_argument("--size", type=int, nargs=3, metavar=("POINTS", "QUERIES", "FEATURES"))
    arguments = parser.parse_args()
    is_v1 = arguments.architecture == "v1"
    torch.manual_seed(0)
    if arguments.job == "write":
        (write_v1 if is_v1 else write_v2)(arguments.checkpoint, arguments.published_size)
        return
    predict, forward = (open_v1 if is_v1 else open_v2)(arguments.checkpoint)
    if arguments.job == "answer":
        write_answers(draw_cases(arguments.architecture), predict, forward, arguments.out)
    else:
        print_step_time(forward, *arguments.size)


if __name__ == "__main__":
    main()
