"""What `easel serve` refuses."""

import re
import socket
from pathlib import Path

import pytest
from driver import BIN
from serve_client import TEXT, Exchange, Server, Viewer, upgrade_headers
from window import eventually


@pytest.fixture(scope="module")
def server(private_cache, tmp_path_factory):
    server = Server(BIN / "easel", ["wave", "--backend", "cpu", "--port", "0"], tmp_path_factory.mktemp("serve"))
    yield server
    assert server.stop() == 0


@pytest.fixture
def viewer(server):
    viewer = Viewer(server)
    yield viewer
    viewer.close()


def status_of(server, line, headers=None):
    exchange = Exchange(server, line.replace("TOKEN", server.token), headers)
    exchange.close()
    return exchange.status


def test_it_listens_on_loopback_and_prints_the_tunnel(server):
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    assert [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{server.port:04X}")] == [
        f"0100007F:{server.port:04X}"
    ]
    assert re.search(rf"ssh -N -L {server.port}:127.0.0.1:{server.port} \S+\n", server.output())
    assert re.fullmatch("[0-9a-f]{32}", server.token)


def test_the_page_comes_with_a_strict_policy(server):
    first, second = (Exchange(server, f"GET /?token={server.token}") for _ in range(2))
    policy = first.headers["Content-Security-Policy"]
    assert first.status == 200 and "default-src 'none'" in policy and "unsafe" not in policy
    assert policy != second.headers["Content-Security-Policy"]
    assert first.headers["Referrer-Policy"] == "no-referrer" and first.headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize("query", ["", "?token=", "?token=" + "0" * 32, "?token=TOKEN0", "?xtoken=TOKEN", "TOKEN"])
def test_every_route_needs_the_token(server, query):
    assert status_of(server, f"GET /{query}") == 403
    assert status_of(server, f"GET /socket{query}", upgrade_headers()) == 403


@pytest.mark.parametrize(
    ("host", "origin", "allowed"),
    [
        ("localhost:9000", "http://localhost:9000", True),
        ("127.0.0.1:1", "http://127.0.0.1:1", True),
        ("[::1]:9000", "http://[::1]:9000", True),
        ("LOCALHOST", "http://localhost", True),
        ("rebound.example:9000", "http://rebound.example:9000", False),
        ("localhost.example", "http://localhost.example", False),
        ("127.0.0.1.example", "http://127.0.0.1.example", False),
        ("192.0.2.1", "http://192.0.2.1", False),
        ("", "http://", False),
        ("localhost:9000", "http://localhost:9001", False),
        ("localhost:9000", "http://other.example", False),
        ("localhost:9000", "null", False),
    ],
)
def test_host_and_origin_allow_a_tunnel_and_no_other_site(server, host, origin, allowed):
    headers = {"Host": host, "Origin": origin}
    assert status_of(server, "GET /?token=TOKEN", headers) == (200 if allowed else 403)
    assert status_of(server, "GET /socket?token=TOKEN", headers | upgrade_headers()) == (101 if allowed else 403)


def test_no_route_reads_or_takes_a_file(server):
    for path in ("/serve.log", "/../serve.log", "/%2e%2e/serve.log", f"/{server.log}", "/assets/web/page.html"):
        assert status_of(server, f"GET {path}?token=TOKEN") == 404
    for method in ("POST", "PUT", "DELETE"):
        assert status_of(server, f"{method} /?token=TOKEN") == 405
    assert status_of(server, "GET /?token=TOKEN", {"Cookie": "x" * 40000}) == 431
    assert status_of(server, "nonsense") == 400


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        ("{", "must be a JSON object"),
        ("[" * 2000 + "]" * 2000, "must be a JSON object"),
        ('{"type": 1}', '"type" must be a string'),
        ('{"type": "open", "file": "a.cu"}', '"open" is not a type of message'),
        ('{"type": "set", "name": "bends", "value": [1]}', 'did you mean "bands"'),
        ('{"type": "set", "name": "tint", "value": []}', "has 3 components, not 0"),
        ('{"type": "set", "name": "bands", "value": ["1"]}', "must be a list of numbers"),
        ('{"type": "size", "width": 100000, "height": 1}', '"width" must be a number from 1 to 8192'),
        ('{"type": "pointer", "x": 1e300, "y": 0}', '"x" must be a number'),
        ('{"type": "speed", "value": -1}', "from 0 to 16"),
        ('{"type": "watch", "log": "yes"}', "must be true or false"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_message_is_refused_with_the_reason(viewer, message, reason):
    viewer.until(lambda: viewer.latest["plugin"]["loaded"])
    viewer.send_frame(TEXT, message.encode())
    viewer.until(lambda: viewer.latest["notice"])
    assert reason in viewer.latest["notice"]["text"]
    before = viewer.pictures
    viewer.until(lambda: viewer.pictures > before + 3)


def test_a_long_message_closes_the_socket(viewer):
    viewer.acknowledges = False
    viewer.send("set", name="x" * 5000)
    with pytest.raises(ConnectionError, match="1009"):
        viewer.until(lambda: False)


def test_a_burst_of_messages_loses_none(viewer):
    viewer.until(lambda: viewer.latest["plugin"]["loaded"])
    for step in range(2001):
        viewer.send("set", name="speed", value=[step / 1000])
    viewer.until(lambda: viewer.latest["state"]["values"]["speed"] == [2])


def test_connections_are_limited_and_silent_ones_lock_nobody_out(cpu, serve):
    server = serve(cpu, "wave")
    silent = [server.connect() for _ in range(40)]
    viewers = [Viewer(server) for _ in range(16)]
    with pytest.raises(ConnectionError, match="503: The server has 16 viewers"):
        Viewer(server)
    silent[0].setblocking(False)
    assert silent[0].recv(1) == b""
    viewers.pop().close()
    eventually(lambda: status_of(server, "GET /socket?token=TOKEN", upgrade_headers()) == 101, "a free place")


def test_what_no_save_can_mend_ends_it_before_any_address_is_printed(cpu):
    (cpu.folder / "p.toml").write_text("easel_preset = 1\nparams.bands = 99")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for flags, status, reason in [
            ("missing.cu", 1, "there is no such file"),
            ("wave --set bands=99", 2, "its range is 1 to 32"),
            ("wave --preset p.toml", 1, "p.toml:2"),
            ("wave --listen everywhere", 2, "is not an IP address"),
            (f"wave --port {taken.getsockname()[1]}", 1, "choose another with --port"),
        ]:
            assert cpu.run("serve", "--backend", "cpu", "--port", "0", *flags.split(), status=status) == ""
            assert reason in cpu.stderr


def test_on_every_address_it_warns_and_answers_to_the_machines_name(cpu, serve):
    server = serve(cpu, "wave", "--listen", "0.0.0.0")
    eventually(lambda: "the token travels unencrypted" in server.output(), "the warning")
    name = socket.gethostname()
    for host, status in [(name, 200), ("192.0.2.1:80", 200), (f"{name}.example", 403)]:
        assert status_of(server, "GET /?token=TOKEN", {"Host": host}) == status


def test_with_no_port_given_a_second_server_takes_the_next(cpu, request):
    servers = []
    for _ in range(2):
        servers.append(Server(BIN / "easel", ["wave", "--backend", "cpu"], cpu.folder))
        request.addfinalizer(servers[-1].stop)
    first, second = servers
    assert 8750 <= first.port < second.port < 8850 and first.token != second.token
