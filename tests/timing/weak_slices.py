"""weak_slices.py ICD_EXPLORER: how often a report finds a planted slice first, and how often it finds one in noise."""

import math
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROWS = 1500
SEEDS = range(100, 110)
# In a planted slice, the label is the toss of a coin.
PLANTED = {
    "none": (lambda shop, z: False, []),
    "one category": (lambda shop, z: shop == "d", ["shop is d"]),
    "a category and a range": (lambda shop, z: shop == "d" and z > 0, ["shop is d", "z is over"]),
}


def table(seed, is_planted):
    dice = random.Random(seed)
    lines = ["x,y,z,w,shop,class"]
    for _ in range(ROWS):
        x, y, z, w = (dice.gauss(0, 1) for _ in range(4))
        shop = dice.choice("abcdef")
        chance = 0.5 if is_planted(shop, z) else 1 / (1 + math.exp(-3 * x - 2 * y))
        lines.append(f"{x:.2f},{y:.2f},{z:.2f},{w:.2f},{shop},{dice.random() < chance}")
    return "\n".join(lines)


def weak_slices(text):
    with tempfile.TemporaryDirectory() as folder:
        data, report = Path(folder, "t.csv"), Path(folder, "t.html")
        data.write_text(text)
        subprocess.run([sys.argv[1], data, "--report", report], check=True, capture_output=True)
        return re.findall(r"<p><b>(.*?)\.</b>", report.read_text())


for name, (is_planted, words) in PLANTED.items():
    found = [weak_slices(table(seed, is_planted)) for seed in SEEDS]
    right = sum(bool(slices) and all(word in slices[0] for word in words) if words else not slices for slices in found)
    print(f"{name}: right in {right} of {len(found)} seeds", [slices[:1] for slices in found], flush=True)
