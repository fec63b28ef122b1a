"""Between pandas' columns and the engine's."""

import unicodedata
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# A name, a kind, and doubles, or else 32-bit codes with their strings. Dates are in days since 1970, and a gap is NaN
# or "".
Column = tuple[str, Literal["number", "date", "text"], NDArray[Any], list[str]]
# The engine's points, whose cells are a list.
Points = list[tuple[str, str, list[Any]]]

_POOL = "(other)"
_EPOCH = np.datetime64(0, "s")
DAY = np.timedelta64(86_400, "s")


def engine_name(value: object) -> str:
    return unicodedata.normalize("NFC", str(value)).strip()


def _texts(name: str, cells: Any) -> Column:
    # To a hash table, 1, 1.0 and True are the same, and a list is nothing.
    if pd.api.types.is_object_dtype(cells.dtype) and pd.api.types.infer_dtype(cells) != "string":
        cells = np.where(pd.isna(cells), "", [str(cell) for cell in cells])
    codes, values = (cells.codes, cells.categories) if isinstance(cells, pd.Categorical) else pd.factorize(cells)
    return name, "text", codes.astype(np.int32) + np.int32(1), ["", *map(str, values)]


def _numbers(name: str, cells: Any) -> Column:
    return name, "number", np.ascontiguousarray(cells, np.float64), []


def _column(name: str, cells: Any) -> Column:
    """`cells` is a series' array. Its own dtype decides, so that a frame means what it does to pandas."""
    kind = cells.dtype.kind
    if kind in "iuf":
        return _numbers(name, cells.to_numpy(np.float64, na_value=np.nan))
    if kind == "M":
        return name, "date", (cells.to_numpy("datetime64[us]") - _EPOCH) / DAY, []
    if kind == "m":
        return _numbers(name, cells.to_numpy() / DAY)
    if kind == "c":
        raise ValueError(f"Complex data not supported, but the column {name!r} has it.")
    if pd.api.types.is_object_dtype(cells.dtype) and pd.api.types.infer_dtype(np.asarray(cells)) in _NUMBERS:
        return _numbers(name, np.where(pd.isna(cells), np.nan, cells))
    return _texts(name, np.asarray(cells) if pd.api.types.is_object_dtype(cells.dtype) else cells)


_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal"}


def columns_of(table: pd.DataFrame | NDArray[Any], names: list[str]) -> list[Column]:
    if isinstance(table, pd.DataFrame):
        return [_column(name, series.array) for name, (_, series) in zip(names, table.items(), strict=True)]
    if table.dtype == np.float64:
        return [_numbers(name, cells) for name, cells in zip(names, table.T, strict=True)]
    return columns_of(pd.DataFrame(table), names)


def originals_of(table: pd.DataFrame, names: list[str]) -> dict[str, pd.Index]:
    """For each column whose categories are not strings, such as booleans or codes, its different values."""
    found = {}
    for name, (_, series) in zip(names, table.items(), strict=True):
        if isinstance(series.dtype, pd.CategoricalDtype):
            found[name] = pd.CategoricalIndex(series.cat.categories, dtype=series.dtype)
        elif series.dtype.kind == "b":
            found[name] = pd.CategoricalIndex([False, True])
    return dict(found)


def _among(known: pd.Index, listed: list[str]) -> pd.Index:
    values = [value for value in known if engine_name(value) in listed]
    if _POOL in listed and _POOL not in values:
        values.append(_POOL)
    return pd.CategoricalIndex(values, categories=values, ordered=getattr(known, "ordered", False))


def frame_of(columns: Points, side: dict[str, Any], originals: dict[str, pd.Index]) -> pd.DataFrame:
    """`side` is the export's side file."""
    features = {feature["name"]: feature for feature in [*side["features"][::-1], side.get("numeric_label")] if feature}
    frame: dict[str, Any] = {}
    for name, kind, cells in columns:
        feature = features.get(name, {})
        if kind == "number":
            frame[name] = np.array(cells)
        elif kind == "date":
            seconds = pd.to_timedelta(np.round(np.array(cells) * 86_400), unit="s")
            frame[name] = seconds if feature["kind"] == "time" else _EPOCH + seconds
        else:
            texts = pd.Series(cells)
            known = originals.get(name)
            if known is not None:  # Its dtype must not list the categories that were pooled.
                known = _among(known, feature.get("categories", []))
            values = texts if known is None else texts.map({engine_name(value): value for value in known})
            values = values.mask(texts == "")
            frame[name] = values if known is None else values.astype(known.dtype)
    return pd.DataFrame(frame)
