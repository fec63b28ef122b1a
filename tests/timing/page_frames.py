"""Plays a web page through in Chromium, and prints its frame rate. Usage: page_frames.py PAGE.html[#CARD]"""

import shutil
import statistics
import sys
from pathlib import Path

from selenium import webdriver

PLAY_THROUGH = """
const done = arguments[0], times = [], play = document.getElementById("play");
const frame = (now) => (times.push(now), play.textContent === "Pause" ? requestAnimationFrame(frame) : done(times));
const isReady = () => document.getElementById("trouble").hidden;
const start = () => (isReady() ? (play.click(), requestAnimationFrame(frame)) : setTimeout(start, 50));
start();
"""

options = webdriver.ChromeOptions()
for flag in ("--headless", "--no-sandbox", "--window-size=1366,768", "--host-resolver-rules=MAP * ~NOTFOUND"):
    options.add_argument(flag)
with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
    path, _, card = sys.argv[1].partition("#")
    driver.get(f"{Path(path).resolve().as_uri()}#{card}")
    times = driver.execute_async_script(PLAY_THROUGH)
gaps = [later - earlier for earlier, later in zip(times, times[1:], strict=False)]
print(f"{1000 / statistics.mean(gaps):.1f} frames a second, and the longest took {max(gaps):.0f} ms.")
