"""playground_frames.py PAGE.html FOLDER: plays the double moons in headless Chromium and Firefox, with screenshots.

chromedriver and geckodriver must be on the path.
"""

import shutil
import sys
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.remote.webdriver import WebDriver

PLAY = """
const [done] = arguments, button = document.getElementById("run"), times = [];
button.click();
const count = (now) => {
  times.push(now);
  if (button.textContent === "Pause") requestAnimationFrame(count);
  else done([(1000 * (times.length - 1)) / (now - times[0]), document.getElementById("accuracy").textContent]);
};
requestAnimationFrame(count);
"""
# Whether the stage has changed by the end of the frame that follows each move of the pointer.
WATCH = """
const stage = document.querySelector("canvas.live");
window.followed = [];
addEventListener("pointermove", (event) => {
  if (event.buttons === 0) return;
  const before = stage.toDataURL();
  requestAnimationFrame(() => followed.push(stage.toDataURL() !== before));
});
"""


def start(browser: str) -> WebDriver:
    if browser == "firefox":
        settings = webdriver.FirefoxOptions()
        settings.add_argument("-headless")
        settings.binary_location = shutil.which("firefox-esr")
        return webdriver.Firefox(settings, webdriver.FirefoxService(shutil.which("geckodriver")))
    options = webdriver.ChromeOptions()
    for flag in ("--headless", "--no-sandbox", "--disable-background-networking"):
        options.add_argument(flag)
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


if __name__ == "__main__":
    for name in ("chromium", "firefox"):
        with start(name) as driver:
            for width, height in ((1366, 860), (390, 900)):
                driver.set_window_size(width, height)
                driver.get("about:blank")
                driver.get(Path(sys.argv[1]).resolve().as_uri())
                driver.implicitly_wait(10)
                stage = driver.find_element("css selector", "canvas.live")
                rate, accuracy = driver.execute_async_script(PLAY)
                driver.save_screenshot(f"{sys.argv[2]}/{name}-{width}.png")
                driver.execute_script(WATCH)
                drag = webdriver.ActionChains(driver, 0).click_and_hold(stage)
                for _ in range(10):
                    drag.move_by_offset(6, 4).pause(0.06)
                drag.release().perform()
                followed, shown = driver.execute_script("return [followed, innerWidth]")
                print(f"{name}, {shown} px wide: {rate:.1f} frames a second, accuracy {accuracy};", end=" ")
                print(f"{sum(followed)} of {len(followed)} moves drawn in the next frame", flush=True)
