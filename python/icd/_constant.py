"""For a table so short that no feature can be used without disclosing someone. scikit-learn still expects a model."""

from statistics import NormalDist
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ._frames import Column


class Constant:
    """Stands in for the engine's `Fitted`, and gives every row the classes' shares or the label's mean."""

    def __init__(self, label: Column, weights: NDArray[np.float64] | None, min_group: int) -> None:
        _, kind, cells, texts = label
        self.classes: list[str] = []
        if kind == "text":
            codes, places = np.unique(cells, return_inverse=True)
            counts = np.bincount(places, weights)
            self.classes, self._shares = [texts[code] for code in codes], (counts / counts.sum()).astype(np.float32)
        else:
            values, sizes = np.unique(cells, return_counts=True)
            if len(cells) - sizes.max() < min_group:  # The mean and the spread would give the few others away.
                cells = np.full(len(cells), values[sizes.argmax()] if sizes.max() >= min_group else cells.mean())
            self._mean = float(np.average(cells, weights=weights))
            self._spread = float(np.average((cells - self._mean) ** 2, weights=weights)) ** 0.5

    def predict(self, columns: list[Column], rows: int, interval: float) -> tuple[tuple[Any, ...], list[Any]]:
        if self.classes:
            return (np.full(rows, self._shares.argmax(), np.int32), np.tile(self._shares, rows)), []
        reach = self._spread * NormalDist().inv_cdf((1 + interval) / 2)
        return tuple(np.full(rows, self._mean + offset) for offset in (0, -reach, reach)), []

    def has_run(self) -> bool:
        return False

    def save(self, *_: object) -> NoReturn:
        raise ValueError("The table was too short to give any points. Use more rows, or for public data min_group=1.")

    explain = save
