"""The shipped `kernel` network as plain mathematics: in float64, for one table, and with no thought for speed.

It shares only its weights with the C++, so keep it free of that code's layout and algebraic shortcuts.
n context rows, R rows (the context's, then the queries), F columns, B bins, C classes, E width, L layers, H heads.
"""

import dataclasses
import math
from pathlib import Path

import torch
from torch import Tensor, einsum
from torch.nn.functional import gelu, one_hot, pad, rms_norm, softplus

RELEVANCE_ROWS = 1024


def softly_within(values: Tensor, limit: float) -> Tensor:
    return limit * torch.tanh(values / limit)


def squared_differences(rows: Tensor, n: int) -> Tensor:
    """[R, K] to [R, n, K]: between each row and each context row, coordinate by coordinate."""
    return (rows[:, None] - rows[None, :n]) ** 2


def is_self(rows: int, n: int) -> Tensor:
    """[R, n]. A context row that saw itself would see its own label, which no query can."""
    return torch.eye(rows, n, dtype=torch.bool)


def is_read(context: Tensor) -> Tensor:
    """Which columns tell any two context rows apart, if only by one of them being missing."""
    same = (context == context[0]) | (context.isnan() & context[0].isnan())
    return ~same.all(0)


def standardised(cells: Tensor, n: int) -> Tensor:
    """[R, F], on the context's scale. A missing cell counts as its column's mean."""
    mean = cells[:n].nanmean(0)
    centred = torch.where(cells.isnan(), mean, cells) - mean
    variance = (centred[:n] ** 2).sum(0) / max(1, n - 1)
    rounding = (1e-5 * mean) ** 2 + 1e-24  # A spread that float32 could not resolve is not magnified.
    return softly_within(centred / (variance + rounding).sqrt(), 5)


def evened(scores: Tensor, n: int) -> Tensor:
    """A smooth stand-in for ranks, so that a long tail does not crowd the other rows into one bin."""
    for _ in range(2):
        squashed = scores.tanh()
        scores = (squashed - squashed[:n].mean(0)) / (squashed[:n].var(0, correction=0) + 1e-3).sqrt()
    return scores


def neighbour_relevance(cells: Tensor, labels: Tensor, weights: Tensor) -> Tensor:
    """[F, 2]: along each column, how much closer a row's neighbours of its own class are than the others."""
    stride = math.ceil(len(labels) / RELEVANCE_ROWS)
    cells, labels = cells[::stride], labels[::stride]
    n = len(labels)
    apart = squared_differences(cells, n)
    # Not minus infinity, so that a lone row still has a distribution.
    near = (-(apart @ weights) / 2).masked_fill(is_self(n, n), torch.finfo(cells.dtype).min).softmax(1)
    agrees = (labels[:, None] == labels).double()
    surprise = agrees - (near * agrees).sum(1, keepdim=True)
    closeness = -einsum("ij,ij,ijf->f", near, surprise, apart) / n
    return torch.stack([20 * closeness, 4 * math.sqrt(n) * closeness], 1).asinh()  # Its size, and its significance.


@dataclasses.dataclass
class Table:
    """The cells, and what two closed-form learners make of them: naive Bayes on soft bins, and ridge regression."""

    labels: Tensor  # [n]
    scores: Tensor  # [R, F]
    even: Tensor  # [R, F]
    bins: Tensor  # [R, F, B]: each cell's membership, which adds up to 1.
    prior: Tensor  # [C]
    counts: Tensor  # [F, B, C]
    shares: Tensor  # [F, B, C]: of the classes within each bin.
    slopes: Tensor  # [F, C]
    redundancy: Tensor  # [F]: about how many columns say the same as each.


def fit_table(cells: Tensor, labels: Tensor, classes: int, bin_count: int) -> Table:
    n, columns = len(labels), cells.shape[1]
    scores = standardised(cells, n)
    even = evened(scores, n)
    y = one_hot(labels, classes).double()
    prior = (y.sum(0) + 0.5) / (n + 0.5 * classes)

    centres = torch.linspace(-2, 2, bin_count, dtype=torch.float64)
    tightness = 2.5 * ((bin_count - 1) / 7) ** 2  # Neighbouring bins overlap equally, however many there are.
    bins = (-tightness * (even[..., None] - centres) ** 2).softmax(2)
    counts = einsum("nfb,nc->fbc", bins[:n], y)
    shares = (counts + 2 * prior) / (counts.sum(2, keepdim=True) + 2)  # With two imagined rows in each bin.

    correlation = scores[:n].T @ scores[:n] / n
    penalty = (0.01 + (1 + columns) / n) * torch.eye(columns, dtype=torch.float64)
    slopes = math.sqrt(classes) * torch.linalg.solve(correlation + penalty, scores[:n].T @ (y - prior) / n)
    return Table(labels, scores, even, bins, prior, counts, shares, slopes, (correlation**2).sum(1))


