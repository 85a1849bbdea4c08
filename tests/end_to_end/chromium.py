"""Headless Chromium, through its DevTools pipe. Tests use it through `browser.Page`."""

import select
import string
import subprocess

from browser import Browser
from window import PATIENCE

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
    # For a test's own TLS proxy. The rule above leaves no other host.
    "--ignore-certificate-errors",
]
BUTTON_BITS = {"none": 0, "left": 1, "right": 2, "middle": 4}
MODIFIER_BITS = {"Alt": 1, "Control": 2, "Shift": 8}
# The browser's own widgets act on these numbers, and not on a key's name.
VIRTUAL_KEYS = {
    "Backspace": 8,
    "Tab": 9,
    "Enter": 13,
    "Escape": 27,
    "End": 35,
    "Home": 36,
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
    "Delete": 46,
} | {letter: ord(letter.upper()) for letter in string.ascii_letters}


class Chromium(Browser):
    def __init__(self, folder):
        super().__init__(folder)
        # Chromium reads commands from descriptor 3, and answers on 4.
        shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
        command = [*shell, "chromium-headless-shell", *FLAGS, f"--user-data-dir={self.profile}"]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, start_new_session=True
        )
        self.unread = b""

    def send(self, text):
        self.process.stdin.write(text.encode() + b"\0")

    def receive(self, method):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], PATIENCE)[0], f"no answer to {method}"
            block = self.process.stdout.read(1 << 20)
            assert block, "chromium-headless-shell is missing, or has ended"
            self.unread += block
        text, self.unread = self.unread.split(b"\0", 1)
        return text

    def call(self, method, **params):
        return self.request(method, params)

    def open_tab(self):
        # Set each time, as an earlier test may have chosen a folder of its own.
        self.call(
            "Browser.setDownloadBehavior", behavior="allowAndName", downloadPath=str(self.downloads), eventsEnabled=True
        )
        return Tab(self)


class Tab:
    def __init__(self, browser):
        self.browser = browser
        self.target = browser.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = browser.call("Target.attachToTarget", targetId=self.target, flatten=True)["sessionId"]
        # Chromium does not remember what is held, so each event has to say.
        self.button = "none"
        self.modifiers = 0
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def call(self, method, **params):
        return self.browser.request(method, params, sessionId=self.session)

    def preload(self, script):
        self.call("Page.addScriptToEvaluateOnNewDocument", source=f"(() => {{\n{script}\n}})()")

    def navigate(self, url):
        self.call("Page.navigate", url=url)

    def resize(self, width, height):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def run(self, expression, **options):
        reply = self.call("Runtime.evaluate", expression=expression, awaitPromise=True, **options)
        assert "exceptionDetails" not in reply, reply
        return reply["result"]

    def evaluate(self, expression):
        return self.run(expression, returnByValue=True).get("value")

    def mouse(self, kind, point, **more):
        held = {"buttons": BUTTON_BITS[self.button], "modifiers": self.modifiers}
        self.call("Input.dispatchMouseEvent", type=kind, x=point[0], y=point[1], **held, **more)

    def move(self, point):
        self.mouse("mouseMoved", point, button=self.button)

    def press(self, point, button):
        self.button = button
        self.mouse("mousePressed", point, button=button, clickCount=1)

    def release(self, point, button):
        self.button = "none"
        self.mouse("mouseReleased", point, button=button, clickCount=1)

    def wheel(self, point, down):
        self.mouse("mouseWheel", point, deltaX=0, deltaY=down)

    def touch(self, paths):
        for step, points in enumerate(zip(*paths, strict=True)):
            fingers = [{"id": finger, "x": x, "y": y} for finger, (x, y) in enumerate(points)]
            self.call("Input.dispatchTouchEvent", type="touchMove" if step else "touchStart", touchPoints=fingers)
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def keyboard(self, kind, key, code, **more):
        more |= {"modifiers": self.modifiers, "windowsVirtualKeyCode": VIRTUAL_KEYS.get(key, 0)}
        self.call("Input.dispatchKeyEvent", type=kind, key=key, code=code, **more)

    def key_down(self, key, code):
        self.modifiers |= MODIFIER_BITS.get(key, 0)
        writes = len(key) == 1 and self.modifiers in (0, MODIFIER_BITS["Shift"])
        self.keyboard("keyDown", key, code, text=key if writes else "")

    def key_up(self, key, code):
        self.modifiers &= ~MODIFIER_BITS.get(key, 0)
        self.keyboard("keyUp", key, code)

    def choose_file(self, expression, path):
        self.call("DOM.setFileInputFiles", objectId=self.run(expression)["objectId"], files=[path])

    def screenshot(self):
        return self.call("Page.captureScreenshot")["data"]

    def events(self, method, session):
        return [e["params"] for e in self.browser.events if (e["method"], e.get("sessionId")) == (method, session)]

    def downloads(self):
        """The name and the file of each finished one, oldest first."""
        begun = self.events("Browser.downloadWillBegin", None)
        names = {event["guid"]: event["suggestedFilename"] for event in begun if event["frameId"] == self.target}
        progress = self.events("Browser.downloadProgress", None)
        finished = dict.fromkeys(event["guid"] for event in progress if event["state"] == "completed")
        return [(names[guid], self.browser.downloads / guid) for guid in finished if guid in names]

    def requests(self):
        sockets = [event["url"] for event in self.events("Network.webSocketCreated", self.session)]
        return [event["request"]["url"] for event in self.events("Network.requestWillBeSent", self.session)] + sockets

    def errors(self):
        entries = [event["entry"] for event in self.events("Log.entryAdded", self.session)]
        thrown = [str(event["exceptionDetails"]) for event in self.events("Runtime.exceptionThrown", self.session)]
        return thrown + [entry["text"] for entry in entries if entry["source"] == "security"]

    def close(self):
        self.browser.call("Target.closeTarget", targetId=self.target)
