"""`specialize`: the sizes and whole-number parameters as constants."""

import re

import numpy as np
import pytest
from serve_client import Viewer
from test_serve import pixels
from window import eventually

# GCC tells which arguments it knows, which shows the build that ran.
KNOWING = """
__device__ uchar3 pixel(int2 size, int level, float gain) {
    return make_uchar3(level * gain, __builtin_constant_p(level) * 200, __builtin_constant_p(size.x) * 200);
}
""".replace("__device__", "__attribute__((always_inline)) inline __device__")
KNOWN = "size = [16, 16]\nparams = { level = { default = 30, min = 0, max = 255 }, gain = 1.0 }\n"

KERNELS = """
struct Look { short step; float gain; bool inverts; long long far; };
__constant__ int offset;
template <int Side>
static __global__ void __launch_bounds__(64, 2) tile(int* __restrict__ cells, const int width, int rounds) {
    __shared__ int row[Side];
    const int x = blockIdx.x * Side + threadIdx.x;
    row[threadIdx.x] = x * rounds + blockIdx.y;
    __syncthreads();
    cells[blockIdx.y * width + x] += row[Side - 1 - threadIdx.x];
}
extern "C" __global__ void shade(int* out, const int* cells, int2 size, Look look, int frame) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    const int value = cells[y * size.x + x] * look.step * look.gain + (look.far >> 33) + offset + frame;
    out[y * size.x + x] = look.inverts ? -value : value;
}
"""
PASSES = """
size = [16, 4]
buffers.cells = {}
params = { rounds = 3, step = -2, gain = 2.0, inverts = true, far = -3, offset = 5 }
[[passes]]
kernel = "tile<8>"
target = "cells"
block = [8, 1]
repeat = 10
[[passes]]
kernel = "shade"
args = { look = ["step", "gain", "inverts", "far"] }
"""
LAUNCHER = "void launch(int* out) { shade<<<1, 1>>>(out, out, {}, {}, 0); }"


@pytest.mark.parametrize("more", ["", LAUNCHER], ids=["alone", "with a launcher"])
def test_unchanged_kernels_give_the_same_values(easel, more):
    found = easel.render(easel.write("a.cu", KERNELS + more, PASSES), "--specialize --frames 2")
    y, x = np.mgrid[:4, :16]
    assert np.array_equal(found, -(20 * ((x ^ 7) * 3 + y) * -4 - 1 + 5 + 1))
    assert "general build" not in easel.stderr


def test_it_is_off_until_it_is_asked_for(cpu):
    plugin = cpu.write("a.cu", KNOWING, KNOWN)
    assert cpu.render(plugin)[0, 0].tolist() == [30, 0, 0]
    assert cpu.render(plugin, "--specialize --set level=7")[0, 0].tolist() == [7, 200, 200]
    assert "specialize = true" in cpu.run("info", plugin, "--backend", "cpu", "--specialize", "--toml")
    # A swept parameter stays an argument.
    swept = cpu.render(cpu.write("b.cu", KNOWING, KNOWN + "specialize = true"), "--sweep level=1:9 --frames 3")
    assert swept[0, 0].tolist() == [9, 0, 200]


def test_the_general_build_runs_until_the_new_one_has_compiled(cpu, serve):
    viewer = Viewer(serve(cpu, cpu.write("a.cu", KNOWING, KNOWN), "--specialize"))
    viewer.send("watch", profile=True)

    def until_colour(*colour):
        viewer.until(lambda: viewer.picture and (abs(pixels(viewer)[..., :3] - colour) <= 3).all())

    viewer.until(lambda: viewer.picture)
    assert (abs(pixels(viewer)[..., :3] - (30, 200, 200)) <= 3).all()
    viewer.send("set", name="level", value=[90])
    until_colour(90, 0, 0)
    until_colour(90, 200, 200)
    viewer.until(lambda: viewer.latest["profile"]["specializing"] == "in use")
    viewer.send("specialize", value=False)
    until_colour(90, 0, 0)


def test_a_new_value_takes_effect_in_a_loop_of_launches(easel, serve):
    code = """
    __device__ float put(int level, float gain) { return gain * level / 255; }
    """
    settings = KNOWN + 'specialize = true\npasses = [{ kernel = "put", repeat = 80 }]'
    viewer = Viewer(serve(easel, easel.write("a.cu", code, settings)))
    viewer.send("watch", profile=True)
    viewer.until(lambda: viewer.picture)
    for level in (90, 150, 210):
        viewer.send("set", name="level", value=[level])
        for state in ("compiling", "in use"):
            viewer.until(lambda: viewer.latest["profile"]["specializing"] == state)  # noqa: B023
        seen = viewer.pictures
        viewer.until(lambda: viewer.pictures > seen + 3)  # noqa: B023
        assert (abs(pixels(viewer)[..., :3] - level) <= 1).all()


def test_variables_stay_with_the_general_build(easel):
    code = """
    __device__ int total;
    __global__ void begin(int* cells) { total = 100; }
    __global__ void count(int* cells, int by) { *cells = total += by; }
    __device__ int show(const int* cells, int by) { return *cells * by; }
    """
    passes = '{ kernel = "begin", target = "cells", once = true }, { kernel = "count", target = "cells" }'
    settings = f'size = [1, 1]\nparams.by = 3\nbuffers.cells = {{}}\npasses = [{passes}, {{ kernel = "show" }}]'
    assert easel.render(easel.write("a.cu", code, settings), "--specialize --frames 4").item() == 112 * 3
    assert "general build" not in easel.stderr


def test_what_cannot_be_specialized_runs_with_a_warning(cpu):
    code = "__device__ int calls;\n__device__ int pixel() { return ++calls; }"
    assert cpu.render(cpu.write("a.cu", code, "size = [1, 1]"), "--specialize --frames 3").item() == 3
    assert "warning: the general build runs, as the code cannot be specialized: each pass" in cpu.stderr


def test_the_tuner_says_what_it_would_gain(easel):
    easel.render(easel.write("a.cu", KERNELS, PASSES), "--tune")
    assert re.search(r"tuning: specialize = true would make a frame .*: [\d.]+ ms, against [\d.]+ ms", easel.stderr)


@pytest.mark.window
def test_the_profiler_has_a_switch(cpu, open_window):
    window = open_window(cpu, cpu.write("a.cu", KNOWING, KNOWN))
    window.press("Profile")
    window.press("Specialize")
    window.expect("specializing", "in use")
    eventually(lambda: (window.picture()[250, 250] == (30, 200, 200)).all(), "the specialized build's picture")
