"""Passes that call host functions: which function, its arguments, its files, and its errors."""

import json
import shutil
import subprocess

import numpy as np
import pytest
from driver import ROOT, cached, wrapped
from serve_client import Viewer
from test_serve import pixels, until_grey

FILL = """
    __global__ void fill(int* out, int count, int value) {
        const int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < count) out[i] = value;
    }"""
needs_nvcc = pytest.mark.skipif(cached("EASEL_HAS_CUDA") != "ON", reason="this build has no CUDA Toolkit")


def test_the_lab_of_the_tutorial_runs_as_it_says(easel):
    shutil.copytree(ROOT / "docs/lab", easel.folder, dirs_exist_ok=True)
    listing = easel.run("info", "kernel.cu", "--backend", easel.backend)
    assert "initPlate(int w, int h), at kernel.cu:" in listing and "use --init initPlate" in listing
    assert 'guess: "launchKernel" is called for each frame' in listing
    calls = "--init initPlate --call launchKernel"
    assert "nothing defines makePalette(uchar4*); palette.cpp seems to have it" in easel.refuses("kernel.cu", calls)
    assert "with --call launchKernel" in easel.refuses("main.cpp", "kernel.cu --call display")

    heat, (y, x) = np.zeros((50, 70), np.float32), np.mgrid[:50, :70]
    for _ in range(6):
        p = np.pad(heat, 1, "edge")
        heat = 0.2 * (heat + p[:-2, 1:-1] + p[2:, 1:-1] + p[1:-1, :-2] + p[1:-1, 2:])
        heat[np.hypot(x - 30, y - 21) < 20] = 1
    flags = "--size 70x50 --frames 2 --set steps=3 --arg source=30,21"
    found = easel.render("main.cpp", f"palette.cpp kernel.cu {calls} {flags}")
    assert np.abs(found[..., 0] - np.floor(255 * heat)).max() <= 1
    assert np.array_equal(easel.render("plate.toml", flags), found)
    written = easel.run("info", "kernel.cu", "palette.cpp", *calls.split(), "--backend", easel.backend, "--toml")
    flags = flags.replace("--arg", "--set")
    assert np.array_equal(easel.render(easel.write("written.toml", written), flags), found)
    assert (ROOT / "docs/lab/plate.toml").read_text() in (ROOT / "docs/your-program.md").read_text()


def test_arguments_bind_by_value_by_reference_and_by_their_types(easel):
    code = """
    struct Look { float gain; short add; };
    struct State { int* memory; int calls; };
    template <int Step> __global__ void paint(int* out, cudaExtent size, int base) {
        const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
        if (x < size.width && y < size.height) out[y * size.width + x] = base + Step * x + 100 * y;
    }
    namespace app::gpu {
    static cudaError_t draw(dim3 blocksPerGrid, const dim3& threadsPerBlock, int* out, cudaExtent size, const Look& look,
                            int& level, const float* table, State* state, cudaStream_t stream) {
        const int base = table[1] * look.gain + look.add + level + 1000 * ++state->calls + threadsPerBlock.y;
        paint<2><<<blocksPerGrid, threadsPerBlock, 0, stream>>>(out, size, base);
        return cudaGetLastError();
    }
    }"""
    settings = """
    size = [21, 5]
    params.level = 7
    inputs.table.file = "table.npy"
    buffers.state = { element_bytes = 16, size = [1] }
    [[passes]]
    call = "draw"
    block = [8, 4]
    args = { look = [2, 3], table = "table.host", state = "state.host" }"""
    np.save(easel.folder / "table.npy", np.float32([5, 10]))
    y, x = np.mgrid[:5, :21]
    assert np.array_equal(easel.render(easel.write("a.cu", code, settings), "--frames 3"), 3034 + 2 * x + 100 * y)


