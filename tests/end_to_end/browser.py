"""Drives headless Chromium through its DevTools pipe, with real pointer and key events."""

import base64
import io
import json
import os
import select
import signal
import subprocess

from driver import read_picture
from window import PATIENCE, eventually

FLAGS = [
    "--remote-debugging-pipe",
    # The sandbox refuses to start as root, and the only page is the program's own.
    "--no-sandbox",
    "--disable-gpu",
    # A notebook's frames can then be read through their tab.
    "--disable-features=IsolateSandboxedIframes",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Browser:
    def __init__(self, profile):
        # Chromium reads commands from descriptor 3, and answers on 4.
        shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
        command = [*shell, "chromium-headless-shell", *FLAGS, f"--user-data-dir={profile}"]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, start_new_session=True
        )
        self.unread = b""
        self.calls = 0
        self.events = []

    def call(self, method, session=None, **params):
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": params} | ({"sessionId": session} if session else {})
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while True:
            while b"\0" not in self.unread:
                assert select.select([self.process.stdout], [], [], PATIENCE)[0], f"no answer to {method}"
                block = self.process.stdout.read(1 << 20)
                assert block, "chromium-headless-shell is missing, or has ended"
                self.unread += block
            text, self.unread = self.unread.split(b"\0", 1)
            message = json.loads(text)
            if message.get("id") == self.calls:
                assert "error" not in message, message
                return message["result"]
            self.events.append(message)

    def close(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


class Page:
    def __init__(self, browser, url, size=(720, 600), ready="#device"):
        self.browser = browser
        self.target = browser.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = browser.call("Target.attachToTarget", targetId=self.target, flatten=True)["sessionId"]
        for domain in ("Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.resize(size)
        self.call("Page.navigate", url=url)
        eventually(lambda: self.text(ready), f"the text of {ready}")

    def call(self, method, **params):
        return self.browser.call(method, self.session, **params)

    def resize(self, size):
        self.call(
            "Emulation.setDeviceMetricsOverride", width=size[0], height=size[1], deviceScaleFactor=1, mobile=False
        )

    def evaluate(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def read(self, selector, member):
        return self.evaluate(f"document.querySelector({json.dumps(selector)})?.{member}")

    def text(self, selector):
        """Empty if the element is not shown."""
        return self.read(selector, "innerText") if self.read(selector, "checkVisibility()") else ""

    def expect(self, selector, text):
        eventually(lambda: text in self.text(selector), f"{text!r} in {selector}")

    def point(self, selector, across=0.5, down=0.5):
        box = eventually(lambda: self.read(selector, "getBoundingClientRect().toJSON()"), selector)
        return int(box["x"] + across * box["width"]), int(box["y"] + down * box["height"])

    def mouse(self, kind, point, **more):
        self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", x=point[0], y=point[1], **more)

    def drag(self, start, end, button="left", **more):
        held = {"button": button, "buttons": {"left": 1, "right": 2, "middle": 4}[button], **more}
        self.mouse("Moved", start)
        self.mouse("Pressed", start, clickCount=1, **held)
        if end != start:
            self.mouse("Moved", end, **held)
        self.mouse("Released", end, button=button, clickCount=1, **more)

    def click(self, selector, button="left"):
        self.drag(self.point(selector), self.point(selector), button)

    def key(self, key, code, kinds=("keyDown", "keyUp")):
        for kind in kinds:
            self.call("Input.dispatchKeyEvent", type=kind, key=key, code=code)

    def type_into(self, selector, text):
        self.click(selector)
        self.call("Input.insertText", text=text)
        self.key("Enter", "Enter")

    def screenshot(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])

    def pixels(self):
        """What the screen shows beside the panel."""
        return read_picture(io.BytesIO(self.screenshot()))[:, 320:, :3]

    def wait_for(self, condition, what):
        eventually(lambda: condition(self.pixels()), what)

    def events(self, method):
        return [e["params"] for e in self.browser.events if (e.get("sessionId"), e["method"]) == (self.session, method)]

    def close(self):
        self.browser.call("Target.closeTarget", targetId=self.target)
