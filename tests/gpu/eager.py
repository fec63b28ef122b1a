"""The built-in architectures at their reference sizes in eager PyTorch, with fresh weights: the baseline for speed.

B tables, n context rows, m queries, R = n + m, F columns, C classes, H heads.
"""

import math

import torch
import torch.nn.functional as nnf
from torch import Tensor, nn

WIDTH, LAYERS, HEADS, VALUE_WIDTH, BINS = 32, 4, 4, 4, 8
ALL_HEADS = LAYERS * HEADS


def standardised_by_context(x: Tensor, context: int) -> Tensor:
    rows = x[:, :context]
    return (x - rows.mean(1, keepdim=True)) / (rows.var(1, keepdim=True) + 1e-4).sqrt()


class MiniLayer(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.qkv, self.mix = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.up, self.down = nn.Linear(width, 2 * width), nn.Linear(2 * width, width)
        self.norm1, self.norm2 = nn.LayerNorm(width), nn.LayerNorm(width)
        with torch.no_grad():  # equal queries and keys make attention a nearest-neighbour vote from the first step
            nn.init.orthogonal_(self.qkv.weight[:width], gain=1.2)
            self.qkv.weight[width : 2 * width] = self.qkv.weight[:width]
            self.mix.weight *= 0.5
            self.down.weight *= 0.3

    def forward(self, h: Tensor, context: int) -> Tensor:
        q, k, v = self.qkv(h).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        attended = nnf.scaled_dot_product_attention(q, k[:, :, :context], v[:, :, :context])
        h = self.norm1(h + self.mix(attended.transpose(1, 2).flatten(2)))
        return self.norm2(h + self.down(nnf.gelu(self.up(h))))


class Mini(nn.Module):
    def __init__(self, width: int = 128, layers: int = 4, heads: int = 4) -> None:
        super().__init__()
        self.encoder, self.label_encoder = nn.Linear(100, width), nn.Linear(1, width)
        self.layers = nn.ModuleList(MiniLayer(width, heads) for _ in range(layers))
        self.decoder = nn.Sequential(nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, 10))
        with torch.no_grad():  # a distance-preserving embedding, with a label small enough not to disturb it
            nn.init.orthogonal_(self.encoder.weight, gain=math.sqrt(width))
            self.encoder.bias.normal_(0, 1)
            self.label_encoder.weight.normal_(0, 0.25)
            self.label_encoder.bias.copy_(-1.5 * self.label_encoder.weight[:, 0])

    def forward(self, x: Tensor, labels: Tensor, classes: int) -> Tensor:
        """x [B, n+m, F] and labels [B, n] to logits [B, m, C]."""
        n, width = labels.shape[1], x.shape[-1]
        z = standardised_by_context(x, n).clamp(-6, 6) / math.sqrt(width)
        h = nnf.linear(z, self.encoder.weight[:, :width], self.encoder.bias)
        h = torch.cat([h[:, :n] + self.label_encoder(labels[..., None].float()), h[:, n:]], 1)
        for layer in self.layers:
            h = layer(h, n)
        return self.decoder(h[:, n:])[..., :classes]


def mlp(inputs: int, hidden: int, outputs: int, quiet: bool = False) -> nn.Sequential:
    last = nn.Linear(hidden, outputs)
    if quiet:
        last.weight.data *= 0.1
        last.bias.data.zero_()
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), last)


def neighbour_relevance(z: Tensor, y: Tensor, log_weight: Tensor) -> Tensor:
    """Per column, how much closer same-class neighbours are than others (soft Relief): [B, F, 2]."""
    stride = math.ceil(z.shape[1] / 384)
    z, y = z[:, ::stride], y[:, ::stride]
    n = z.shape[1]
    a = z * torch.exp(log_weight / 2)[:, None]
    near = torch.softmax(a @ a.mT - (a * a).sum(-1)[:, None] / 2 - 1e4 * torch.eye(n), -1)
    same = y @ y.mT
    pull = near * (same - (near * same).sum(-1, keepdim=True))
    score = (2 * z * (pull @ z) - pull.sum(1)[..., None] * z * z).mean(1)
    return torch.stack([torch.asinh(20 * score), torch.asinh(4 * math.sqrt(n) * score)], -1)