class Kernel:
    def __init__(self, checkpoint: Path) -> None:
        weights, _, config = torch.load(checkpoint)
        self.weights: dict[str, Tensor] = {name: values.detach().double() for name, values in weights.items()}
        self.layers: int = config["layers"]
        self.heads: int = config["heads"]
        self.bins: int = config["bins"]

    def linear(self, name: str, inputs: Tensor) -> Tensor:
        return inputs @ self.weights[f"{name}.weight"].T + self.weights.get(f"{name}.bias", 0)

    def mlp(self, name: str, inputs: Tensor) -> Tensor:
        return self.linear(f"{name}.2", gelu(self.linear(f"{name}.0", inputs)))

    def column_tokens(self, table: Table) -> Tensor:
        """[F, E]. Relevance is measured twice: with equal weights, and then with those that the first look suggests."""
        n, (columns, classes) = len(table.labels), table.slopes.shape
        information = (table.counts / n * (table.shares / table.prior).log()).sum((1, 2)).clamp_min(0)
        sizes = [(math.log(n) - 4) / 1.5, math.log(columns) - 2, math.log(classes) - 1]
        facts = [
            3 * (information + 1e-4).sqrt(),
            (information * n / max(1, classes - 1)).log1p() / 2,  # Its significance.
            3 * ((table.slopes**2).sum(1) + 1e-4).sqrt(),
            (table.redundancy + 0.1).log(),
            3 * ((table.counts.sum(2) / n) ** 2).sum(1),  # High for a column with few values.
            *(torch.full_like(information, size) for size in sizes),
        ]
        cells = (table.scores[:n] + table.even[:n]) / 2
        first, second = self.weights["relevance_sharpness"]
        equal = ((first + 1).exp() / math.sqrt(columns)).expand(columns)
        relevance = neighbour_relevance(cells, table.labels, equal)
        tokens = self.mlp("column", torch.cat([torch.stack(facts, 1), relevance], 1))
        guessed = (second + 1.5).exp() * (2 * self.linear("first_guess", tokens)[:, 0]).softmax(0)
        relevance = neighbour_relevance(cells, table.labels, guessed)
        return softly_within(tokens + self.mlp("second_look", torch.cat([tokens, relevance], 1)), 4)

    def stretched(self, table: Table, column_tokens: Tensor, keep: Tensor) -> Tensor:
        """[R, F]. Each gap between two bins gets a length, so that distances can grow where the classes change."""
        n, classes = len(table.labels), len(table.prior)
        sizes = table.counts.sum(2)  # [F, B]
        before, after = sizes[:, :-1], sizes[:, 1:]  # These and each fact are [F, B - 1].
        change = (table.shares.sqrt().diff(dim=1) ** 2).sum(2)  # Hellinger's distance, squared and doubled.
        support = 1 / (1 / (before + 0.5) + 1 / (after + 0.5))
        below = before.cumsum(1) / n
        usual_size = n / self.bins
        facts = [
            4 * (change + 1e-5).sqrt(),
            (30 * change * support / max(1, classes - 1)).log1p(),
            (before + after) / 2 / usual_size,
            2 * support / usual_size,
            6 * below * (1 - below),
        ]
        hidden = self.linear("gap.0", torch.stack(facts, 2)) + self.linear("gap_column", column_tokens)[:, None]
        lengths = 2.5 / (self.bins - 1) * softplus(3 * self.linear("gap.2", gelu(hidden))[..., 0])
        places = einsum("rfb,fb->rf", table.bins, pad(lengths.cumsum(1), (1, 0)))
        return places + keep * table.scores  # Only differences between rows are read, so the origin does not matter.

    def row_tokens(self, table: Table, trust: Tensor, label_shifts: Tensor | float) -> Tensor:
        """[R, C, E]. Shifted labels enter only here: the closed-form learners have seen the plain ones."""
        rows, n, classes = len(table.scores), len(table.labels), len(table.prior)
        bayes = einsum("rfb,fbc,f->rc", table.bins, (table.shares / table.prior).log(), trust)
        labels = one_hot(table.labels, classes) + label_shifts - table.prior
        zero_for_queries = (0, 0, 0, rows - n)
        facts = [
            3 * pad(labels, zero_for_queries),
            pad(torch.ones_like(labels), zero_for_queries),
            (bayes - bayes.mean(1, keepdim=True)).asinh(),
            2 * table.scores @ table.slopes,
            (table.prior * classes).log().expand(rows, classes),
        ]
        return self.linear("embed", torch.stack(facts, 2))

    def boost(self, layer: str, tokens: Tensor, table: Table, trust: Tensor) -> tuple[Tensor, Tensor]:
        """One round of boosting: A numbers of the context's tokens, averaged in each bin and added over the columns.

        Returns that sum, [R, C, A], and a change to the heads' focus, [H, F], from what each column explains.
        """
        n = len(table.labels)
        read = self.linear(f"{layer}.additive", tokens[:n])
        residuals = read - read.mean(0)  # [n, C, A]
        sizes = table.counts.sum(2) + 6  # The imagined rows shrink a sparse bin's mean towards 0.
        influence = einsum("rfb,nfb->rn", table.bins * trust[:, None], table.bins[:n] / sizes)
        added = einsum("rn,nca->rca", influence.masked_fill(is_self(len(tokens), n), 0), residuals)

        means = einsum("nfb,nca->fbca", table.bins[:n] / sizes, residuals)
        explained = einsum("fb,fbca->fa", sizes, means**2)
        variance = residuals.var(0, correction=0).sum(0)
        return added, self.linear(f"{layer}.refocus", (0.3 * explained / (variance + 1e-4)).log1p()).T

    def attend(self, layer: str, tokens: Tensor, distances: Tensor, sinks: Tensor) -> Tensor:
        """[R, C, H * V], from squared distances [H, R, n]. Far rows fall back on the sink: a key whose value is 0."""
        heads, rows, n = distances.shape
        scores = (-distances / 2).masked_fill(is_self(rows, n), -math.inf)
        attention = torch.cat([scores, sinks[:, None, None].expand(heads, rows, 1)], 2).softmax(2)[..., :n]
        values = self.linear(f"{layer}.value", tokens[:n]).unflatten(2, (heads, -1))
        return einsum("hrn,nchv->rchv", attention, values).flatten(2)

    def mix_classes(self, layer: str, tokens: Tensor) -> Tensor:
        """An MLP on each token that also sees the row's mean token, so that no weight depends on the classes."""
        normalised = rms_norm(tokens, tokens.shape[2:], eps=torch.finfo(torch.float32).eps)
        shared = self.linear(f"{layer}.across_classes", normalised.mean(1, keepdim=True))
        return self.linear(f"{layer}.down", gelu(self.linear(f"{layer}.up", normalised) + shared))

    def logits(
        self,
        context: Tensor,  # [n, all columns], where NaN is a missing cell.
        labels: Tensor,  # [n]. The largest is C - 1.
        queries: Tensor,
        class_offsets: Tensor | float = 0,  # [1, C]
        label_shifts: Tensor | float = 0,  # [n, C]
        column_weights: Tensor | None = None,  # [L * H, all columns + C]: logs of factors on the coordinates.
    ) -> Tensor:
        """[queries, C]"""
        n, classes, all_heads = len(labels), int(labels.max()) + 1, self.layers * self.heads
        read = is_read(context)
        cells = torch.cat([context, queries]).double()[:, read]
        if not read.any():  # One column of zeros stands in, and no weight is meant for it.
            cells, column_weights = pad(cells, (0, 1)), None
        table = fit_table(cells, labels, classes, self.bins)

        # The columns' tokens steer everything else: each column's part in it, and their summary the whole table's.
        columns = self.column_tokens(table)
        summary = torch.cat([columns.mean(0), columns.amax(0)])
        of_columns = self.mlp("column_head", torch.cat([columns, summary.expand(len(columns), -1)], 1)).T
        of_table = self.mlp("table_head", summary)
        gates = of_columns[all_heads:].sigmoid()  # [L + 2, F]: for naive Bayes, each layer's boosting, and stretching.
        trust = gates / table.redundancy.clamp_min(1)  # Columns that repeat each other share one vote.

        # Each layer's first head starts with all columns alike; the others choose, and also see the ridge's scores.
        shape = (self.layers, self.heads)
        chooses = (torch.arange(self.heads) > 0).double()
        focus = 3 * chooses[:, None] * of_columns[:all_heads].unflatten(0, shape)  # [L, H, F]
        sharper, sinks, ridge = of_table[: 3 * all_heads].unflatten(0, (3, *shape))  # Each [L, H].
        sharpness = softly_within(self.weights["sharpness"].view(shape) + 2 * sharper + 1, 9).exp()
        sinks = (3 * sinks - 2).clamp(-40, 40)
        ridge_scales = chooses * softly_within(2 * ridge, 4).exp()

        positions = torch.cat([self.stretched(table, columns, gates[-1]), table.scores @ table.slopes], 1)
        apart = squared_differences(positions, n)  # [R, n, F + C]
        factors = torch.ones(*shape, positions.shape[1], dtype=torch.float64)
        if column_weights is not None:
            factors = column_weights.double()[:, pad(read, (0, classes), value=True)].exp().unflatten(0, shape)

        tokens = self.row_tokens(table, trust[0], label_shifts) + of_table[3 * all_heads :]
        for index in range(self.layers):
            layer = f"layers.{index}"
            added, refocus = self.boost(layer, tokens, table, trust[1 + index])
            on_columns = sharpness[index, :, None] * (focus[index] + refocus).softmax(1)
            on_ridge = ridge_scales[index, :, None].expand(-1, classes) ** 2
            distances = einsum("hk,rnk->hrn", torch.cat([on_columns, on_ridge], 1) * factors[index] ** 2, apart)
            attended = self.attend(layer, tokens, distances, sinks[index])
            tokens = tokens + self.linear(f"{layer}.mix", torch.cat([attended, added], 2))
            tokens = tokens + self.mix_classes(layer, tokens)
        return 2 * self.mlp("decoder", tokens[n:])[..., 0] + class_offsets
