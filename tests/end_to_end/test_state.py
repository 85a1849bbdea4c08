"""What a plugin has built up is kept until a reset, and no longer."""

import os
import signal
from pathlib import Path

import pytest
from serve_client import Viewer
from test_faults import children_of
from test_serve import FLAT, LEVEL, until_grey
from window import eventually


@pytest.mark.parametrize(
    "code",
    [
        "__device__ int runs;\n__global__ void k(int* out) { *out = ++runs; }",
        "__device__ int next() { static int runs = 10; return ++runs - 10; }\n__device__ int pixel() { return next(); }",
    ],
)
def test_a_reset_restarts_the_codes_variables(easel, code):
    easel.write("a.cu", code)
    assert easel.render("a.cu", "--size 1x1 --frames 3").item() == 3
    assert easel.render("a.cu", "--size 1x1 --frames 3 --independent -o f_%d.npy").item() == 1


def test_a_shard_replays_the_frames_that_variables_count(cpu):
    cpu.write("a.cu", "__device__ int runs;\n__device__ int pixel() { return ++runs; }")
    assert cpu.render("a.cu", "--size 1x1 --frames 4 --shard 1/2 -o f_%d.npy").item() == 4


@pytest.mark.parametrize("start", ["", " = 1"])
def test_a_reload_fills_variables_again(easel, serve, start):
    code = (
        f"__device__ float table{start};"
        + """
        __global__ void fill() { table = 0.2f; }
        __device__ float show() { return %d * table; }"""
    )
    settings = 'passes = [{ kernel = "fill", once = true }, { kernel = "show" }]'
    viewer = Viewer(serve(easel, easel.write("a.cu", code % 1, settings)))
    until_grey(viewer, 51)
    easel.write("a.cu", code % 2, settings)
    until_grey(viewer, 102)


@pytest.mark.parametrize(("operator", "paused", "stepped"), [("+=", 0.25, 0.75), ("=", 0.5, 0.5)])
def test_while_paused_a_parameter_repaints_but_does_not_add(easel, serve, operator, paused, stepped):
    code = f"__global__ void k(float* out, float level) {{ *out {operator} level; }}"
    server = serve(easel, easel.write("a.cu", code, f"size = [1, 1]\n{LEVEL}"), "--set", "level=0")
    viewer = Viewer(server)
    until_grey(viewer, 0)
    viewer.send("pause")
    viewer.send("set", name="level", value=[0.25])
    viewer.send("reset")
    until_grey(viewer, 64)

    viewer.send("set", name="level", value=[0.5])
    viewer.until(lambda: viewer.latest["state"]["values"] == {"level": [0.5]} and viewer.is_lossless())
    until_grey(viewer, 255 * paused)
    viewer.send("step")
    until_grey(viewer, 255 * stepped)


BROKEN_START = "int* volatile nowhere;\nstruct Start { Start() { *nowhere = 1; } } start;\n"


@pytest.mark.parametrize("command", ["render -o a.png", "info"])
def test_a_crash_in_a_static_initializer_is_named(cpu, command):
    cpu.run(*command.split(), cpu.write("a.cu", BROKEN_START + FLAT), "--backend", "cpu", status=1)
    assert "a static initializer was stopped by a bad address" in cpu.stderr


def test_so_is_an_exit_there(cpu):
    said = cpu.refuses(cpu.write("a.cu", "struct Start { Start() { exit(0); } } start;\n" + FLAT))
    assert "a static initializer was stopped by a call to exit" in said


def test_serve_outlives_such_a_crash(cpu, serve):
    server = serve(cpu, cpu.write("a.cu", BROKEN_START + FLAT, LEVEL))
    with pytest.raises(ConnectionError):
        Viewer(server).until(lambda: False)
    viewer = Viewer(server)
    viewer.until(lambda: "static initializer" in viewer.latest["problems"]["load"])
    cpu.write("a.cu", FLAT, LEVEL)
    until_grey(viewer, 51)


def test_a_crash_on_another_thread_is_not_blamed_on_the_pass(cpu, serve):
    code = '__global__ void k(int* out) { printf("busy\\n"); for (volatile int i = 0; i == 0;) continue; }'
    server = serve(cpu, cpu.write("a.cu", code, "size = [1, 1]"), "--timeout", "0")
    viewer = Viewer(server)
    eventually(lambda: "busy" in server.output(), "the kernel's line, though standard output is a file")
    (child,) = children_of(server.process)
    # The second thread relays the output. A signal that is sent to a thread's id goes to it first.
    # Linux lists threads by age. Their ids are no guide, as they wrap around.
    threads = [int(task.name) for task in Path(f"/proc/{child}/task").iterdir()]
    os.kill(threads[1], signal.SIGSEGV)
    assert server.process.wait(20) == 1
    assert "ended by a signal" in server.output() and "the pass" not in server.output()
    del viewer


def test_inspecting_keeps_the_samples(easel, open_window):
    code = """__device__ float add(int at, const float* total, int sample) { return sample ? total[at] + 1 : 1; }
        __device__ float show(int at, const float* total) { return total[at] / 5; }"""
    settings = """
        size = [4, 4]
        buffers.total = {}
        passes = [{ kernel = "add", target = "total" }, { kernel = "show" }]
    """
    window = open_window(easel, easel.write("a.cu", code, settings))
    window.press("Pause")
    window.press("Reset")
    window.press("Step")
    for tab in ("Inspect", "Controls", "Inspect"):
        window.press(tab)
    window.expect("Min, max", "0.4, 0.4")
