"""The architecture of mini in eager PyTorch, with fresh weights: the baseline for speed.

B tables, n context rows, m queries, R = n + m, F columns, C classes, H heads.
"""

import math

import torch
import torch.nn.functional as nnf
from torch import Tensor, nn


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
