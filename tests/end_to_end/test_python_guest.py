"""The package in a user's process: its import, its signals, its threads, its forks and its exit."""

import signal
from types import SimpleNamespace

import numpy as np
import pytest
from python_package import ENVIRONMENT, connect, finish, grey_of, script, start
from window import Window, eventually

TINY = """easel.Plugin(source="__device__ float pixel(float time) { return time; }", backend="cpu", size=(2, 2), quiet=True)"""


def page_of(process):
    """Of a script that has printed its viewer's address."""
    return connect(SimpleNamespace(address=process.stdout.readline().strip()))


def test_importing_loads_no_driver_or_large_package_and_changes_nothing():
    code = """
    import os, signal, sys
    state = lambda: (dict(os.environ), os.listdir("/proc/self/task"), [signal.getsignal(n) for n in range(1, 32)])
    before = state()
    import kernel_easel
    assert state() == before
    assert not {"numpy", "torch", "anywidget", "IPython"} & set(sys.modules)
    assert "libcuda" not in open("/proc/self/maps").read()
    print(kernel_easel.__version__, all(getattr(kernel_easel, name).__doc__ for name in kernel_easel.__all__))
    """
    bare = f"import subprocess, sys, textwrap; subprocess.run([sys.executable, '-c', textwrap.dedent({code!r})])"
    assert finish(start(bare)) == ("0.1.0 True\n", "")


def test_with_no_display_it_prints_an_address_and_wait_ends_when_the_user_leaves():
    process = start("""
        view = easel.imshow(np.uint8([[9]]))
        print(view.viewer.address)
        print(easel.wait(0.05))
        print(easel.wait(), view.picture().tolist(), easel.current_viewer() is view.viewer)""")
    page = page_of(process)
    assert process.stdout.readline() == "False\n"
    page.send("close")
    output, errors = finish(process)
    assert output == "True [[[9, 9, 9, 255]]] False\n"
    assert "http://127.0.0.1:" in errors


@pytest.mark.parametrize("call", ["easel.wait()", "while easel.is_open(): pass", "plugin.step(10**12)"])
def test_ctrl_c_is_a_keyboard_interrupt_and_other_threads_run_meanwhile(call):
    process = start(f"""
        import signal, sys, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        plugin = {TINY}
        viewer = easel.Viewer(port=0)
        easel.is_open()
        threading.Thread(target=lambda: print(input()), daemon=True).start()
        try:
            print(viewer.address)
            {call}
        except KeyboardInterrupt:
            print(easel.imshow([[5]], range=(0, 255)).picture()[0, 0, 0])""")
    page = page_of(process)
    page.send("pause")
    page.until(lambda: call == "easel.wait()" or not page.latest["state"]["playing"])
    print("heard", file=process.stdin, flush=True)
    assert process.stdout.readline() == "heard\n"
    process.send_signal(signal.SIGINT)
    assert finish(process)[0] == "5\n"


def test_threads_that_start_together_share_one_viewer():
    process = start("""
        import threading
        from concurrent.futures import ThreadPoolExecutor
        together = threading.Barrier(4)
        def show(name):
            together.wait()
            return easel.imshow([[1]], name).viewer
        print(len(set(ThreadPoolExecutor(4).map(show, "abcd"))))""")
    assert finish(process)[0] == "1\n"


def test_the_gil_is_free_while_a_kernel_runs():
    process = start("""
        import threading
        flag = np.zeros(4, np.int32)
        code = "__device__ float pixel(const int* flag) { while (!*(const volatile int*)flag) {} return 1; }"
        plugin = easel.Plugin(source=code, backend="cpu", size=(1, 1), inputs={"flag": flag}, quiet=True)
        threading.Timer(0.3, flag.fill, [1]).start()
        plugin.step()
        print(plugin.picture().tolist())""")
    assert finish(process)[0] == "[[[255, 255, 255, 255]]]\n"


def test_the_page_lives_while_python_is_stuck_with_the_gil():
    process = start("""
        import ctypes
        print(easel.imshow(np.uint8([[[10] * 5] * 5, [[20] * 5] * 5])).viewer.address)
        ctypes.PyDLL(None).getchar()""")
    page = page_of(process)
    page.until(lambda: page.latest["plugin"]["params"])
    page.send("set", name="image[n]", value=[1])
    page.until(lambda: np.array_equal(grey_of(page), np.full((5, 5), 20)))
    finish(process)


