"""`--public-url` behind real proxies on loopback, and the address for watching."""

import contextlib
import os
import socket
import subprocess
import sys

import numpy as np
import pytest
from python_package import easel as package
from serve_client import Address, Exchange, PacedViewer, upgrade_headers
from test_serve import FLAT, LEVEL
from test_serve_guards import status_of
from test_serve_page import is_grey
from window import PATIENCE, eventually

NGINX = """
    daemon off;
    master_process off;
    pid nginx.pid;
    events {}
    http {
        access_log off;
        client_max_body_size 100k;
        client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
        server {
            listen 127.0.0.1:PUBLIC ssl;
            ssl_certificate cert.pem;
            ssl_certificate_key key.pem;
            location = /portal { default_type text/html; return 200 '<p>Portal</p><iframe src="/gpu/easel/?$args"></iframe>'; }
            location /gpu/easel/ {
                proxy_pass http://127.0.0.1:OWN/;
                proxy_http_version 1.1;
                proxy_set_header Upgrade $http_upgrade;
                proxy_set_header Connection upgrade;
            }
        }
    }
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


@contextlib.contextmanager
def proxy(command, port, folder, **environment):
    with (folder / "proxy.log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, env=os.environ | environment, stderr=log)
    try:

        def is_listening():
            assert process.poll() is None, (folder / "proxy.log").read_text()
            with socket.socket() as client:
                return client.connect_ex(("127.0.0.1", port)) == 0

        eventually(is_listening, "the proxy")
        yield
    finally:
        process.terminate()
        process.wait(PATIENCE)


def nginx(folder, public, own):
    certificate = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -subj /CN=a"
    )
    subprocess.run(["openssl", *certificate.split()], cwd=folder, check=True, capture_output=True)
    (folder / "nginx.conf").write_text(NGINX.replace("PUBLIC", str(public)).replace("OWN", str(own)))
    return proxy(["/usr/sbin/nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"], public, folder)


def check_that_it_works(page, folder):
    page.select("#picture-mode", "video")
    page.expect("#stream", "video")
    page.type_into("[data-param=level] .number", "0.6")
    page.wait_for(is_grey(153, 1), "the typed value")
    # It is over the size that nginx lets a request have.
    (folder / "p.toml").write_text("easel_preset = 1\nparams.level = 0.4\n" + "# padding\n" * 100000)
    page.choose_file("#preset-file", folder / "p.toml")
    page.wait_for(is_grey(102, 1), "the preset's value")
    page.click("#save-preset")
    assert "level = 0.4" in page.downloaded("*.toml").read_text()


def test_behind_nginx_with_tls_and_a_prefix(cpu, serve, open_any_page):
    public = free_port()
    prefix = f"https://127.0.0.1:{public}/gpu/easel"
    server = serve(cpu, cpu.write("a.cu", FLAT, LEVEL), "--public-url", prefix)
    assert f"    {prefix}/?token={server.token}\n" in server.output() and "ssh" not in server.output()
    with nginx(cpu.folder, public, server.port):
        check_that_it_works(open_any_page(server, f"{prefix}/?token={server.token}"), cpu.folder)
        portal = open_any_page(server, f"https://127.0.0.1:{public}/portal?token={server.token}", ready="p")
        title = "contentDocument?.querySelector('#title')?.textContent"
        eventually(lambda: portal.read("iframe", title) == "a", "the page in the portal's frame")


def test_without_the_flag_the_page_behind_a_proxy_names_it(cpu, serve, open_page):
    public = free_port()
    server = serve(cpu, "wave")
    with nginx(cpu.folder, public, server.port):
        page = open_page(server, f"https://127.0.0.1:{public}/gpu/easel/?token={server.token}", ready="#link")
        page.expect("#link", f"--public-url https://127.0.0.1:{public}/gpu/easel/")


def test_behind_jupyter_server_proxy(cpu, serve, open_page):
    pytest.importorskip("jupyter_server_proxy")
    public, own = free_port(), free_port()
    base = f"http://127.0.0.1:{public}/user/me"
    server = serve(cpu, cpu.write("a.cu", FLAT, LEVEL), "--port", str(own), "--public-url", f"{base}/proxy/{own}/")
    flags = f"--ip=127.0.0.1 --port={public} --allow-root --ServerApp.base_url=/user/me --IdentityProvider.token=own"
    folders = dict.fromkeys(("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"), str(cpu.folder / ".own"))
    with proxy([sys.executable, "-m", "jupyter_server", *flags.split()], public, cpu.folder, **folders):
        # The user has logged in to Jupyter, whose cookie then lets the page's own token through.
        open_page(server, f"{base}/?token=own", ready="body")
        check_that_it_works(open_page(server, f"{base}/proxy/{own}/?token={server.token}"), cpu.folder)


def test_only_the_public_origin_is_added(cpu, serve):
    server = serve(cpu, "wave", "--public-url", "HTTPS://Hub.example:443/user/Me/8750/")
    for host, origin, path, status in [
        ("hub.example", "https://hub.example", "/socket", 101),
        ("hub.example:443", "https://hub.example", "/user/Me/8750/socket", 101),
        ("127.0.0.1:1", "https://hub.example", "/socket", 101),
        ("localhost:9000", "http://localhost:9000", "/socket", 101),
        ("hub.example", "https://hub.example", "/user/Me/8750", 200),
        ("hub.example", "https://hub.example", "/user/you/8750/socket", 404),
        ("hub.example", "http://hub.example", "/socket", 403),
        ("hub.example:8443", "https://hub.example:8443", "/socket", 403),
        ("hub.example", "https://a.hub.example", "/socket", 403),
        ("a.hub.example", "https://hub.example", "/socket", 403),
    ]:
        headers = {"Host": host, "Origin": origin} | upgrade_headers()
        assert status_of(server, f"GET {path}?token=TOKEN", headers) == status, (host, origin, path)
    assert status_of(server, "GET /", {"Host": "hub.example"}) == 403
    policy = Exchange(server, f"GET /?token={server.token}").headers["Content-Security-Policy"]
    assert "; frame-ancestors https://hub.example;" in policy

    plain = serve(cpu, "wave")
    assert "frame-ancestors 'none'" in Exchange(plain, f"GET /?token={plain.token}").headers["Content-Security-Policy"]
    for headers in ({"Host": "hub.example"}, {"Origin": "https://hub.example"}):
        refused = Exchange(plain, f"GET /?token={plain.token}", headers)
        assert refused.status == 403 and b"--public-url" in refused.stream.read()


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        ("hub.example/a", "does not start with http"),
        ("https://hub.example/?token=1", "has a query"),
        ("https://me@hub.example/", "is not a host"),
        ("https://*.example; script-src x/", "is not a host"),
        ("https://hub.example:0/", "port"),
        ("", "needs an address"),
    ],
)
def test_a_malformed_public_url_is_refused(cpu, url, reason):
    cpu.run("serve", "wave", "--public-url", url, status=2)
    assert "--public-url" in cpu.stderr and reason in cpu.stderr


def test_each_viewer_gets_ticks_for_its_own_size(cpu, serve):
    def ticks(viewer):
        return len(viewer.latest["figure"]["drawing"]["texts"]) if viewer.latest["figure"] else 0

    settings = "size = [40, 30]\naxes = { x = [0, 4], y = [0, 3] }"
    server = serve(cpu, cpu.write("a.cu", "__device__ float pixel() { return 0; }", settings))
    owner = PacedViewer(server, (280, 210))
    small, large = (PacedViewer(server.view_only(), size) for size in [(120, 90), (1200, 900)])
    owner.until(lambda: owner.pictures > 0 and ticks(owner) > 0)
    small.until(lambda: 0 < ticks(small) < ticks(owner))
    large.until(lambda: ticks(large) > ticks(owner))


def test_a_watcher_sees_all_and_changes_nothing(cpu, serve, open_page):
    code = "__device__ float2 pixel(float level, float4 view) { return {level, view.x}; }"
    server = serve(cpu, cpu.write("a.cu", code, f"{LEVEL}\nview = [0, 0, 1, 1]\nsquare_pixels = false"))
    owner, watcher = PacedViewer(server, (40, 30)), PacedViewer(server.view_only(), (99, 99))
    watcher.until(lambda: watcher.pictures > 0 and watcher.latest["state"]["size"] == [40, 30])
    for kind, fields in [
        ("set", {"name": "level", "value": [1]}),
        ("pause", {}),
        ("reset", {}),
        ("demo", {"name": "wave"}),
        ("watch", {"inspector": True}),
        ("download", {"what": "state"}),
        ("upload", {"name": "a.toml", "size": 1, "use": "preset"}),
        ("command", {}),
    ]:
        assert watcher.ask("notice", kind, **fields)["text"] == "this address is only for watching"
    for x in (0.1, 0.9):
        watcher.send("pointer", x=x, y=0.5, buttons=1, wheel=1)
    watcher.until(lambda: watcher.latest["value"]["at"] == [36, 15])
    assert watcher.download("picture")[0] == "a.png"
    assert owner.ask("command", "command")["text"] == "easel a.cu --backend cpu"
    assert watcher.latest["state"]["playing"] and server.token not in str(watcher.latest)

    page = open_page(server.view_only())
    page.expect("#watching", "view only")
    owner.send("set", name="level", value=[0.75])
    eventually(lambda: page.read("[data-param=level] .number", "value") == "0.75", "the owner's value")
    assert page.read("#params", "inert") and page.text("#save-state") == ""

    others = [PacedViewer(server.view_only()) for _ in range(10)]
    with pytest.raises(ConnectionError, match="503: 12 viewers are watching"):
        PacedViewer(server.view_only())
    others.append(PacedViewer(server))


def test_a_programs_own_viewer_has_both_addresses():
    port = free_port()
    with package.Viewer(port=port, public_url="https://hub.example/a") as viewer:
        viewer.imshow(np.zeros((2, 2)))
        for address, steers in [(viewer.address, True), (viewer.view_only_address, False)]:
            client = PacedViewer(Address(address.replace("https://hub.example/a", f"http://127.0.0.1:{port}")))
            client.until(
                lambda client=client, steers=steers: client.pictures and client.latest["plugin"]["steers"] == steers
            )
    with pytest.raises(package.Error, match="public_url=URL"):
        package.Viewer(public_url="hub.example")