def test_calls_are_ordered_with_kernels_and_share_their_variables(easel):
    code = """
    __constant__ int offset, gain;
    __global__ void add_one(int* cells) { ++cells[blockIdx.x * blockDim.x + threadIdx.x]; }
    __device__ int twice(int at, const int* cells) { return 2 * cells[at]; }
    __global__ void show(int* screen, const int* cells) {
        __shared__ int last;
        if (threadIdx.x == 31) last = cells[65535];
        __syncthreads();
        screen[threadIdx.x] = gain * last + offset;
    }
    static cudaStream_t own;
    void set_up() {
        cudaSetDevice(5), cudaDeviceReset();
        const int value = 1000;
        cudaMemcpyToSymbol(offset, &value, sizeof value);
        cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking);
    }
    void advance(int* cells) {
        add_one<<<256, 256, 0, own>>>(cells);
        add_one<<<256, 256>>>(cells);
    }"""
    settings = """
    size = [32, 1]
    params.gain = 3
    buffers.cells.size = [65536]
    passes = [{ call = "set_up", once = true }, { kernel = "twice", target = "cells" },
              { call = "advance", target = "cells", repeat = 9 }, { kernel = "show", block = [32] }]"""
    assert (easel.render(easel.write("a.cu", code, settings), "--frames 4") == 3 * 18 * 15 + 1000).all()


def test_device_code_and_variables_cross_files_and_only_a_changed_file_is_compiled(easel):
    code = """
    extern __device__ int base;
    __device__ int neighbour(int value);
    extern "C" int from_c(void);
    extern "C" int from_archive(void);
    __global__ void paint(int* out, int add) { out[threadIdx.x] = neighbour(threadIdx.x) + base + add; }
    void draw(int* out) { paint<<<1, 4>>>(out, from_c() + from_archive()); }"""
    other = """
    __device__ int base;
    __device__ int neighbour(int value) {
        __shared__ int row[4];
        row[threadIdx.x] = value;
        __syncthreads();
        return row[(threadIdx.x + 1) % 4];
    }
    static void set_up() { const int value = 100; cudaMemcpyToSymbol(base, &value, sizeof value); }"""
    easel.write("a.cu", code)
    easel.write("b $(b).cu", other)
    easel.write("c.c", "int from_c(void) { int class = 10; return class; }")
    easel.write("d.c", "int from_archive(void) { return 1000; }")
    subprocess.run("gcc -fPIC -c d.c && ar rc libd.a d.o", shell=True, cwd=easel.folder, check=True)
    passes = 'passes = [{ call = "set_up", once = true }, { call = "draw" }]'
    easel.write("a.toml", f'source = "a.cu"\nlink = ["b $(b).cu", "c.c", "libd.a", "m"]\nsize = [4, 1]\n{passes}')
    log = easel.folder / "compiles"
    # nvcc runs gcc.
    wrapped(easel.folder, "g++", f'case "$*" in *" -c "*unit.o*) echo "$*" >> {log};; esac')
    path = wrapped(easel.folder, "gcc", f'case "$*" in *" -c "*unit.o*) echo "$*" >> {log};; esac')

    def render():
        log.write_text("")
        easel.run("render", "a.toml", "--backend", easel.backend, "-o", "out.npy", PATH=path)
        return np.load(easel.folder / "out.npy").tolist()

    assert render() == [[1111, 1112, 1113, 1110]]
    easel.write("c.c", f"int from_c(void) {{ return 20; }} // {np.random.default_rng().random()}")
    assert render() == [[1121, 1122, 1123, 1120]]
    assert len(log.read_text().splitlines()) == 1


@needs_nvcc
def test_separate_compilation_is_turned_on_for_a_gpu_when_it_is_needed(cpu):
    code = """__device__ int other();
    template <class Get> __global__ void k(int* out, Get get) { *out = get(); }
    void draw(int* out) { k<<<1, 1>>>(out, [] /* A comment hides it. */ __device__ { return other(); }); }"""
    cpu.write("b.cu", "__device__ int other() { return 1; }")
    arguments = ["info", cpu.write("a.cu", code), "--call", "draw", "--arch", "sm_80"]
    assert "call draw (a.cu:3)" in cpu.run(*arguments, "b.cu")
    cpu.run(*arguments, status=1)
    assert "nothing defines other; b.cu seems to have it" in cpu.stderr


def test_a_launcher_feeds_a_draw(easel):
    code = """
    __global__ void place(float4* points, float t) { points[threadIdx.x] = make_float4(t, 0, 0, 1); }
    void launch(float4* points, float time) { place<<<1, 1>>>(points, time); }"""
    settings = """
    size = [33, 33]
    buffers.points.size = [1]
    passes = [{ call = "launch", target = "points" }]
    draws = [{ points = "points", point_size = 3 }]"""
    picture = easel.render(easel.write("a.cu", code, settings), output="out.png")
    assert picture[16, 16, :3].min() > 100 and not picture[:12, :, :3].any()


