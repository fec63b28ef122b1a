"""The web page, in Debian's Chromium."""

import base64
import json
import re
import shutil
import subprocess
import zlib

import numpy as np
import pandas as pd
import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

HOSTILE = "</script><img src=x onerror=\"document.title='ran'\">"
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
LESSON = rf"""# Sides {HOSTILE}
<!-- table: sides.csv, label: side -->
Words alone. {HOSTILE} ![a dot](dot.png)

## Growing
<!-- tree -->
Tickets cost $5 and $10, and $x^2$ is a square.
<!-- predict -->
Which column comes first?
- [ ] Up
- [x] Across

The classes lie side by side.
<!-- maths -->
$$\sum_k p_k$$

## Residuals
<!-- boosted-curve -->
"""


def export(*words):
    done = subprocess.run(["icd-explorer", *map(str, words), "--threads", "1"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stderr


def data_of(page):
    return json.loads(zlib.decompress(base64.b64decode(re.search(r'octet-stream">([^<]*)', page.read_text())[1])))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    across, up = np.random.default_rng(0).uniform(10, 20, (2, 300)).round(3)
    table = pd.DataFrame({"across": across, HOSTILE: up, "side": np.where(across < 15, "left", "<b>right</b>")})
    table.to_csv(folder / "sides.csv", index=False)
    (folder / "dot.png").write_bytes(base64.b64decode(PIXEL))
    (folder / "lesson.md").write_text(LESSON)
    said = export(folder / "sides.csv", "--label", "side", "--steps", 30, "--page", folder / "run.html", "--real-rows")
    assert "240 training rows and 30 test rows of sides.csv" in said
    export(folder / "lesson.md", "--page", folder / "lesson.html", "--real-rows")
    return folder


@pytest.fixture(scope="module")
def chromium():
    options = webdriver.ChromeOptions()
    for flag in ("--headless", "--no-sandbox", "--disable-background-networking", "--window-size=1280,900"):
        options.add_argument(flag)
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    program = shutil.which("chromedriver")
    assert program, "Install chromium-driver, as scripts/check-all does."  # Or Selenium would download one.
    with webdriver.Chrome(options, webdriver.ChromeService(program)) as driver:
        yield driver


class Reader:
    def __init__(self, driver, folder):
        self.driver, self.folder = driver, folder

    def open(self, name):
        self.driver.get("about:blank")
        self.driver.get(f"{self.folder.as_uri()}/{name}")
        self.wait(lambda: not self.find("#trouble").is_displayed())

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def wait(self, condition):
        WebDriverWait(self.driver, 120, 0.05).until(lambda _: condition())

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def picture(self):
        return self.driver.execute_script("return document.querySelector('#figure canvas').toDataURL()")

    def style(self, selector, name):
        return self.find(selector).value_of_css_property(name)


@pytest.fixture
def reader(chromium, folder):
    yield Reader(chromium, folder)
    chromium.execute_cdp_cmd("Emulation.setEmulatedMedia", {})
    chromium.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert chromium.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in chromium.get_log("performance")]
    asked = {event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"}
    assert asked and all(url.startswith((folder.as_uri(), "data:", "blob:", "chrome:")) for url in asked)


def test_a_run_plays_and_steps_by_keyboard(reader):
    reader.open("run.html")
    assert "★" in reader.find("#moment").text
    reader.press(Keys.HOME)
    assert reader.find("#moment").text.startswith("step 0 of 31")
    first = reader.picture()
    reader.press(Keys.RIGHT)
    assert reader.find("#moment").text.startswith("step 1 of 31")
    reader.press(" ")
    reader.wait(lambda: reader.find("#play").text == "Play" and "31 of 31" in reader.find("#moment").text)
    assert reader.picture() != first
    assert re.match(r"On 30 test rows: AUC [\d.]+, accuracy [\d.]+\. As many random rows", reader.find("#finding").text)
    assert len(reader.all("#figure canvas.chart")) == 2


def test_every_layer_changes_the_picture(reader):
    reader.open("run.html")
    reader.press(Keys.END, Keys.LEFT)  # The last step is the result of learning from every row, and has no gradients.
    for layer in ("shading", "hard", "training", "test", "trails", "gradients"):
        before = reader.picture()
        reader.find("#" + layer).click()
        assert reader.picture() != before, layer
        reader.find("#" + layer).click()
        assert reader.picture() == before, layer


def test_hovering_and_cards_give_the_users_words_as_text(reader):
    reader.open("run.html")
    stage = reader.find("#figure canvas")
    for offset, side, values in ((-120, "left", (10, 14)), (190, "<b>right</b>", (16, 20))):
        for height in range(-100, 100, 25):  # Until it is not on a point.
            ActionChains(reader.driver).move_to_element_with_offset(stage, offset, height).perform()
            if not (tip := reader.find("#tip").text).startswith("Point"):
                break
        assert f"Predicts {side}, at about" in tip and HOSTILE[:30] in tip
        assert values[0] < float(re.search(r"across: ([\d.]+)", tip)[1]) < values[1]
    cards = reader.all("#points button")
    assert len(cards) == 16 and " rows, " in cards[0].text
    reader.press("n")
    assert reader.find("#tip").text == cards[0].text and cards[0].get_attribute("aria-pressed") == "true"
    assert reader.driver.title == "sides" and reader.all("img, b:not(#playground b)") == []


def test_a_lesson_asks_before_it_plays(reader):
    reader.open("lesson.html")
    assert reader.driver.title == "Sides " + HOSTILE and HOSTILE in reader.find("#words").text
    assert [image.get_property("naturalWidth") for image in reader.all("img")] == [1]
    reader.press(Keys.PAGE_DOWN, " ", Keys.END)
    assert reader.find("#moment").text == "predict first" and "side by side" not in reader.find("#words").text
    assert "$5 and $10" in reader.find("#words").text
    reader.press("1")
    reader.wait(lambda: "side by side" in reader.find("#words").text)
    assert [option.text for option in reader.all(".question button")] == ["✗ Up", "✓ Across"]
    reader.press("m")
    assert [formula.get_attribute("aria-label") for formula in reader.all(".formula")] == ["x^2", r"\sum_k p_k"]
    gini = reader.find("#finding").text
    Select(reader.find("#dials select")).select_by_visible_text("entropy")
    assert "across ≤ 15" in gini.replace("14.9", "15") and reader.find("#finding").text != gini


def test_it_follows_the_theme_and_fits_a_phone(reader):
    reader.open("lesson.html#3")
    light = reader.picture()
    features = [{"name": "prefers-color-scheme", "value": "dark"}]
    reader.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
    reader.wait(lambda: reader.style("body", "background-color") == "rgba(25, 27, 31, 1)")
    assert reader.picture() != light
    phone = {"width": 360, "height": 700, "deviceScaleFactor": 2, "mobile": True}
    reader.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    reader.wait(lambda: all(300 < canvas.size["width"] <= 360 for canvas in reader.all("#figure canvas")))
    assert reader.driver.execute_script("return document.documentElement.scrollWidth") == 360


def test_it_prints_every_card_and_no_answer(reader):
    reader.open("lesson.html")
    assert base64.b64decode(reader.driver.print_page()).startswith(b"%PDF")
    reader.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    handout = reader.find("#handout").text
    assert "Growing" in handout and "Residuals" in handout and "Which column" in handout
    assert "side by side" not in handout and "✓" not in handout
    assert (
        len(reader.all("#handout canvas:not(.chart)[aria-label*=against]")) == 2
        and not reader.find("main").is_displayed()
    )


def test_real_rows_can_be_left_out(reader, folder):
    export(folder / "sides.csv", "--label", "side", "--steps", 30, "--page", folder / "bare-run.html")
    export(folder / "lesson.md", "--page", folder / "bare-lesson.html", "--no-rows")

    def traces(name):
        page = data_of(folder / name)
        things = [thing for thing in page["pool"] if isinstance(thing, dict)]
        first = page["cards"][-1]["reels"][0]["slides"][0]["parts"][0]["stage"]
        return (
            max(len(thing.get("training", []) + thing.get("test", [])) for thing in things) // 3,
            sum(label >= 0 for label in first["points"][2::3]),
            any(thing.get("name") == "residuals" for thing in things),
            len(page["pool"][first["sketch"]]["lines"]) > 400,
        )

    assert traces("run.html") == (270, 16, False, False) and traces("lesson.html") == (270, 0, True, True)
    assert traces("bare-run.html") == (0, 16, False, False) and traces("bare-lesson.html") == (0, 0, False, False)
    reader.open("bare-run.html")
    reader.press(Keys.HOME, Keys.END, "n")
    assert reader.find("#tip").text.startswith("Point ")
