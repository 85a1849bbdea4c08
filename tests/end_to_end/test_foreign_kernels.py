"""Kernels as other people write them, run unchanged."""

import numpy as np
import pytest
from driver import channels

SIZE = "--size 48x32"
Y, X = np.mgrid[:32, :48]
PLACE = "const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;"

SIGNATURES = f"""
// __global__ void in_a_comment(int* a);
/* __global__ void in_another(int* a) {{}} */
const char* const usage = "__global__ void in_a_string(int* a) {{}}";
#define KERNEL(name) static __global__ void __launch_bounds__(256) name
#define OUTPUT Cell* __restrict__
typedef int Cell;
struct Slope {{
    __host__ __device__ Slope(int along) : along(along), down(0) {{}}
    short along;
    double down;
}};
namespace outer::inner {{
KERNEL(first)(size_t, Slope, OUTPUT, unsigned char);
}}
#if 0
__global__ void second(float* never) {{}}
#else
extern "C" __global__ void second(
#ifdef NOT_DEFINED
    float extra,
#endif
    const int IMAGE_WIDTH, Cell* cells) {{ {PLACE} cells[y * IMAGE_WIDTH + x] += 7; }}
#endif
template <class T, int Factor>
__global__ void third(T* cells, long w) {{ {PLACE} cells[y * w + x] *= Factor; }}
__global__ void outer::inner::first(size_t imageH, Slope slope, OUTPUT result, unsigned char W) {{
    {PLACE}
    result[y * W + x] = x * slope.along + y * slope.down + imageH;
}}
"""


def test_signatures_are_read_however_they_are_spelled(easel):
    settings = """
        [[passes]]
        kernel = ["outer::inner::first", "second", "third<Cell, 3>"]
        args = { slope = { along = 2, down = 100 } }"""
    assert np.array_equal(easel.render(easel.write("a.cu", SIGNATURES, settings), SIZE), (2 * X + 100 * Y + 39) * 3)


def test_host_code_written_for_older_toolkits_compiles_and_never_runs(easel):
    code = f"""
        #include <cuda_runtime.h>
        #include <stdio.h>
        #include <iostream>
        __global__ void ramp(int* out, int w) {{
            extern __shared__ float never_used[];
            {PLACE}
            out[y * w + x] = x - y;
        }}
        int main() {{
            cudaDeviceProp device;
            cudaGetDeviceProperties(&device, 0);
            fprintf(fopen("ran", "w"), "%d %d", device.clockRate, device.deviceOverlap);
            ramp<<<dim3(3, 2), dim3(16, 16)>>>(nullptr, 48);
            ramp << <1, 1 >> > (nullptr, 48);
            return cudaThreadSynchronize();
        }}"""
    assert np.array_equal(easel.render(easel.write("a.cu", code), SIZE), X - Y)
    assert "host code" not in easel.stderr
    assert not (easel.folder / "ran").exists()


def test_a_global_object_from_another_file_is_not_needed(easel):
    code = """
        struct Window { Window(int width); };
        Window window(640);
        __global__ void k(int* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 3; }
        int main() {}"""
    assert np.array_equal(easel.render(easel.write("a.cu", code), SIZE), np.full((32, 48), 3))


WINDOWS_PROGRAM = f"""#include "pch.h"
#include <Windows.h>
#include <GL\\glew.h>
#include <opencv2/opencv.hpp>
#include <helper_cuda.h>
#include "../common/shared.h"
using namespace cv;
HWND window;
struct Viewer {{ Viewer(); Mat picture; int w; }};
Viewer::Viewer() : picture{{1, 1}}, w(0) {{ imshow("}}", picture); }}  // It's a brace: {{
namespace {{
constexpr int twice(int n) {{ return 2 * n; }}
void on_key(WPARAM key) {{ glutPostRedisplay(); }}
}}
__global__ void shade(uchar* out, GLuint w) {{
    {PLACE}
    out[y * w + x] = twice(x) + scaled(Pair{{y, 0}} + Pair{{offset, 0}}) + Bias<int>::value + __LINE__;
}}
int WINAPI WinMain(HINSTANCE, HINSTANCE, LPSTR, int) {{ checkCudaErrors(cudaGLSetGLDevice(0)); }}
"""
SHARED_HEADER = """#pragma once
#define BOTH __host__ \\
    __device__
#define SET_BIAS(T, n) template <> struct Bias<T> { static const int value = n; };
extern "C" {
void draw(GLFWwindow* window);
typedef struct { int a, b; } Pair;
}
enum Steps { none, one, two, three };
static const int factor = three, offset = one;
template <class T> struct Bias { static const int value = 0; };
SET_BIAS(int, 5)
BOTH inline Pair operator+(Pair p, Pair q) { return {p.a + q.a, p.b + q.b}; }
BOTH inline int scaled(Pair p) { return p.a * factor; }
inline void show() { glDrawPixels(1, 1, GL_RGBA, GL_UNSIGNED_BYTE, nullptr); }
"""