TROUBLE = f"""#include <helper_cuda.h>
    #include <stdexcept>
    {FILL}
    cudaError_t draw(int* out, int count, int trouble) {{
        fill<<<1, trouble == 1 ? 2000 : 1>>>(out, count, 7);
        if (trouble == 2) return cudaErrorMemoryAllocation;
        if (trouble == 3) checkCudaErrors(cudaMemcpy(nullptr, out, 4, cudaMemcpyDeviceToDevice));
        if (trouble == 4) throw std::runtime_error("no luck");
        if (trouble == 5) abort();
        if (trouble == 6) *(volatile int*)8 = 1;
        return cudaSuccess;
    }}"""


def test_whatever_goes_wrong_in_a_call_names_it(easel):
    easel.write("a.cu", TROUBLE)
    flags = "--call draw --size 1x1 --set trouble="
    assert easel.render("a.cu", flags + "0").item() == 7
    for trouble, message in {
        1: 'the call of "draw" failed: a launch or a CUDA call in it gave cudaErrorInvalid',
        2: 'the call of "draw" failed: it returned cudaErrorMemoryAllocation',
        3: 'the call "draw" was stopped by a call to exit(1)',
        4: 'the call "draw" was stopped by an exception: no luck',
        5: 'the call "draw" was stopped by a failed assert, or a call to abort',
        6: 'a.cu:14: the call "draw" was stopped by a bad address',
    }.items():
        assert message in easel.refuses("a.cu", f"{flags}{trouble}")


WRONG = f"""{FILL}
    __global__ void other(int* out) {{}}
    void one(int* out) {{ fill<<<1, 1>>>(out, 1, 1); }}
    void two(int* out) {{ fill<<<1, 1>>>(out, 1, 2); }}
    void show(unsigned* junk, struct cudaGraphicsResource* pbo) {{ two(nullptr); }}
    void twin(int* out) {{}}
    void twin(float* out) {{}}
    extern "C" void glFlush(), cufftPlan1d();
    void flush(int* out) {{ glFlush(); }}
    void transform(int* out) {{ cufftPlan1d(); }}
    int main() {{ glFlush(); }}"""


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        ("", 1, "Or call one of the host functions that launch kernels (one, two) with --call NAME"),
        ("--kernel one", 2, '"one" is a host function, and not a kernel; use --call one'),
        ("--call fill", 2, "name it with --kernel"),
        ("--call main", 2, "main is never called"),
        ("--call onw", 2, 'did you mean "one"'),
        ("--call one --kernel fill", 2, "not both"),
        ("--call twin", 2, "an overloaded one cannot be named"),
        (
            "--call show",
            1,
            "(cudaGraphicsResource), and a plugin has none; call the function beneath it, with --call two",
        ),
        ("--call flush", 1, "a.cu:13: error: nothing defines glFlush; a plugin cannot use OpenGL"),
        ("--call transform", 1, "nothing defines cufftPlan1d; the CPU back end lacks it"),
        ("--call one -l nowhere", 1, "there is no library named nowhere"),
        ("--call one -l a;b", 2, "cannot be linked"),
        ("--call one absent.cpp", 2, "the file absent.cpp does not exist"),
        ("--kernel fill --arg out=screen.host", 2, "only a pointer of a host function"),
    ],
)
def test_what_cannot_be_called_is_refused_by_name(cpu, flags, status, message):
    assert message in cpu.refuses(cpu.write("a.cu", WRONG), flags, status)


def test_info_lists_the_host_functions_even_when_nothing_can_run(cpu):
    assert "one(int* out), at a.cu:7" in cpu.run("info", cpu.write("a.cu", WRONG), "--backend", "cpu", status=1)
    info = json.loads(cpu.run("info", "a.cu", "--backend", "cpu", "--call", "one", "--json"))
    assert [function["name"] for function in info["host_functions"]] == ["one", "two", "twin", "flush", "transform"]
    assert "seems to have one of its own" in info["warnings"][0]


