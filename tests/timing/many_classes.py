"""many_classes.py OUT.csv: writes a table of 20 classes with much detail.

A row's class is that of the nearest of 400 random centres, in five of its ten columns.
"""

import sys

import numpy as np

random = np.random.default_rng(0)
centres, rows = random.normal(size=(400, 5)), random.normal(size=(20_000, 10)).round(3)
classes = ((centres**2).sum(1) - 2 * rows[:, :5] @ centres.T).argmin(1) % 20
with open(sys.argv[1], "w") as file:
    print(*(f"x{column}" for column in range(10)), "class", sep=",", file=file)
    for row, label in zip(rows, classes, strict=True):
        print(*row, f"k{label}", sep=",", file=file)