def test_host_code_that_needs_missing_libraries_is_left_out(easel):
    easel.write("common/shared.h", SHARED_HEADER)
    plugin = easel.write("demo/a.cu", WINDOWS_PROGRAM)
    assert np.array_equal(easel.render(plugin, f"{SIZE} --format r8u"), 2 * X + 3 * (Y + 1) + 5 + 17)
    assert "taken not to need the host code" in easel.stderr and "Windows.h" in easel.stderr

    easel.write("common/shared.h", SHARED_HEADER.replace("p.a * factor", "p.a * CV_PI"))
    message = easel.refuses(plugin)
    assert "common/shared.h:14:" in message and "CV_PI" in message and "opencv2/opencv.hpp" in message


def test_a_keyword_that_kernels_use_too_does_not_keep_host_code(easel):
    code = f"""
        struct alignas(8) Pair {{ int a, b; }};
        __device__ int mix(Pair p) noexcept {{ return decltype(p.a)(p.a - p.b); }}
        __global__ void k(int* out, int w) {{ {PLACE} out[y * w + x] = mix({{int(x), int(y)}}); }}
        static void save(const char* name) noexcept {{ FILE* file; fopen_s(&file, name, "w"); }}
        alignas(16) static char names[_MAX_PATH];
        decltype(sizeof 0) count() {{ return _countof(names); }}
        int main() {{ save(names + count()); }}"""
    assert np.array_equal(easel.render(easel.write("a.cu", code), SIZE), X - Y)


def test_a_missing_header_that_could_change_the_pixels_is_an_error(easel):
    code = """
        #include <windows.h>
        #include "tuning.h"
        __global__ void k(int* out) {
        #ifdef TUNED
            out[threadIdx.x] = 1;
        #endif
        }"""
    message = easel.refuses(easel.write("a.cu", code))
    assert "a.cu:3:" in message and "tuning.h" in message and "`include` setting" in message


def test_settings_beside_an_untouched_file_cope_with_its_encoding_and_path(easel):
    folder = easel.folder / "my $HOME work"
    (folder / "more headers").mkdir(parents=True)
    (folder / "more headers/gain.h").write_bytes(b"\xef\xbb\xbf#define GAIN \\\r\n  (BASE + 1)\r\n")
    code = f"// Gr\xf6\xdfe\r\n#include <gain.h>\r\n__global__ void k(int* out, int w) {{\r\n{PLACE}\r\n"
    code += "out[y * w + x] = GAIN * x + y; }\r\n#ifdef HOST\r\nint main() { Sleep(1); }\r\n#endif"
    (folder / "the kernel.cu").write_bytes(b"\xef\xbb\xbf" + code.encode("latin-1"))
    (folder / "a.toml").write_text('source = "the kernel.cu"\ninclude = ["more headers"]\ndefines = ["BASE=4"]\n')
    for flags in ("", "-D HOST"):
        assert np.array_equal(easel.render(folder / "a.toml", f"{SIZE} {flags}"), 5 * X + Y)


@pytest.mark.parametrize("kind", ["2", "cudaTextureType2D, cudaReadModeElementType"])
def test_a_texture_reference_gets_the_modern_form(easel, kind):
    code = f"""
        texture<float, {kind}> image;
        __global__ void k(float* out) {{ out[threadIdx.x] = tex2D(image, 0, 0); }}
        int main() {{ cudaUnbindTexture(image); }}"""
    message = easel.refuses(easel.write("a.cu", code))
    assert "a.cu:2:" in message and "cudaTextureObject_t image" in message