@pytest.mark.parametrize("ending, status", [("pass", 0), ("raise SystemExit(3)", 3), ("1 / 0", 1)])
def test_the_interpreter_exits_cleanly_with_everything_still_running(ending, status):
    process = start(f"""
        import threading
        plugin = {TINY}
        plugin.show()
        held = np.from_dlpack({TINY}.buffers["screen"])
        def show_for_ever():
            while True:
                easel.imshow(np.zeros((64, 64)))
        viewer = easel.current_viewer()
        threading.Thread(target=show_for_ever, daemon=True).start()
        print(viewer.address)
        input()
        {ending}""")
    page = page_of(process)
    page.until(lambda: page.pictures > 3)
    print(file=process.stdin, flush=True)
    errors = finish(process, status)[1]
    assert errors.count("Open this in a browser") == 1
    assert not [line for line in errors.splitlines() if "nanobind" in line or "Exception ignored" in line]


def test_forked_workers_do_no_harm_and_are_told_why_they_cannot_show():
    process = start(f"""
        import multiprocessing, os, sys, warnings
        warnings.simplefilter("ignore")
        plugin = {TINY}
        plugin.step()
        big = easel.imshow(np.ones((1500, 1500)))
        big.picture()
        plugin.show()
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(abs, [-1, -2]))
        if (child := os.fork()) == 0:
            try:
                easel.imshow([[1]])
            except easel.Error as error:
                print(error)
            del plugin, big
            sys.exit(7)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        plugin.step()
        print(easel.imshow([[5]], range=(0, 255)).picture()[0, 0, 0])""")
    lines = finish(process)[0].splitlines()
    assert "was forked" in lines.pop(1)
    assert lines == ["[1, 2]", "7", "5"]


def test_a_closed_viewer_stays_closed_for_its_statement_and_opens_again_for_the_next():
    process = start("""
        import code
        prompt = code.InteractiveInterpreter(globals())
        def show_until_left():
            viewer = easel.imshow([[1]]).viewer
            print(viewer.address)
            while easel.is_open():
                pass
            print(easel.imshow([[2]]).viewer is viewer)
        prompt.runsource("show_until_left()")
        prompt.runsource("print(easel.is_open())")""")
    page_of(process).send("close")
    assert finish(process)[0] == "True\nTrue\n"


@pytest.mark.window
@pytest.mark.parametrize("egl", ["hidden", pytest.param("beside GLX", marks=pytest.mark.gpu)])
def test_points_are_drawn_for_the_program_and_for_a_page_while_a_window_is_open(display, egl):
    code = """
        def show_dot(viewer, color):
            return viewer.points(np.float32([[0, 0, 0]]), np.float32([color]), size=30)
        window = easel.Viewer(kind="window")
        second = easel.Viewer(kind="browser", port=0)
        show_dot(second, [1, 1, 1])
        print(second.address)
        second.wait()
        for color in ([1, 0, 0], [0, 1, 0]):
            picture = show_dot(window, color).picture()
            print(picture[len(picture) // 2, picture.shape[1] // 2].tolist(), window.is_open())"""
    vendors = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/dev/null"} if egl == "hidden" else {}
    process = start(code, DISPLAY=display, **vendors)
    page = page_of(process)
    page.until(lambda: page.picture and np.max(grey_of(page)) == 255)
    page.send("close")
    assert finish(process)[0] == "[255, 0, 0, 255] True\n[0, 255, 0, 255] True\n"


@pytest.mark.window
def test_the_window_has_the_picture_the_controls_and_the_plot_while_the_debugger_waits(cpu, display, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", ENVIRONMENT["PYTHONPATH"])
    code = """
        easel.imshow(np.uint8([[[[200, 0, 0]]], [[[0, 0, 200]]]]))
        for loss in (4, 1, 2):
            easel.plot("loss", loss)
        easel.checkbox("on")
        breakpoint()
        print("on is", easel.checkbox("on"))
        easel.wait()"""
    window = Window(cpu, display, [], script(code))
    try:
        window.wait_for(lambda picture: (picture[360, 480] == [200, 0, 0]).all(), "the first picture")
        window.expect("loss", "2")
        window.expect("plot loss", "1 to 4")
        window.click(window.widget("image[n]").at(0.95, 0.5))
        window.wait_for(lambda picture: (picture[360, 480] == [0, 0, 200]).all(), "the second picture")
        window.press("on")
        window.process.stdin.write(b"continue\n")
        window.process.stdin.flush()
        eventually(lambda: "on is True" in window.log.read_text(), "the checkbox's value")
        window.close()
    finally:
        window.kill()
