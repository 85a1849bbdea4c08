"""Starts `easel serve` and speaks its protocol, with the standard library alone. Tests and measurements share it."""

import base64
import contextlib
import json
import os
import re
import socket
import struct
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

PATIENCE_S = float(os.environ.get("EASEL_TEST_PATIENCE", 60))
TEXT, BINARY, CLOSE, PING, PONG = 1, 2, 8, 9, 10
DRAWN, RECEIVED, UPLOAD = b"\0", b"\1", b"\2"
PARCEL_KINDS = ("jpeg", "png", "key", "delta", "download", "thumbnail")


class Address:
    """Where a viewer on loopback is served."""

    PATTERN = r"http://127\.0\.0\.1:(\d+)/\?token=(\w+)"

    def __init__(self, url: str) -> None:
        found = re.fullmatch(self.PATTERN, url)
        if not found:
            raise ValueError(f"{url} is not the address of a viewer on loopback")
        self.url, self.port, self.token = url, int(found[1]), found[2]

    def through(self, port: int) -> "Address":
        """The same viewer, at the near end of a tunnel."""
        return Address(f"http://127.0.0.1:{port}/?token={self.token}")

    def connect(self) -> socket.socket:
        connection = socket.create_connection(("127.0.0.1", self.port), PATIENCE_S)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return connection


class Server(Address):
    """A running `easel serve` on loopback. What it prints goes to serve.log in `folder`."""

    # The first address has the token. The port is in the first one on loopback that is not a proxy's.
    DIRECTIONS = r"(?=.*?token=(?P<token>\w+)\n).*?http://127\.0\.0\.1:(?P<port>\d+)/(\?token=\w+)?\n"

    def __init__(self, easel: Path, arguments: Sequence[str], folder: Path, command: str = "serve") -> None:
        self.log = folder / "serve.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen([str(easel), command, *arguments], cwd=folder, stdout=log, stderr=log)
        deadline = time.monotonic() + PATIENCE_S
        while not (found := re.match(self.DIRECTIONS, self.output(), re.DOTALL)):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.process.kill()
                raise RuntimeError(f"easel serve gave no address:\n{self.output()}")
            time.sleep(0.02)
        super().__init__(f"http://127.0.0.1:{found['port']}/?token={found['token']}")

    def output(self) -> str:
        return self.log.read_text(errors="replace")

    def view_only(self) -> Address:
        return Address(list(re.finditer(self.PATTERN, self.output()))[-1][0])

    def stop(self) -> int:
        self.process.terminate()
        return self.process.wait(PATIENCE_S)


class Exchange:
    """One HTTP request, and the head of its reply."""

    def __init__(self, server: Address, line: str, headers: Mapping[str, str] | None = None) -> None:
        self.socket = server.connect()
        self.stream = self.socket.makefile("rb")
        fields = {"Host": f"127.0.0.1:{server.port}", **(headers or {})}
        lines = [f"{line} HTTP/1.1", *(f"{name}: {value}" for name, value in fields.items()), "", ""]
        self.socket.sendall("\r\n".join(lines).encode())
        self.status = int(self.stream.readline().split()[1])
        self.headers: dict[str, str] = {}
        while header := self.stream.readline().decode().strip():
            name, value = header.split(": ", 1)
            self.headers[name] = value

    def close(self) -> None:
        self.stream.close()
        self.socket.close()


