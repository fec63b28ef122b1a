"""Writes what the PyTorch reference answers with the shipped kernel's weights."""

import argparse
import math
from pathlib import Path
from typing import Any

import torch
from kernel_reference import Kernel
from make_fixtures import Case, draw_case, write_answers
from torch import Tensor


def learnable_case(name: str, rows: int, columns: int, classes: int) -> Case:
    """Labels that follow the cells, so that stretching and boosting have something to find."""
    case = draw_case(name, rows, columns, classes)
    signal = case.context[:, 0] / case.context[:, 0].std() + case.context[:, -1].sin() + 0.3 * torch.randn(rows)
    case.labels = signal.argsort().argsort() * classes // rows
    return case


def tuned(case: Case, heads: int) -> Case:
    (points, columns), classes = case.context.shape, int(case.labels.max()) + 1
    case.tuning = {
        "class_offsets": 0.5 * torch.randn(1, classes),
        "label_shifts": 0.3 * torch.randn(points, classes),
        "column_weights": 0.4 * torch.randn(heads, columns + classes),
    }
    return case


def draw_cases(heads: int) -> list[Case]:
    torch.manual_seed(1)
    awkward = learnable_case("gaps, a flag, a long tail and an outlier", 40, 5, 3)
    awkward.context[:, 1], awkward.queries[:, 1] = awkward.context[:, 1].sign(), awkward.queries[:, 1].sign()
    awkward.context[:, 2], awkward.queries[:, 2] = awkward.context[:, 2].exp(), awkward.queries[:, 2].exp()
    awkward.context[[1, 4, 9], [0, 0, 3]] = math.nan
    awkward.queries[[0, 2], [0, 2]] = math.nan
    awkward.queries[3, 4] = -70
    absent = learnable_case("twelve classes, one of them absent", 48, 6, 12)
    absent.labels[absent.labels == 5] = 4
    # The weights of the columns after a dropped one must not slip.
    constant = learnable_case("tuned, with a constant column", 24, 4, 3)
    constant.context[:, 1] = 2.5
    return [
        learnable_case("one feature", 10, 1, 2),
        awkward,
        absent,
        learnable_case("more columns than rows", 12, 30, 3),
        learnable_case("too long for every row to count towards relevance", 1030, 2, 2),
        tuned(learnable_case("tuned", 30, 3, 2), heads),
        tuned(constant, heads),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    torch.set_num_threads(1)  # So that the order of sums, and with it the file, does not depend on the cores.
    network = Kernel(arguments.checkpoint)

    def predict(*table: Tensor, **tuning: Tensor) -> Any:
        return network.logits(*table, **tuning).softmax(1).numpy()

    write_answers(draw_cases(network.layers * network.heads), predict, network.logits, arguments.out)


if __name__ == "__main__":
    main()
