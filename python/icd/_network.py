"""Lets the engine use a PyTorch callable as its network."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

Floats = NDArray[np.float32]


class Network(Protocol):
    """An in-context model: from rows [n, F], their labels [n] and queries [m, F] to logits [m, classes].

    The logits must be differentiable in the rows. Freeze any weights, or they collect gradients too. Cells are in the
    table's units. A category is its place among the sorted ones that the rows have, -1 if they lack it, and NaN if it
    is missing. If the callable has a method `for_columns(is_category)`, what that returns is called instead.
    """

    def __call__(self, rows: Tensor, labels: Tensor, queries: Tensor, /) -> Tensor: ...


def _matrix(cells: bytearray, width: int) -> Tensor:
    return torch.frombuffer(cells, dtype=torch.float32).view(-1, width)


def _floats(tensor: Tensor) -> Floats:
    return tensor.detach().to("cpu", torch.float32).contiguous().numpy()


class Bridge:
    """What the engine calls, on a thread of its own."""

    def __init__(self, network: Network) -> None:
        self.name: str = getattr(network, "__name__", type(network).__name__)
        self._network = network

    def __call__(
        self,
        row_cells: bytearray,
        labels: list[int],
        query_cells: bytearray,
        is_category: list[bool],
        needs_backward: bool,
    ) -> tuple[Floats, Callable[[bytearray], Floats]]:
        network = self._network.for_columns(is_category) if hasattr(self._network, "for_columns") else self._network
        # Whatever a model caches in the engine's inference mode could not be differentiated through later.
        with torch.inference_mode(False), torch.set_grad_enabled(needs_backward):
            rows = _matrix(row_cells, len(is_category)).requires_grad_(needs_backward)
            logits = network(rows, torch.tensor(labels), _matrix(query_cells, len(is_category)))
        if not isinstance(logits, Tensor) or logits.ndim != 2:
            raise ValueError(f"{self.name} must return a tensor of logits, with a row for each query.")
        detached = f"No gradient reaches the rows through {self.name}. Does it detach them, or use no_grad?"
        if needs_backward and not logits.requires_grad:
            raise ValueError(detached)

        def backward(of_logits: bytearray) -> Floats:
            # Not autograd.grad, which the older kind of activation checkpoint refuses.
            torch.autograd.backward(logits, _matrix(of_logits, logits.shape[1]).to(logits))
            if rows.grad is None:
                raise ValueError(detached)
            # Some models give none that is finite for a column with a gap, or with one value. It then stays as it is.
            return _floats(rows.grad.nan_to_num(0, 0, 0))

        return _floats(logits), backward
