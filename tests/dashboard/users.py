"""A user at the keyboard and mouse of either browser, so that a test is written once for both.

Playwright drives only its own build of Firefox, so the installed one is driven by Selenium.
"""

import base64
import json

import numpy as np

from tests.dashboard.helpers import GO_TO, IS_SETTLED, PATIENCE_S

# The first visible match whose text or label holds `text`.
FIND = """((selector, text) => [...document.querySelectorAll(selector)].find(
    (each) => each.checkVisibility() && `${each.textContent} ${each.ariaLabel}`.includes(text)
))"""
CONTROLS = "a, button, label, summary"


class User:
    """A subclass has `goto`, `value_of`, `press` and `stroke`. Pages must carry the sound tap."""

    def __init__(self, network):
        self.network = network

    def visit(self, fragment):
        """Shows a page of the dashboard anew. Its scripts are loaded once."""
        start = f"{self.network.url}/#/"
        if not self.value_of(f"location.href.startsWith({start!r})"):
            self.goto(f"{start}nowhere")
        self.value_of(f"({GO_TO})({fragment!r})")
        self.settle()

    def settle(self):
        self.wait_for(IS_SETTLED)

    def wait_for(self, expression):
        """Its first true value. The page does the waiting, which costs far less than asking it."""
        found = self.value_of(f"""(async () => {{
            for (const end = Date.now() + {1000 * PATIENCE_S}; Date.now() < end; ) {{
                await new Promise((resolve) => setTimeout(resolve, 15));
                const value = {expression};
                if (value) return value;
            }}
        }})()""")
        assert found, f"never true: {expression}\n{self.value_of('document.body.innerText')}"
        return found

    def wait_for_text(self, selector, text):
        self.wait_for(f"!!{_found(selector, text)}")

    def texts(self, selector):
        matches = f"[...document.querySelectorAll({selector!r})]"
        return self.value_of(f"{matches}.map((each) => each.textContent.trim())")

    def box(self, selector, text=""):
        """Scrolls to an element, and gives its place in the window."""
        return self.wait_for(f"""((element) => {{
            element?.scrollIntoView({{ block: "nearest" }});
            return element?.getBoundingClientRect().toJSON();
        }})({_found(selector, text)})""")

    def click(self, text, selector=CONTROLS):
        self.drag(selector, 0.5, text=text)

    def drag(self, selector, *shares, text=""):
        """Through these shares of an element's width. One share makes a click."""
        box = self.box(selector, text)
        height = round(box["y"] + box["height"] / 2)
        self.stroke([(round(box["x"] + share * box["width"]), height) for share in shares])

    def hear(self):
        """What the dashboard's player puts out, until it stops by itself."""
        self.wait_for("window.hasSounded && document.querySelector('.play').textContent == 'Play'")
        return self.record()

    def record(self):
        """Waits for quiet. Gives what has come out since the last call: (2, frames)."""
        self.wait_for("window.isQuiet")
        blocks = np.frombuffer(base64.b64decode(self.value_of("takeRecording()")), "<f4")
        return np.hstack([np.zeros((2, 128)), *blocks.reshape(-1, 2, 128)])


class InChromium(User):
    def __init__(self, network, tab):
        super().__init__(network)
        self.tab = tab
        self.goto, self.value_of = tab.page.goto, tab.page.evaluate

    def press(self, *keys):
        for key in keys:
            self.tab.page.keyboard.press(key)

    def stroke(self, points):
        mouse = self.tab.page.mouse
        mouse.move(*points[0])
        mouse.down()
        for point in points[1:]:
            mouse.move(*point)
        mouse.up()


class InFirefox(User):
    def __init__(self, network, driver):
        super().__init__(network)
        self.driver = driver
        self.goto = driver.get

    def value_of(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def press(self, *keys):
        from selenium.webdriver import ActionChains, Keys

        names = {"PageDown": "PAGE_DOWN", "ArrowLeft": "LEFT", "ArrowRight": "RIGHT"}
        codes = [getattr(Keys, names.get(key, key.upper()), key) for key in keys]
        ActionChains(self.driver).send_keys(*codes).perform()

    def stroke(self, points):
        from selenium.webdriver.common.actions.action_builder import ActionBuilder

        actions = ActionBuilder(self.driver, duration=0)
        mouse = actions.pointer_action.move_to_location(*points[0]).pointer_down()
        for point in points[1:]:
            mouse.move_to_location(*point)
        mouse.pointer_up()
        actions.perform()


def _found(selector, text):
    return f"{FIND}({json.dumps(selector)}, {json.dumps(text)})"
