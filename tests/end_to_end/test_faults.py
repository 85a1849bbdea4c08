import contextlib
import os
import signal
import time
from pathlib import Path

import pytest
from window import eventually

SETTINGS = """
    params = { level = { default = 0.2, min = 0, max = 1 }, broken = true }
    buffers.scratch = { format = "r32i", size = [1] }
    passes = [{ kernel = "before", target = "scratch" }, { kernel = "culprit", target = "scratch" }, { kernel = "paint" }]
"""
CODE = """#include <assert.h>
    __device__ int before() { return 1; }
    __global__ void culprit(int* scratch, bool broken, float level) { if (broken && level > 0.1f) { %s } }
    __device__ float paint(float level) { return level; }
"""
# Even the slow kernel ends by itself, after some seconds.
FAULTS = {
    "a bad address": "scratch[-(1LL << 40)] = 1;",
    "trap": "__trap();",
    "a failed assert": "assert(*scratch == 0);",
    "the time limit of 1 s": "for (const long long start = clock64(); clock64() - start < 8000000000LL;) continue;",
}


STRAY = pytest.param("a bad address", marks=pytest.mark.stray)


def timeout_for(cause):
    """A busy GPU can take over a second to report a trap."""
    return "1" if "time limit" in cause else "100"


def children_of(process):
    tasks = Path(f"/proc/{process.pid}/task")
    return [int(pid) for task in tasks.iterdir() for pid in (task / "children").read_text().split()]


def is_alive(pid):
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    return False


@pytest.mark.parametrize("cause", [STRAY, *list(FAULTS)[1:]])
def test_render_exits_1_and_names_the_pass(easel, cause):
    said = easel.refuses(easel.write("a.cu", CODE % FAULTS[cause], SETTINGS), f"--timeout {timeout_for(cause)}")
    assert 'a.cu:8: the pass "culprit" was stopped by' in said and cause in said


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("*o = 7 / *o;", "an integer division by zero"),
        ("volatile char big[1 << 28]; big[*o] = 1;", "a bad address"),
        ("if (threadIdx.x == 0) __syncwarp(); else __syncthreads();", "deadlock"),
    ],
)
def test_a_crash_on_the_cpu_is_reported(cpu, code, cause):
    said = cpu.refuses(cpu.write("a.cu", "__global__ void k(int* o) { " + code + " }"), "--size 32x1")
    assert f'the pass "k" was stopped by {cause}' in said


def test_running_out_of_device_memory_is_an_ordinary_error(easel):
    settings = "buffers.vast = { element_bytes = 4096, size = [30000, 30000] }"
    said = easel.refuses(easel.write("a.cu", "__device__ float pixel() { return 1; }", settings))
    assert 'a.cu:2: "vast"' in said and "out of device memory" in said


@pytest.mark.window
@pytest.mark.parametrize("cause", ["trap", "the time limit of 1 s", STRAY])
def test_the_window_comes_back_paused_and_runs_on_the_next_save(easel, open_window, cause):
    plugin = easel.write("a.cu", CODE % "", SETTINGS)
    window = open_window(easel, plugin, "--timeout", timeout_for(cause))
    x, y = eventually(window.sliders, "the slider")[0]
    window.drag((x, y), (318, y))
    window.wait_for(lambda picture: picture[100, 100, 0] == 255, "the slider's new value")
    [first] = children_of(window.process)

    easel.write(plugin, CODE % FAULTS[cause], SETTINGS)
    eventually(lambda: not is_alive(first), "the fault")
    eventually(window.shows_error, "the fault in the panel")
    assert 'the pass "culprit" was stopped by' in window.log.read_text() and cause in window.log.read_text()
    [second] = children_of(window.process)
    time.sleep(1.5)
    assert is_alive(second) and window.log.read_text().count("was stopped by") == 1

    easel.write(plugin, CODE % "", SETTINGS)
    window.wait_for(lambda picture: picture[100, 100, 0] == 255, "the same parameters, running again")
    assert not window.shows_error()
    window.close()
    assert not is_alive(second)


@pytest.mark.window
def test_no_process_outlives_the_supervisor(cpu, open_window):
    window = open_window(cpu, "wave")
    [child] = children_of(window.process)
    os.kill(window.process.pid, signal.SIGKILL)
    eventually(lambda: not is_alive(child), "the child's end")


@pytest.mark.window
def test_a_termination_signal_leaves_in_good_order(cpu, open_window):
    window = open_window(cpu, "wave", "--screenshot", "last.png")
    window.process.terminate()
    assert window.process.wait(60) == 0 and (cpu.folder / "last.png").exists()