def distance_attention(a: Tensor, values: Tensor, sink: Tensor, first_row: int) -> Tensor:
    """Weights softmax(-|a_i - a_j|^2 / 2) over the context and one empty key, which far rows fall back on.

    a [B, H, R, K], values [B, H, n, V]. The padding only serves PyTorch's fused kernel, which wants K + 2 = V.
    """
    n, keys, value_width = values.shape[2], a.shape[-1], values.shape[-1]
    width = max(keys + 2, value_width)
    half_norm = -(a * a).sum(-1, keepdim=True) / 2
    one = torch.ones_like(half_norm)
    q = nnf.pad(torch.cat([a, one, half_norm], -1), (0, width - keys - 2))[:, :, first_row:]
    k = nnf.pad(torch.cat([a, half_norm, one], -1)[:, :, :n], (0, width - keys - 2))
    k = torch.cat([k, nnf.pad(sink, (keys, width - keys - 1))], 2)
    v = nnf.pad(values, (0, width - value_width, 0, 1))
    return nnf.scaled_dot_product_attention(q, k, v, scale=1.0)[..., :value_width]


class KernelLayer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.value, self.mix = nn.Linear(WIDTH, HEADS * VALUE_WIDTH), nn.Linear(HEADS * VALUE_WIDTH, WIDTH)
        self.up, self.down = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, WIDTH)
        self.across_classes = nn.Linear(WIDTH, 2 * WIDTH, bias=False)

    def forward(self, h: Tensor, a: Tensor, sink: Tensor, n: int, first_row: int) -> Tensor:
        """h [B, R, C, WIDTH]: one token per row and class. Rows before first_row are not computed."""
        values = self.value(h[:, :n]).unflatten(-1, (HEADS, VALUE_WIDTH)).permute(0, 3, 1, 2, 4).flatten(3)
        attended = distance_attention(a, values, sink, first_row).unflatten(-1, (-1, VALUE_WIDTH))
        h = h[:, first_row:] + self.mix(attended.permute(0, 2, 3, 1, 4).flatten(3))
        u = nnf.rms_norm(h, (WIDTH,))
        return h + self.down(nnf.gelu(self.up(u) + self.across_classes(u.mean(2, keepdim=True))))