def upgrade_headers() -> dict[str, str]:
    key = base64.b64encode(os.urandom(16)).decode()
    return {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": key}


class Viewer(Exchange):
    """Takes whole image files. `latest` has the last message of each type, and `picture` the last file."""

    QUERY = ""

    def __init__(self, server: Address, size: tuple[int, int] | None = (64, 48)) -> None:
        super().__init__(server, f"GET /socket?token={server.token}{self.QUERY}", upgrade_headers())
        if self.status != 101:
            raise ConnectionError(f"{self.status}: {self.stream.read().decode()}")
        self.latest: dict[str, dict[str, Any]] = {}
        self.picture = b""
        self.pictures = 0
        self.acknowledges = True
        if size:
            self.send("size", width=size[0], height=size[1])

    def send_frame(self, opcode: int, payload: bytes) -> None:
        length = len(payload)
        head = bytes([128 | length]) if length < 126 else struct.pack(">BH", 128 | 126, length)
        mask = os.urandom(4)
        key = (mask * (length // 4 + 1))[:length]
        masked = (int.from_bytes(payload, "big") ^ int.from_bytes(key, "big")).to_bytes(length, "big")
        self.socket.sendall(bytes([128 | opcode]) + head + mask + masked)

    def send(self, kind: str, **fields: object) -> None:
        self.send_frame(TEXT, json.dumps({"type": kind, **fields}).encode())

    def acknowledge(self) -> None:
        self.answer(DRAWN)

    def answer(self, signal: bytes) -> None:
        # A server that has gone may have left messages to read.
        with contextlib.suppress(ConnectionError):
            self.send_frame(BINARY, signal)

    def read(self, count: int) -> bytes:
        data = self.stream.read(count)
        if len(data) < count:
            raise ConnectionError("the server went away")
        return data

    def receive(self) -> None:
        """Takes one message. The server never splits one into fragments."""
        first, length = self.read(2)
        if length >= 126:
            length = int.from_bytes(self.read(2 if length == 126 else 8), "big")
        opcode, payload = first & 15, self.read(length)
        if opcode in (TEXT, BINARY):
            self.take(opcode, payload)
        elif opcode == PING:
            self.send_frame(PONG, payload)
        elif opcode == CLOSE:
            raise ConnectionError(f"the server closed the socket with code {int.from_bytes(payload[:2], 'big')}")

    def take(self, opcode: int, payload: bytes) -> None:
        if opcode == TEXT:
            message = json.loads(payload.decode())
            self.latest[message["type"]] = message
            return
        self.picture = payload
        self.pictures += 1
        if self.acknowledges:
            self.acknowledge()

    def until(self, condition: Callable[[], object]) -> None:
        """Takes messages until `condition` holds. It may look up messages and items that have yet to come."""
        deadline = time.monotonic() + PATIENCE_S
        while time.monotonic() < deadline:
            with contextlib.suppress(LookupError):
                if condition():
                    return
            with contextlib.suppress(TimeoutError):
                self.receive()
        raise TimeoutError(f"it never happened; the last messages were {self.latest}")

    def is_lossless(self) -> bool:
        return self.picture.startswith(b"\x89PNG")


class Parcel(NamedTuple):
    kind: str
    contents: bytes
    at_s: float  # When its last byte came.


class PacedViewer(Viewer):
    """What the page does, but for decoding and drawing. `parcels` has every picture and file that came whole."""

    QUERY = "&paced=1"

    def __init__(
        self, server: Address, size: tuple[int, int] | None = (64, 48), mode: str = "automatic", video: bool = True
    ) -> None:
        self.parcels: list[Parcel] = []
        self.received_bytes = 0
        self.unfinished: dict[bool, bytearray] = {}
        super().__init__(server, size)
        self.send("pictures", mode=mode, video=video)

    def take(self, opcode: int, payload: bytes) -> None:
        self.answer(RECEIVED + struct.pack("<I", int(1000 * time.monotonic()) % 2**32))
        self.received_bytes += len(payload)
        if opcode == TEXT:
            return super().take(opcode, payload)
        kind, offset, length = struct.unpack_from("<BII", payload)
        is_picture = kind < PARCEL_KINDS.index("download")
        if offset == 0:
            self.unfinished[is_picture] = bytearray()
        whole = self.unfinished[is_picture]
        whole += payload[struct.calcsize("<BIIHH") :]
        if len(whole) == length:
            self.parcels.append(Parcel(PARCEL_KINDS[kind], bytes(whole), time.monotonic()))
            if is_picture:
                super().take(opcode, bytes(whole))

    def ask(self, answer: str, kind: str, **fields: object) -> dict[str, Any]:
        """Sends a message, and waits for a new one of the type `answer`."""
        self.latest.pop(answer, None)
        self.send(kind, **fields)
        self.until(lambda: self.latest[answer])
        return self.latest[answer]

    def upload(self, name: str, contents: bytes, use: str = "open") -> str:
        """Returns what the server says of it."""
        if self.ask("upload", "upload", name=name, size=len(contents), use=use)["outcome"] is None:
            for start in range(0, len(contents), 4095):
                self.send_frame(BINARY, UPLOAD + contents[start : start + 4095])
            self.until(lambda: self.latest["upload"]["outcome"] is not None)
        return str(self.latest["upload"]["outcome"])

    def download(self, what: str) -> tuple[str, bytes]:
        """The file's name and contents."""
        before = len(self.parcels)
        self.send("download", what=what)

        def files() -> list[Parcel]:
            return [parcel for parcel in self.parcels[before:] if parcel.kind == "download"]

        self.until(files)
        name, contents = files()[0].contents.split(b"\0", 1)
        return name.decode(), contents