def test_shared_memory_may_exceed_48_kb(easel):
    code = """
        __global__ void reverse(int* out) {
            extern __shared__ int cells[];
            for (int i = threadIdx.x; i < 15360; i += blockDim.x) cells[i] = i;
            __syncthreads();
            const int i = blockIdx.x * blockDim.x + threadIdx.x;
            out[i] = cells[15359 - 10 * i];
        }"""
    plugin = easel.write("a.cu", code, '[[passes]]\nkernel = "reverse"\nblock = [64]\nshared_bytes = 61440')
    assert np.array_equal(easel.render(plugin, SIZE), 15359 - 10 * (Y * 48 + X))


def test_copying_the_indices_whole_does_not_add_axes(easel):
    code = """
        __global__ void k(int* out) {
            const dim3 b = blockIdx;
            const uint3 t = threadIdx;
            out[b.x * blockDim.x + t.x] += 1;
        }"""
    assert np.array_equal(easel.render(easel.write("a.cu", code), SIZE), np.ones((32, 48)))


def test_a_kernel_may_have_its_own_lerp(easel):
    code = f"""
        #include <vector>
        inline __host__ __device__ float lerp(float t, float a, float b) {{ return a + t * (b - a); }}
        __global__ void k(float* out, int w) {{ {PLACE} out[y * w + x] = lerp(0.25f, x, y); }}"""
    assert np.array_equal(easel.render(easel.write("a.cu", code), SIZE), 0.75 * X + 0.25 * Y)


@pytest.mark.parametrize("linkage", ["", "static", 'extern "C"'])
def test_a_stale_prototype_does_not_hide_the_kernel(easel, linkage):
    code = f"""
        __global__ void k(int* out, float w);
        {linkage} __global__ void k(int* out, int w) {{ {PLACE} out[y * w + x] = x - y; }}"""
    assert np.array_equal(easel.render(easel.write("a.cu", code), SIZE), X - Y)


def test_a_name_that_fits_two_kernels_is_refused(easel):
    code = """
        __global__ void twice(float* out) {}
        __global__ void twice(int* out) {}
        namespace a { __global__ void k(int* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; } }
        namespace b { __global__ void k(int* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 2; } }"""
    plugin = easel.write("a.cu", code)
    assert "twice(float*) at a.cu:2, or twice(int*) at a.cu:3" in easel.refuses(plugin, "--kernel twice", status=2)
    assert "a::k(int*) at a.cu:4, or b::k(int*) at a.cu:5" in easel.refuses(plugin, "--kernel k", status=2)
    assert np.array_equal(easel.render(plugin, f"{SIZE} --kernel b::k"), np.full((32, 48), 2))


def test_a_constant_that_only_host_code_fills_gets_a_warning(easel):
    code = f"""
        __constant__ int levels[2];
        __global__ void k(int* out, int w) {{ {PLACE} out[y * w + x] = levels[x % 2]; }}"""
    plugin = easel.write("a.cu", code)
    assert not easel.render(plugin, SIZE).any()
    assert 'nothing sets the __constant__ variable "levels"' in easel.stderr
    assert np.array_equal(easel.render(plugin, f"{SIZE} --arg levels=3,4"), 3 + X % 2)
    assert "warning" not in easel.stderr


def test_a_binding_error_says_what_was_taken_as_the_target(easel):
    plugin = easel.write("a.cu", "__global__ void k(double* gain, uchar4* pixels) {}")
    assert '"gain" was taken as the target; if "pixels" is that, give args = { pixels = "screen" }' in easel.refuses(
        plugin
    )


def test_a_kernel_may_write_opencvs_three_channels(easel):
    code = f"__global__ void k(uchar3* out, int w) {{ {PLACE} out[y * w + x] = make_uchar3(x, y, 200); }}"
    picture = easel.render(easel.write("a.cu", code), f"{SIZE} --format bgr8", "a.png")
    assert np.array_equal(picture[..., :3], channels(200, Y, X))


def test_thrust_is_needed_only_if_device_code_uses_it(cpu):
    code = f"""
        #include <thrust/device_vector.h>
        __global__ void k(int* out, int w) {{ {PLACE} out[y * w + x] = x - y; }}
        int main() {{ thrust::device_vector<int> cells(9); k<<<1, 9>>>(cells.data().get(), 3); }}"""
    assert np.array_equal(cpu.render(cpu.write("a.cu", code), SIZE), X - Y)
    assert "thrust/device_vector.h" in cpu.stderr
    message = cpu.refuses(cpu.write("a.cu", code.replace("x - y", "thrust::max(x, y)")))
    assert "--backend cuda" in message and "-I" not in message


