"""Weights as scikit-learn means them: a row of weight 2 is that row twice, in whatever order the rows come."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ._frames import Column


def checked_weights(weights: ArrayLike, rows: int) -> NDArray[np.float64]:
    values = np.asarray(weights, dtype=np.float64)
    if values.ndim > 0 and values.shape != (rows,):
        raise ValueError(f"sample_weight has the shape {values.shape}, but there are {rows} rows.")
    if not np.isfinite(values).all() or (values < 0).any():
        raise ValueError("Each sample_weight must be a number of 0 or more.")
    if not values.any():
        raise ValueError("Every sample weight is zero, so there is nothing to learn.")
    return np.broadcast_to(values, rows)


def _keys(column: Column) -> NDArray[Any]:
    """Numbers that depend on each cell alone, and not on where it first occurs."""
    _, kind, cells, texts = column
    return np.unique(np.array(texts, dtype=object), return_inverse=True)[1][cells] if kind == "text" else cells


def folded(
    columns: list[Column], label: str, weights: NDArray[np.float64] | None
) -> tuple[NDArray[np.intp], NDArray[np.float64]] | None:
    """The rows to learn, in an order of their own, and their weights. None if the table is to stay as it is.

    Where a third of the rows are copies, down to a measurement that tells all others apart, the table was resampled.
    Each row is then taken once, so that five copies of one person do not pass for a group of five.
    """
    rows = len(columns[0][2])
    counts = np.ones(rows) if weights is None else weights
    counted = np.flatnonzero(counts)
    hashes = np.zeros(rows, np.uint64)
    for column in columns:
        hashes = hashes * np.uint64(1_000_003) + pd.util.hash_array(_keys(column))
    _, firsts, places = np.unique(hashes[counted], return_index=True, return_inverse=True)
    different = counted[firsts]
    is_resampled = 3 * len(different) <= 2 * len(counted) and any(
        kind == "number" and (cells[different] % 1 > 0).any() and pd.Index(cells[different]).is_unique
        for name, kind, cells, _ in columns
        if name != label  # A price that goes with a product repeats in any table.
    )
    if is_resampled:
        return different, np.bincount(places, counts[counted]).astype(np.float64)
    if weights is None:
        return None
    order = counted[np.lexsort([weights[counted], places])]
    return order, weights[order]