class Kernel(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.column = mlp(10, WIDTH, WIDTH)
        self.first_guess = nn.Linear(WIDTH, 1)
        self.second_look = mlp(WIDTH + 2, WIDTH, WIDTH, quiet=True)
        self.column_head = mlp(3 * WIDTH, WIDTH, ALL_HEADS + 1, quiet=True)
        self.table_head = mlp(2 * WIDTH, WIDTH, 3 * ALL_HEADS + WIDTH, quiet=True)
        self.embed = nn.Linear(5, WIDTH)
        self.layers = nn.ModuleList(KernelLayer() for _ in range(LAYERS))
        self.decoder = mlp(WIDTH, 2 * WIDTH, 1)
        self.sharpness = nn.Parameter(torch.tensor([2.0, 0, 1.5, 3]).repeat(LAYERS))
        self.relevance_sharpness = nn.Parameter(torch.ones(2))

    def forward(self, x: Tensor, labels: Tensor, classes: int) -> Tensor:
        """x [B, R, F] and labels [B, n] to logits [B, m, C]."""
        (tables, rows, columns), n = x.shape, labels.shape[1]
        z = 5 * torch.tanh(standardised_by_context(x, n) / 5)
        context, y = z[:, :n], (labels[..., None] == torch.arange(classes)).float()
        prior = (y.sum(1) + 0.5) / (n + 0.5 * classes)
        centred = y - prior[:, None]

        # Two closed-form learners: naive Bayes on soft bins, and ridge regression.
        bins = torch.softmax(-2.5 * (z[..., None] - torch.linspace(-2, 2, BINS)) ** 2, -1).flatten(2)
        counts = (y.mT @ bins[:, :n]).view(tables, classes, columns, BINS)
        totals, share = counts.sum(1, keepdim=True), prior[:, :, None, None]
        evidence = torch.log((counts + 2 * share) / (totals + 2) / share)
        correlation = context.mT @ context / n
        penalty = (0.01 + (1 + columns) / n) * torch.eye(columns)
        slopes = torch.linalg.solve_ex(correlation + penalty, context.mT @ centred / n)[0] * math.sqrt(classes)
        ridge = z @ slopes

        # One token per column, which decides how much the column counts in each head's distance.
        information = (counts * evidence).sum((1, 3)).clamp_min(0) / n
        redundancy, ones = (correlation**2).sum(-1), torch.ones_like(information)
        facts = torch.stack(
            [
                3 * (information + 1e-4).sqrt(),
                torch.log1p(information * n / (classes - 1)) / 2,
                3 * ((slopes**2).sum(-1) + 1e-4).sqrt(),
                torch.log(redundancy + 0.1),
                3 * ((totals[:, 0] / n) ** 2).sum(-1),
                ones * (math.log(n) - 4) / 1.5,
                ones * (math.log(columns) - 2),
                ones * (math.log(classes) - 1),
            ],
            -1,
        )
        equal = ones * (self.relevance_sharpness[0] + 1 - math.log(columns) / 2)
        token = self.column(torch.cat([facts, neighbour_relevance(context, y, equal)], -1))
        guessed = torch.log_softmax(2 * self.first_guess(token)[..., 0], 1) + self.relevance_sharpness[1] + 1.5
        token = token + self.second_look(torch.cat([token, neighbour_relevance(context, y, guessed)], -1))
        summary = torch.cat([token.mean(1), token.amax(1)], -1)
        per_column = self.column_head(torch.cat([token, summary[:, None].expand(-1, columns, -1)], -1))
        sharper, sink, ridge_weight, bias = self.table_head(summary).split([ALL_HEADS] * 3 + [WIDTH], -1)

        # The first head of each layer weighs all columns alike; the others choose, and also see the ridge scores.
        selective = torch.arange(HEADS).clamp_max(1).repeat(LAYERS)
        log_weight = (
            torch.log_softmax(3 * selective * per_column[..., :-1], 1) + (self.sharpness + 2 * sharper + 1)[:, None]
        )
        ridge_scale = (selective * torch.exp(2 * ridge_weight))[:, None].expand(-1, classes, -1)
        scale = torch.cat([torch.exp(log_weight / 2), ridge_scale], 1).mT.reshape(tables, LAYERS, HEADS, 1, -1)
        sink = 3 * sink.reshape(tables, LAYERS, HEADS, 1, 1) - 2

        trust = torch.sigmoid(per_column[..., -1]) / redundancy.clamp_min(1)
        bayes = bins @ (evidence * trust[:, None, :, None]).flatten(2).mT
        zero_for_queries = (0, 0, 0, rows - n)
        h = (
            self.embed(
                torch.stack(
                    [
                        3 * nnf.pad(centred, zero_for_queries),
                        nnf.pad(torch.ones_like(y), zero_for_queries),
                        torch.asinh(bayes - bayes.mean(-1, keepdim=True)),
                        2 * ridge,
                        torch.log(prior * classes)[:, None].expand(-1, rows, -1),
                    ],
                    -1,
                )
            )
            + bias[:, None, None]
        )
        position = torch.cat([z, ridge], -1)[:, None]
        for i, layer in enumerate(self.layers):
            h = layer(h, position * scale[:, i], sink[:, i], n, first_row=n if i == LAYERS - 1 else 0)
        return 2 * self.decoder(h)[..., 0]