def test_a_file_with_one_kernel_still_runs_that_kernel(cpu):
    code = FILL + "\nvoid launch(int* out) { fill<<<1, 1>>>(out, 1, 5); }"
    assert cpu.render(cpu.write("a.cu", code), "--size 1x1 --set value=9").item() == 9


def test_a_missing_header_of_opengl_is_left_out_whatever_macros_are_tested(cpu):
    code = f"""#include <GL/absent.h>
    #ifndef LEVEL
    #define LEVEL 6
    #endif{FILL}
    void draw(int* out, int count) {{ fill<<<1, 1>>>(out, count, LEVEL); }}
    int main() {{ glutMainLoop(); }}"""
    assert cpu.render(cpu.write("a.cu", code), "--call draw --size 1x1").item() == 6
    assert "left out because of: a.cu:1:10: GL/absent.h" in cpu.stderr


def test_a_global_that_needs_a_window_is_left_out(cpu):
    cpu.write("helper_gl.h", 'extern "C" int glfwInit();\nint started = glfwInit();')
    cpu.write("b.cpp", '#include "helper_gl.h"\nint again = glfwInit();\nint value() { return 4; }')
    code = FILL + "\nint value();\nvoid draw(int* out, int count) { fill<<<1, 1>>>(out, count, value()); }"
    assert cpu.render(cpu.write("a.cu", code), "b.cpp --call draw --size 1x1").item() == 4
    assert "nothing defines glfwInit" in cpu.stderr


def test_the_template_leaves_a_trail(easel):
    easel.run("new", "mine", "--from", "launcher")
    picture = easel.render("mine.cu", "--size 65x65 --frames 2 --fps 1 --set fade=0.5")
    glow = 0.5 * np.exp(-300 * 0.5 / 65**2)
    assert picture[32, 32].tolist() == [int(255 * glow**0.5), int(255 * glow), 40, 255]


def test_in_a_viewer_a_call_keeps_its_size_reloads_and_is_profiled(easel, serve):
    code = """
    float level();
    static float* own;
    __global__ void fill(float* out, float value) { out[blockIdx.x] = value; }
    void set_up(int count) { cudaMalloc(&own, count * sizeof(float)); }
    void draw(float* out, int count, float gain) {
        fill<<<count, 1>>>(own, gain * level());
        cudaMemcpy(out, own, count * sizeof(float), cudaMemcpyDeviceToDevice);
    }"""
    easel.write("b.cpp", "float level() { return 0.2f; }")
    server = serve(easel, easel.write("a.cu", code), "b.cpp", "--init", "set_up", "--call", "draw")
    viewer = Viewer(server, size=(64, 48))
    viewer.send("watch", profile=True)
    until_grey(viewer, 51)
    viewer.send("size", width=160, height=96)
    viewer.send("set", name="gain", value=[2])
    until_grey(viewer, 102)
    assert pixels(viewer).shape[:2] == (48, 64)
    viewer.send("reset")
    viewer.until(lambda: pixels(viewer).shape[:2] == (96, 160))
    easel.write("b.cpp", "float level() { return 0.4f; }")
    until_grey(viewer, 204)
    viewer.until(lambda: viewer.latest["profile"]["passes"][1]["ms"])


def test_the_shapes_of_real_set_up_functions(easel):
    code = """#include <stdlib.h>
    struct Params { float gain; int2 place; };
    struct Fields { float* layers[2]; };
    struct State { int calls; };
    __constant__ Params params;
    __constant__ float weights[3];
    __constant__ float offset;
    __global__ void mix(cudaSurfaceObject_t out, Fields fields, int calls) {
        const float value = params.gain * fields.layers[1][0] + params.place.y * weights[2] + offset + 1000 * calls;
        surf2Dwrite(value, out, 0, 0);
    }
    void upload(float* data, Params* given, const float* list) {
        cudaMemcpyToSymbol(params, given, sizeof(Params));
        cudaMemcpyToSymbol(weights, list, sizeof weights);
        free(data);
    }
    void draw(cudaArray_t out, Fields fields, State& state) {
        cudaResourceDesc resource{};
        resource.res.array.array = out;
        cudaSurfaceObject_t surface;
        cudaCreateSurfaceObject(&surface, &resource);
        mix<<<1, 1>>>(surface, fields, ++state.calls);
    }"""
    settings = """
    size = [1, 1]
    format = "r32f"
    params.offset = 0.5
    inputs.data.file = "data.npy"
    buffers.state = { element_bytes = 4, size = [1] }
    [[passes]]
    call = "upload"
    once = true
    args = { data = "data.host", given = { gain = 2, place = [0, 10] }, list = [1, 2, 3] }
    [[passes]]
    call = "draw"
    args = { fields = { layers = [0, "data"] }, state = "state.host" }"""
    np.save(easel.folder / "data.npy", np.float32([4]))
    assert easel.render(easel.write("a.cu", code, settings), "--frames 2").item() == 2038.5
    assert "warning" not in easel.stderr


