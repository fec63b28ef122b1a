"""The playground and a lesson's live cards, in Debian's Chromium."""

import json

import numpy as np
import pandas as pd
import pytest
from conftest import command
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.support.ui import Select
from test_page import HOSTILE, chromium, export, reader  # noqa: F401 - Fixtures. The last checks for errors and requests.

LESSON = """# Rings
<!-- example: circles -->

## Your turn
<!-- challenge, points: 6, goal: 0.6 -->
Reach the goal.
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("playground")
    export("--playground", folder / "playground.html")
    (folder / "lesson.md").write_text(LESSON)
    export(folder / "lesson.md", "--page", folder / "lesson.html")
    return folder


@pytest.fixture
def student(reader):  # noqa: F811
    reader.open("playground.html")
    return reader


def drawn(student):
    wait = "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
    student.driver.execute_async_script(wait)
    return student.driver.execute_script("return document.querySelector('.live').toDataURL()")


def stroke(student, places, kind="mouse"):
    """In pixels from the middle of the stage."""
    actions = ActionBuilder(student.driver, mouse=PointerInput(kind, kind), duration=0)
    actions.pointer_action.move_to(student.find("canvas.live"), *places[0]).pointer_down()
    for place in places[1:]:
        actions.pointer_action.move_to(student.find("canvas.live"), *place)
    actions.pointer_action.pointer_up()
    actions.perform()


def play(student):
    student.find("#run").click()
    student.wait(lambda: student.find("#run").text == "Play")
    return float(student.find("#accuracy").text)


def test_sixteen_points_learn_the_double_moons_and_a_link_shows_them(student, folder):
    assert (folder / "playground.html").stat().st_size < 1_000_000
    assert float(student.find("#accuracy").text) < 0.95 and student.find("#count-value").text == "16"
    accuracy = play(student)
    assert accuracy >= 0.98
    student.open(student.driver.current_url.split("/")[-1])
    assert float(student.find("#accuracy").text) == pytest.approx(accuracy, abs=0.004)
    student.open("playground.html#v=1&shape=nonsense&points=x&state=AAA")
    assert student.find("#count-value").text == "16" and student.find("#run").is_enabled()
    student.find("#recording").click()
    student.wait(lambda: student.find("#lesson").is_displayed())


@pytest.mark.parametrize("kind", ["mouse", "touch"])
def test_points_are_added_dragged_and_removed(student, kind):
    start = drawn(student)
    stroke(student, [(150, -150)], kind)
    added = drawn(student)
    assert student.find("#count-value").text == "17" and added != start
    stroke(student, [(150, -150), (-100, -80), (0, 0)], kind)
    assert student.find("#count-value").text == "17" and drawn(student) != added
    student.all("#selected button")[1].click()
    assert student.find("#count-value").text == "16" and drawn(student) == start


def test_the_keyboard_does_the_same(student):
    pictures = [drawn(student)]
    for key in ["a", Keys.LEFT, "l", Keys.DELETE]:
        student.find("canvas.live").send_keys(key)
        pictures.append(drawn(student))
    assert len(set(pictures)) == 4 and pictures[-1] == pictures[0]
    for slider in ["#noise", "#count"]:
        student.find(slider).send_keys(Keys.END)
        pictures.append(drawn(student))
    assert len(set(pictures)) == 6 and student.find("#count-value").text == "64"


def test_a_painting_is_learnt_and_kept_in_the_address(student):
    Select(student.find("#shape")).select_by_value("painted")
    assert not student.find("#run").is_enabled()
    for brush, across in enumerate([-90, 90]):
        Select(student.find("#brush")).select_by_index(brush)
        stroke(student, [(across, up) for up in range(-120, 120, 20)])
    student.open(student.driver.current_url.split("/")[-1])
    assert "64 rows" in student.find("canvas.live").accessible_name and play(student) == 1


def test_a_files_words_stay_text_and_stay_in_the_page(student, folder):
    across, up = np.random.default_rng(0).uniform(10, 20, (2, 300)).round(2)
    table = pd.DataFrame({"across": across, HOSTILE: up, "side": np.where(across < 15, "left", "<b>right</b>")})
    pictures = set()
    for name, style in {"plain.csv": {}, "excel.csv": {"sep": ";", "decimal": ",", "encoding": "utf-8-sig"}}.items():
        table.to_csv(folder / name, index=False, **style)
        student.find("#file").send_keys(str(folder / name))
        student.wait(lambda name=name: Select(student.find("#shape")).first_selected_option.text == name)
        pictures.add(drawn(student))
    assert len(pictures) == 1 and Select(student.find("#up")).first_selected_option.text == HOSTILE
    assert student.all("img") == [] and student.driver.title != "ran" and student.driver.current_url.endswith("html#")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"", "three columns"),
        (b"PK\x03\x04\x00\xff", "not text"),
        (b"a,b,c\n1,2,x\n1,2\n", "row 3 has 2 cells"),
        (b'a,b,c\n1,2,"x\n', "quote"),
        (b"a,b,c\nx,y,z\nu,v,w\n", "two columns of numbers"),
    ],
)
def test_a_file_that_cannot_be_read_is_named(student, folder, text, cause):
    before = drawn(student)
    (folder / "bad.csv").write_bytes(text)
    student.find("#file").send_keys(str(folder / "bad.csv"))
    student.wait(lambda: student.find("#remark").text.startswith("Cannot use bad.csv"))
    assert cause in student.find("#remark").text and drawn(student) == before


def test_an_attempt_from_a_page_is_scored_alike(reader, folder):  # noqa: F811
    reader.driver.execute_cdp_cmd("Page.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)})
    reader.open("lesson.html")
    for place in [(0, 0), (170, 0), (-170, 0), (0, 170), (0, -170), (120, 120), (-120, -120)]:
        stroke(reader, [place])
    ActionChains(reader.driver).click(reader.find("#save")).perform()
    reader.wait((folder / "attempt.icdattempt").exists)
    attempt = json.loads(command("inspect", folder / "attempt.icdattempt", "--json"))["attempt"]
    assert attempt["points"] == 6 and f"{attempt['test']['accuracy']:.3f} against 0.600" in reader.find("#finding").text
