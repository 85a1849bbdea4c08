"""Headless Firefox, through WebDriver BiDi on loopback. Tests use it through `browser.Page`."""

import json
import os
import re
import socket
import subprocess
import tempfile

import websocket
from browser import Browser
from window import PATIENCE, eventually

# On top of those that Firefox sets for itself under remote control, which turn off updates and telemetry.
PREFERENCES = {
    # With no names and no proxy, nothing in the background can find its server.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    # These start before remote control does, or are not covered by it.
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "app.normandy.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "browser.newtabpage.enabled": False,
    "browser.newtab.preload": False,
    "browser.startup.page": 0,
    # A download must not open a panel or a tab over the page.
    "browser.download.alwaysOpenPanel": False,
    "dom.w3c_touch_events.enabled": 1,
    # Firefox's own request for /favicon.ico would count as the page's.
    "browser.chrome.site_icons": False,
    # For LOST_SOCKET.
    "intl.locale.requested": "en-US",
}
BUTTONS = {"left": 0, "middle": 1, "right": 2}
# WebDriver names these keys by characters of the private use area.
KEYS = {
    "Backspace": "\ue003",
    "Tab": "\ue004",
    "Enter": "\ue006",
    "Shift": "\ue008",
    "Control": "\ue009",
    "Alt": "\ue00a",
    "Escape": "\ue00c",
    "End": "\ue010",
    "Home": "\ue011",
    "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
    "Delete": "\ue017",
} | {f"F{number}": chr(0xE030 + number) for number in range(1, 13)}
# Firefox logs a lost WebSocket as it does an uncaught exception or a breach of the security policy.
LOST_SOCKET = re.compile(r"(The connection to|Firefox can.t establish a connection to the server at) wss?://")


class Firefox(Browser):
    def __init__(self, folder):
        super().__init__(folder)
        lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items()]
        (self.profile / "user.js").write_text("".join(lines))
        command = ["firefox-esr", "--headless", "--no-remote", "--profile", self.profile, "--remote-debugging-port=0"]
        # A release build ignores services.settings.server without the second of these.
        environment = os.environ | {"HOME": str(folder), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
        self.log = folder / "firefox.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, env=environment, stdout=log, stderr=log, start_new_session=True)
        try:
            self.connect()
        except BaseException:
            self.close()
            raise

    def connect(self):
        def announced():
            return re.search(r"BiDi listening on (ws://127\.0\.0\.1:(\d+))\n", self.log.read_text())

        address, port = eventually(announced, f"Firefox's port in {self.log}").groups()
        # A socket of our own keeps the library from any proxy in the environment. Firefox refuses an Origin.
        self.connection = websocket.create_connection(
            f"{address}/session",
            socket=socket.create_connection(("127.0.0.1", int(port)), PATIENCE),
            suppress_origin=True,
            skip_utf8_validation=True,
        )
        self.call("session.new", capabilities={"alwaysMatch": {"acceptInsecureCerts": True}})
        downloads = ["browsingContext.downloadWillBegin", "browsingContext.downloadEnd"]
        self.call("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent", *downloads])

    def send(self, text):
        self.connection.send(text)

    def receive(self, method):
        try:
            return self.connection.recv()
        except websocket.WebSocketException as error:
            raise AssertionError(f"no answer to {method}; see {self.log}") from error

    def call(self, method, **params):
        return self.request(method, params)

    def open_tab(self):
        return Tab(self)