def test_each_start_has_its_variables_at_new_addresses(easel):
    code = """
    __constant__ int level;
    __global__ void paint(long long* out, long long address) { out[0] = level, out[1] = address; }
    void draw(long long* out, int frame) {
        cudaMemcpyToSymbol(level, &frame, sizeof frame);
        static int mark;
        paint<<<1, 1>>>(out, (long long)&mark);
    }"""
    easel.render(easel.write("a.cu", code), "--call draw --size 2x1 --frames 6 --independent -o f_%d.npy")
    levels, addresses = np.array([np.load(easel.folder / f"f_{frame}.npy")[0] for frame in range(6)]).T
    assert levels.tolist() == list(range(6)) and len(set(addresses)) == 6


def test_a_function_that_lacks_its_return_still_returns(easel):
    code = """
    __device__ __noinline__ int put(int* out, int value) { out[0] = value; }
    __global__ void paint(int* out, int value) { put(out, value), out[0] += 1; }
    int prepare() { cudaDeviceSynchronize(); }
    int draw(int* out) { prepare(), paint<<<1, 1>>>(out, 5); }"""
    assert easel.render(easel.write("a.cu", code), "--call draw --size 1x1").item() == 6
    assert easel.render("a.cu", "--kernel paint --size 1x1 --block 1 --set value=2").item() == 3


@pytest.mark.parametrize(
    ("value", "frames"),
    [("rand() % 100", [83, 86, 77]), ("[] { static thread_local int calls; return ++calls; }()", [1, 2, 3])],
)
def test_random_numbers_and_thread_locals_are_state(easel, value, frames):
    easel.write("a.cu", f"#include <cstdlib>{FILL}\nvoid draw(int* out) {{ fill<<<1, 1>>>(out, 1, {value}); }}")
    for flag, expected in {"": frames, "--independent": frames[:1] * 3}.items():
        easel.render("a.cu", f"--call draw --size 1x1 --frames 3 -o f_%d.npy {flag}")
        assert [np.load(easel.folder / f"f_{frame}.npy").item() for frame in range(3)] == expected


def test_only_a_variable_that_main_alone_sets_is_warned_of(cpu):
    code = f"""{FILL}
    int zoom, width, level, given = 2;
    void draw(int* out, int width) {{ level = 1, fill<<<1, 64>>>(out, 63, zoom + width + level + given); }}
    int main() {{ zoom = 3, width = 8, level = 2, given = 4; }}"""
    assert cpu.render(cpu.write("a.cu", code), "--call draw --size 8x8")[0, 0] == 11
    assert cpu.stderr.count("warning") == 1 and 'a.cu:8: "zoom" seems to stay 0, as only main sets it' in cpu.stderr


def test_a_definition_that_is_there_but_does_not_link_is_explained(cpu):
    cpu.write("b.c", "int plain(void) { return 1; }")
    cpu.write("c.cpp", '#include "twice.h"\ntemplate <class T> T any() { return twice(); }')
    cpu.write("twice.h", "int twice() { return 2; }")
    code = """#include "twice.h"
    int plain();
    template <class T> T any();
    void draw(int* out) { out[0] = plain() + any<int>() + twice(); }"""
    message = cpu.refuses(cpu.write("a.cu", code), "b.c c.cpp --call draw")
    assert 'b.c:1 has it in C, so declare it extern "C"' in message
    assert "the template at c.cpp:2 must be in a header" in message
    assert "twice.h:1: error: two files define twice()" in message
