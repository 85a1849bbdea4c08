import fcntl
import os
import platform
import shutil
import subprocess
import sys
from contextlib import closing
from functools import cache
from pathlib import Path

import pytest
from browser import Page
from chromium import Chromium
from driver import BIN, ROOT, Easel
from window import Window, virtual_display

sys.path.append(str(ROOT / "scripts"))
from serve_client import Server  # noqa: E402

KEPT_CACHE = os.environ.get("EASEL_TEST_CACHE")


@cache
def why_no_gpu():
    result = subprocess.run([BIN / "easel", "info", "gradient", "--backend", "cuda"], capture_output=True, text=True)
    # Any other failure is for the tests to show.
    return result.stderr.strip() if "--backend cuda cannot work" in result.stderr else None


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    """With a cache that outlives the run, the tests' files get the same paths each time, as those are in its keys."""
    if not KEPT_CACHE or config.option.basetemp:
        return
    folder = Path(KEPT_CACHE, "files", Path(config.args[0].split("::")[0]).stem)
    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = os.open(folder.with_suffix(".lock"), os.O_CREAT | os.O_WRONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    config.option.basetemp = folder


def pytest_runtest_logreport(report):
    """A test that failed in a compile must not pass next time by skipping it."""
    if report.failed and KEPT_CACHE:
        shutil.rmtree(Path(KEPT_CACHE, "easel/kernels"), ignore_errors=True)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """One for all the processes of a run, so that a plugin is compiled once."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    os.environ["XDG_CACHE_HOME"] = KEPT_CACHE or str(shared / "cache")


@pytest.fixture(autouse=True)
def private_folders(private_cache, tmp_path_factory, monkeypatch):
    for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(tmp_path_factory.mktemp(name.lower())))


@pytest.fixture(autouse=True)
def skip_without_gpu(request, private_folders):
    if request.node.get_closest_marker("gpu") and why_no_gpu():
        pytest.skip(why_no_gpu())


def pytest_sessionfinish(session):
    """Any skip fails where none is allowed. Elsewhere, a run of nothing but skips ends as pytest's "no tests"."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if reporter is None or hasattr(session.config, "workerinput") or not reporter.stats.get("skipped"):
        return
    if os.environ.get("EASEL_NO_SKIPS"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
    elif session.exitstatus == pytest.ExitCode.OK and not reporter.stats.get("passed"):
        session.exitstatus = pytest.ExitCode.NO_TESTS_COLLECTED


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def easel(request, tmp_path):
    """The program on each back end that runs CUDA C++."""
    return Easel(tmp_path, request.param)


@pytest.fixture
def cpu(tmp_path):
    """The program, for tests of what no back end has a part in."""
    return Easel(tmp_path, "cpu")


@pytest.fixture
def cuda(tmp_path):
    """The program on CUDA alone; mark the test `gpu`."""
    return Easel(tmp_path, "cuda")


@pytest.fixture(params=["pocl", pytest.param("gpu", marks=pytest.mark.gpu)])
def opencl(request, tmp_path, monkeypatch):
    """PoCL is chosen by hiding the other drivers; a GPU comes first by itself."""
    if request.param == "pocl":
        monkeypatch.setenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd")
    return Easel(tmp_path, "opencl")


@pytest.fixture
def display(request):
    """A private Xvfb, except that GPU tests need the display that the GPU draws."""
    if not request.node.get_closest_marker("gpu"):
        with virtual_display() as name:
            yield name
    elif os.environ.get("DISPLAY"):
        yield os.environ["DISPLAY"]
    else:
        pytest.skip("there is no display")


@pytest.fixture
def open_window(display):
    windows = []

    def start(program, *arguments, loads=True):
        windows.append(Window(program, display, arguments))
        if loads:
            windows[-1].wait_for_plugin()
        return windows[-1]

    yield start
    for window in windows:
        window.kill()


@pytest.fixture
def serve():
    servers = []

    def start(program, *arguments):
        flags = ["--backend", program.backend, "--port", "0"]
        servers.append(Server(BIN / "easel", [*flags, *arguments], program.folder))
        return servers[-1]

    yield start
    for server in servers:
        server.process.kill()
        server.process.wait()


def skip_without(program):
    if platform.freedesktop_os_release()["ID"] != "debian" and not shutil.which(program):
        pytest.skip(f"{program} is not installed, and only Debian packages it")


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """Chromium, for the tests that need only one browser."""
    skip_without("chromium-headless-shell")
    with closing(Chromium(tmp_path_factory.mktemp("chromium"))) as started:
        yield started


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    skip_without("firefox-esr")
    # Imported late, so that the other tests run without its WebSocket library.
    from firefox import Firefox

    with closing(Firefox(tmp_path_factory.mktemp("firefox"))) as started:
        yield started


def pages_in(browser):
    """No page may throw, break its security policy, or ask anything of another address."""
    pages = []

    def start(server, url=None, **options):
        pages.append(Page(browser, url or server.url, **options))
        return pages[-1]

    yield start
    for page in pages:
        page.close()
    assert not [offence for page in pages for offence in page.offences()]


@pytest.fixture
def open_page(browser):
    """Opens a server's page in Chromium, or `url` if that is given. Other options are those of `Page`."""
    yield from pages_in(browser)


@pytest.fixture(params=[pytest.param("browser", id="chromium"), "firefox"])
def open_any_page(request):
    """As `open_page`, in each browser."""
    yield from pages_in(request.getfixturevalue(request.param))


@pytest.fixture
def python_viewer():
    """The Python package's current viewer, as a page."""
    from python_package import easel

    yield easel.Viewer(kind="browser", port=0)
    easel.close()
