"""A page in a headless browser, driven with real pointer, touch and key events.

`Page` holds what is the same in every browser. The rest is in the `Tab` of chromium.py and of firefox.py, which have
the same methods.
"""

import base64
import io
import json
import os
import signal
import tempfile
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path

from driver import read_picture
from window import eventually


class Browser:
    """A process that answers numbered JSON requests, and sends events in between.

    A subclass sets `process`, which leads its own process group, and has `send`, `receive` and `open_tab`.
    """

    def __init__(self, folder):
        self.folder = folder
        self.profile = folder / "profile"
        self.downloads = folder / "downloads"
        self.profile.mkdir()
        self.downloads.mkdir()
        self.calls = 0
        self.events = []

    def request(self, method, params, **envelope):
        self.calls += 1
        self.send(json.dumps({"id": self.calls, "method": method, "params": params, **envelope}))
        while (message := json.loads(self.receive(method))).get("id") != self.calls:
            # The late answer to a request that timed out is no event.
            if "method" in message:
                self.events.append(message)
        assert "error" not in message, f"{method}: {message}"
        return message["result"]

    def close(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


class Page:
    """Opens `url`, and waits until it has loaded, or else for text in the element `ready`.

    The script `preload` runs before the page's own. A point is (x, y) in CSS pixels. Firefox refuses one outside the
    page.
    """

    def __init__(self, browser, url, size=(720, 600), ready=None, preload=None):
        self.browser = browser
        self.url = url
        self.folder = Path(tempfile.mkdtemp(prefix="page", dir=browser.folder))
        self.tab = browser.open_tab()
        try:
            self.tab.resize(*size)
            if preload:
                self.tab.preload(preload)
            self.tab.navigate(url)
            if ready:
                eventually(lambda: self.text(ready), f"the text of {ready}")
            else:
                # Until then the panel gains rows, so a click may miss what it was aimed at.
                eventually(self.has_loaded, "the first picture, or a problem")
        except BaseException:
            self.close()
            raise

    def has_loaded(self):
        return self.read("#stream", "textContent") not in (None, "", "none yet") or self.text("#problem")

    def call(self, method, **params):
        """A command in the browser's own protocol, so only for tests that run in one browser."""
        return self.tab.call(method, **params)

    def resize(self, size):
        self.tab.resize(*size)
        eventually(lambda: self.evaluate("[innerWidth, innerHeight]") == list(size), "the new size")
        # The page moves its picture in a ResizeObserver, which runs after the next frame's callbacks.
        self.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(0))))")

    def evaluate(self, expression):
        """The value as plain data. A promise is awaited."""
        return self.tab.evaluate(expression)

    def read(self, selector, member):
        return self.evaluate(f"{element(selector)}?.{member}")

    def text(self, selector):
        """Empty if the element is not shown."""
        return self.read(selector, "innerText") if self.read(selector, "checkVisibility()") else ""

    def expect(self, selector, text):
        eventually(lambda: text in self.text(selector), f"{text!r} in {selector}")

    def wait_for_element(self, selector):
        eventually(lambda: self.read(selector, "isConnected"), selector)

    def point(self, selector, across=0.5, down=0.5):
        box = eventually(lambda: self.read(selector, "getBoundingClientRect().toJSON()"), selector)
        return int(box["x"] + across * box["width"]), int(box["y"] + down * box["height"])

    def hover(self, point):
        self.tab.move(point)

    def wheel(self, point, down):
        """Scrolls by `down` pixels."""
        self.hover(point)
        self.tab.wheel(point, down)

    @contextmanager
    def held(self, modifier):
        """`modifier` is "Shift", "Control", "Alt" or None."""
        if modifier:
            self.tab.key_down(modifier, f"{modifier}Left")
        yield
        if modifier:
            self.tab.key_up(modifier, f"{modifier}Left")

    def drag(self, start, end, button="left", holding=None):
        self.hover(start)
        with self.held(holding):
            self.tab.press(start, button)
            if end != start:
                self.tab.move(end)
            self.tab.release(end, button)

    def click(self, selector, button="left"):
        self.wait_for_element(selector)
        self.read(selector, "scrollIntoView({block: 'nearest', inline: 'nearest', behavior: 'instant'})")
        point = self.point(selector)
        self.drag(point, point, button)

    def touch(self, *paths):
        """One finger for each list of points. They land together, move in step, and lift together."""
        steps = max(map(len, paths))
        self.tab.touch([[*path, *[path[-1]] * (steps - len(path))] for path in paths])

    def key(self, key, code, kinds=("keyDown", "keyUp"), holding=None):
        """`key` and `code` are those of a KeyboardEvent."""
        with self.held(holding):
            for kind in kinds:
                {"keyDown": self.tab.key_down, "keyUp": self.tab.key_up}[kind](key, code)

    def type(self, text):
        """Into the field that has the focus, key by key, so that a handler that swallows keys is noticed."""
        for character in text:
            self.key(character, "")

    def type_into(self, selector, text):
        self.click(selector)
        self.type(text)
        self.key("Enter", "Enter")

    def select(self, selector, value):
        """By script, as the list that a <select> opens is outside the page, where input events do not reach."""
        offered = f"[...{element(selector)}?.options ?? []].some((option) => option.value === {json.dumps(value)})"
        eventually(lambda: self.evaluate(offered), f"the option {value!r} in {selector}")
        self.evaluate(f"""((list) => {{
            list.value = {json.dumps(value)};
            for (const type of ["input", "change"]) list.dispatchEvent(new Event(type, {{bubbles: true}}));
        }})({element(selector)})""")

    def choose_file(self, selector, path):
        """The <input> may be hidden."""
        self.wait_for_element(selector)
        self.tab.choose_file(element(selector), str(Path(path).resolve(strict=True)))

    def downloaded(self, name_glob):
        """Waits for a finished download that no earlier call returned, and moves it into this page's folder.

        Firefox numbers a name, as in "a(1).png", if the page uses it again before this call has taken the first file.
        """

        def oldest_match():
            self.catch_up()
            for index, (name, file) in enumerate(self.tab.downloads()):
                # A folder each, as the page may use one name twice.
                moved = self.folder / str(index) / name
                if fnmatchcase(name, name_glob) and not moved.parent.exists():
                    moved.parent.mkdir()
                    return Path(file).rename(moved)
            return None

        return eventually(oldest_match, f"the download of {name_glob}")

    def screenshot(self):
        return base64.b64decode(self.tab.screenshot())

    def pixels(self):
        """What the screen shows beside the panel."""
        return read_picture(io.BytesIO(self.screenshot()))[:, 320:, :3]

    def wait_for(self, condition, what):
        eventually(lambda: condition(self.pixels()), what)

    def catch_up(self):
        """Events are read only on the way to an answer."""
        self.evaluate("0")

    def sockets(self):
        """The address of each WebSocket that the page has opened, or tried to."""
        self.catch_up()
        return [url for url in self.tab.requests() if url.startswith(("ws:", "wss:"))]

    def close(self):
        self.tab.close()

    def offences(self):
        """Uncaught exceptions, breaches of the security policy, and requests to any origin but the page's own."""
        origin = "/".join(self.url.split("/")[:3]) + "/"
        allowed = (origin, origin.replace("http", "ws", 1), "data:", "blob:")
        return self.tab.errors() + [
            f"a request for {url}" for url in self.tab.requests() if not url.startswith(allowed)
        ]


def element(selector):
    return f"document.querySelector({json.dumps(selector)})"