class Tab:
    def __init__(self, browser):
        self.browser = browser
        # A folder each, as Firefox numbers a download whose name is taken.
        self.user = browser.call("browser.createUserContext")["userContext"]
        behavior = {"type": "allowed", "destinationFolder": tempfile.mkdtemp(dir=browser.downloads)}
        browser.call("browser.setDownloadBehavior", downloadBehavior=behavior, userContexts=[self.user])
        # A window each, as a tab behind another is hidden and draws nothing.
        self.context = browser.call("browsingContext.create", type="window", userContext=self.user)["context"]

    def call(self, method, **params):
        return self.browser.call(method, context=self.context, **params)

    def preload(self, script):
        function = f"() => {{\n{script}\n}}"
        self.browser.call("script.addPreloadScript", functionDeclaration=function, contexts=[self.context])

    def navigate(self, url):
        self.call("browsingContext.navigate", url=url, wait="interactive")

    def resize(self, width, height):
        self.call("browsingContext.setViewport", viewport={"width": width, "height": height}, devicePixelRatio=1)

    def run(self, expression):
        target = {"context": self.context}
        reply = self.browser.call("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply
        return reply["result"]

    def evaluate(self, expression):
        return plain(self.run(expression), {})

    def perform(self, kind, *actions):
        self.call("input.performActions", actions=[{"type": kind, "id": kind, "actions": actions}])

    def move(self, point):
        self.perform("pointer", move_to(point))

    def press(self, point, button):
        self.perform("pointer", {"type": "pointerDown", "button": BUTTONS[button]})

    def release(self, point, button):
        self.perform("pointer", {"type": "pointerUp", "button": BUTTONS[button]})

    def wheel(self, point, down):
        self.perform("wheel", {"type": "scroll", "x": point[0], "y": point[1], "deltaX": 0, "deltaY": down})

    def touch(self, paths):
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        fingers = [
            {
                "type": "pointer",
                "id": f"finger{finger}",
                "parameters": {"pointerType": "touch"},
                "actions": [move_to(first), down, *map(move_to, rest), up],
            }
            for finger, (first, *rest) in enumerate(paths)
        ]
        self.call("input.performActions", actions=fingers)

    def key_down(self, key, code):
        """Firefox finds the code by itself, as on a US keyboard."""
        self.perform("key", {"type": "keyDown", "value": KEYS.get(key, key)})

    def key_up(self, key, code):
        self.perform("key", {"type": "keyUp", "value": KEYS.get(key, key)})

    def choose_file(self, expression, path):
        self.call("input.setFiles", element={"sharedId": self.run(expression)["sharedId"]}, files=[path])

    def screenshot(self):
        return self.call("browsingContext.captureScreenshot")["data"]

    def events(self, method):
        found = [event["params"] for event in self.browser.events if event["method"] == method]
        return [event for event in found if event.get("source", event).get("context") == self.context]

    def downloads(self):
        """The name and the file of each finished one, oldest first."""
        names = {event["url"]: event["suggestedFilename"] for event in self.events("browsingContext.downloadWillBegin")}
        ended = self.events("browsingContext.downloadEnd")
        return [(names[event["url"]], event["filepath"]) for event in ended if event["status"] == "complete"]

    def requests(self):
        return [address_of(event["request"]) for event in self.events("network.beforeRequestSent")]

    def errors(self):
        texts = [entry["text"] for entry in self.events("log.entryAdded") if entry["type"] == "javascript"]
        return [text for text in texts if not LOST_SOCKET.match(text)]

    def close(self):
        self.browser.call("browser.removeUserContext", userContext=self.user)


def address_of(request):
    """Firefox gives a WebSocket the http address of its handshake."""
    is_socket = any(header["name"].lower() == "sec-websocket-key" for header in request["headers"])
    return request["url"].replace("http", "ws", 1) if is_socket else request["url"]


def move_to(point):
    return {"type": "pointerMove", "x": point[0], "y": point[1]}


def plain(remote, seen):
    """A BiDi value as Python data. An object that occurs twice has its contents only the first time."""
    value = remote.get("value")
    if "internalId" in remote:
        value = seen.setdefault(remote["internalId"], value)
    if remote["type"] == "array":
        return [plain(item, seen) for item in value]
    if remote["type"] == "object":
        return {name: plain(item, seen) for name, item in value or []}
    return value