def test_arguments_that_do_not_fit_are_refused(easel):
    code = """
        struct Span { float low, high; };
        __global__ void k(float* out, const int2* cells, Span span, unsigned char level) {}
        __global__ void fetch(float* out, cudaTextureObject_t line) { *out = tex1Dfetch<float>(line, 0); }"""
    easel.write("a.cu", code)

    def refusal(kernel, args):
        buffer = '[buffers.line]\nformat = "r32f"\nsize = [8]'
        settings = f'source = "a.cu"\n{buffer}\n[[passes]]\nkernel = "{kernel}"\nargs = {{ {args} }}'
        return easel.refuses(easel.write("a.toml", settings))

    assert 'nothing binds the argument "cells"' in refusal("k", "span = [0, 1]")
    assert "takes 2 numbers, but is given 3" in refusal("k", "cells = 0, span = [0, 1, 2]")
    assert 'needs a value for its field "high"' in refusal("k", "cells = 0, span = { low = 0 }")
    assert "cannot hold 256" in refusal("k", "cells = 0, level = 256")
    assert "arrives as a pointer" in refusal("k", 'cells = 0, level = "line"')
    assert "fits neither the format" in refusal("k", 'cells = "screen", out = "screen"')
    assert "tex1Dfetch" in refusal("fetch", "")


def test_cooperative_groups_of_a_block_work(easel):
    code = """
        #include <cooperative_groups.h>
        __global__ void k(int* out) {
            const auto block = cooperative_groups::this_thread_block();
            const int i = block.group_index().x * blockDim.x + block.thread_index().x;
            block.sync();
            out[i] = cooperative_groups::tiled_partition<8>(block).shfl(i, 0);
        }"""
    assert np.array_equal(easel.render(easel.write("a.cu", code), SIZE), (Y * 48 + X) // 8 * 8)


@pytest.mark.gpu
def test_the_toolkits_device_libraries_work_on_cuda(cuda):
    code = """
        #include <cooperative_groups.h>
        #include <cooperative_groups/reduce.h>
        #include <curand_kernel.h>
        #include <cub/block/block_scan.cuh>
        namespace cg = cooperative_groups;
        __global__ void seed(curandState* states) {
            const int i = blockIdx.x * blockDim.x + threadIdx.x;
            curand_init(1, i, 0, states + i);
        }
        __global__ void draw(float4* out, curandState* states) {
            const int i = blockIdx.x * blockDim.x + threadIdx.x;
            __shared__ cub::BlockScan<int, 64>::TempStorage storage;
            int before = 0;
            cub::BlockScan<int, 64>(storage).ExclusiveSum(2, before);
            const int most = cg::reduce(cg::tiled_partition<32>(cg::this_thread_block()), i, cg::greater<int>());
            out[i] = make_float4(before, most, curand_uniform(states + i), 0);
        }"""
    settings = """
        [buffers.states]
        element_bytes = 48
        [[passes]]
        kernel = "seed"
        target = "states"
        once = true
        [[passes]]
        kernel = "draw"
        block = [64]
        index = "1d"
    """
    plugin = cuda.write("a.cu", code, settings)
    first, second = (cuda.render(plugin, f"{SIZE} --frames {frames}") for frames in (1, 2))
    index = Y * 48 + X
    assert np.array_equal(first[..., :2], channels(index % 64 * 2, index | 31))
    assert abs(first[..., 2].mean() - 0.5) < 0.03 and abs(first[..., 2].var() - 1 / 12) < 0.01
    assert np.all(first[..., 2] != second[..., 2])


@pytest.mark.parametrize("header", ["cub/cub.cuh", "cooperative_groups/reduce.h"])
def test_the_toolkits_device_libraries_are_refused_by_name_on_the_cpu(cpu, header):
    message = cpu.refuses(cpu.write("a.cu", f"#include <{header}>\n__global__ void k(int* out) {{ from_there(); }}"))
    assert "--backend cuda" in message and header.split("/")[0] in message


def test_a_struct_buffer_of_the_wrong_size_is_refused(easel):
    code = """
        struct State { int words[12]; };
        __global__ void k(int* out, const State* states) { out[threadIdx.x] = states[threadIdx.x].words[0]; }"""
    message = easel.refuses(easel.write("a.cu", code, "[buffers.states]\nelement_bytes = 40"))
    assert "element_bytes = 48" in message
