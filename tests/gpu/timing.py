"""Times the engine beside the same networks in eager PyTorch, in turns, and prints a table: timing.py ICD-GPU-CHECK"""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import torch
from eager import Mini
from torch import nn

POINTS, QUERIES, BULK_QUERIES, FEATURES, CLASSES = 1000, 1024, 16_384, 20, 2
ROUNDS = 3
EAGER: dict[str, Callable[[], nn.Module]] = {"mini": Mini}


def median_seconds(job: Callable[[], float]) -> float:
    """The job reads a number back, and so waits for a GPU."""
    job()
    timings: list[float] = []
    while len(timings) < 3 or (len(timings) < 200 and sum(timings) < 2):
        start = time.perf_counter()
        job()
        timings.append(time.perf_counter() - start)
    return statistics.median(timings)


def eager_seconds(network: nn.Module) -> tuple[float, float]:
    network.requires_grad_(False)
    points, labels = torch.randn(1, POINTS, FEATURES, requires_grad=True), (torch.arange(POINTS) % CLASSES)[None]
    queries, answers = torch.randn(1, BULK_QUERIES, FEATURES), torch.randint(CLASSES, (QUERIES,))
    adam = torch.optim.Adam([points], 0.01)

    def step() -> float:
        adam.zero_grad()
        logits = network(torch.cat([points, queries[:, :QUERIES]], 1), labels, CLASSES)
        nn.functional.cross_entropy(logits[0], answers).backward()
        adam.step()
        return float(points.detach()[0, 0, 0])

    @torch.no_grad()
    def predict() -> float:
        return float(network(torch.cat([points, queries], 1), labels, CLASSES).softmax(-1)[0, 0, 0])

    return median_seconds(step), median_seconds(predict)


def cells(ours: list[float], eager: list[float]) -> str:
    own = statistics.median(ours)
    if not eager:
        return f"{1000 * own:.3g} ms | | "
    other = statistics.median(eager)
    return f"{1000 * own:.3g} ms | {1000 * other:.3g} ms | {other / own:.1f}"


def main(program: str) -> None:
    torch.set_flush_denormal(True)
    ours: dict[str, list[tuple[float, float]]] = {}
    eager: dict[str, list[tuple[float, float]]] = {}
    for _ in range(ROUNDS):
        device, *lines = subprocess.check_output([program, "times"], text=True).splitlines()
        torch.set_default_device(device)
        for name, step, predict in map(str.split, lines):
            ours.setdefault(name, []).append((float(step), float(predict)))
            eager.setdefault(name, []).extend([eager_seconds(EAGER[name]())] if name in EAGER else [])

    print(f"Times are with PyTorch {torch.__version__}, on {device}, with {torch.get_num_threads()} threads.")
    print(f"There are {POINTS} points, {FEATURES} features, and {QUERIES} queries in a step or {BULK_QUERIES} in bulk.")
    print("\n| Model | A step | Eager | Ratio | Bulk prediction | Eager | Ratio |\n|---|---|---|---|---|---|---|")
    for name, rounds in ours.items():
        both = (cells([each[job] for each in rounds], [each[job] for each in eager[name]]) for job in range(2))
        print(f"| `{name}` | {' | '.join(both)} |")


if __name__ == "__main__":
    main(sys.argv[1])
