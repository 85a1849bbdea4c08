"""A slow, long link on loopback, with the standard library alone. Tests and measurements share it."""

import contextlib
import queue
import socket
import threading
import time

PACKET_BYTES = 2920


class ShapedLink:
    """Passes connections to `self.port` on to a port on loopback, at `mbit_s` each way. That may be changed meanwhile.

    Like ssh and most proxies it takes whatever it is given at once, so a sender that is too fast builds a queue in it.
    `queues_ms` has how long each read from the server had to wait for the link.
    """

    def __init__(self, server_port: int, mbit_s: float, round_trip_ms: float) -> None:
        self.mbit_s = mbit_s
        self.queues_ms: list[float] = []
        self._delay_s = round_trip_ms / 2000
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port: int = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, args=(server_port,), daemon=True).start()

    def close(self) -> None:
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self, server_port: int) -> None:
        with contextlib.suppress(OSError):
            while True:
                near = self._listener.accept()[0]
                far = socket.create_connection(("127.0.0.1", server_port))
                for source, sink, waits in ((far, near, self.queues_ms), (near, far, [])):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    packets: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()
                    threading.Thread(target=self._take, args=(source, packets, waits), daemon=True).start()
                    threading.Thread(target=self._give, args=(sink, packets), daemon=True).start()

    def _take(self, source: socket.socket, packets: queue.SimpleQueue[tuple[float, bytes]], waits: list[float]) -> None:
        free_at = 0.0
        with contextlib.suppress(OSError):
            while block := source.recv(1 << 20):
                now = time.monotonic()
                free_at = max(free_at, now)
                waits.append(1000 * (free_at - now))
                for start in range(0, len(block), PACKET_BYTES):
                    packet = block[start : start + PACKET_BYTES]
                    free_at += 8 * len(packet) / (1e6 * self.mbit_s)
                    packets.put((free_at + self._delay_s, packet))
        packets.put((0, b""))

    @staticmethod
    def _give(sink: socket.socket, packets: queue.SimpleQueue[tuple[float, bytes]]) -> None:
        with contextlib.suppress(OSError):
            while (item := packets.get())[1]:
                if (wait_s := item[0] - time.monotonic()) > 0:
                    time.sleep(wait_s)
                sink.sendall(item[1])
            sink.shutdown(socket.SHUT_WR)
