"""How a kernel's threads, or a pixel function's, cover the target."""

import numpy as np
import pytest
from driver import channels

COUNT_2D = """
__global__ void count(int* out) {
    out[(blockIdx.y * blockDim.y + threadIdx.y) * gridDim.x * blockDim.x + blockIdx.x * blockDim.x + threadIdx.x] += 1;
}"""
SIZES = [(1, 1), (101, 70), (257, 3), (64, 48)]


def test_an_unchecked_kernel_visits_each_element_once(easel):
    plugins = [
        easel.write("two.cu", COUNT_2D),
        easel.write("one.cu", "__global__ void k(int* out) { out[blockIdx.x * blockDim.x + threadIdx.x] += 1; }"),
        easel.write("blocks.cu", "__global__ void k(int* out) { out[blockIdx.y * gridDim.x + blockIdx.x] += 1; }"),
    ]
    for plugin in plugins:
        for width, height in SIZES:
            assert np.array_equal(easel.render(plugin, f"--size {width}x{height}"), np.ones((height, width)))


def test_a_pixel_function_gets_its_place_at_every_size(easel):
    wide = easel.write(
        "a.cu", "__device__ float4 pixel(float2 uv, int2 at) { return {1.f * at.x, 1.f * at.y, uv.x, uv.y}; }"
    )
    narrow = easel.write("b.cu", "__device__ unsigned char pixel(int at) { return at % 251; }")
    for width, height in [*SIZES, (1283, 900)]:
        y, x = np.mgrid[:height, :width]
        flags = f"--size {width}x{height}"
        expected = channels(x, y, (x + 0.5) / width, (y + 0.5) / height)
        np.testing.assert_allclose(easel.render(wide, flags), expected, atol=1e-6)
        assert np.array_equal(easel.render(narrow, flags), (y * width + x) % 251)


def test_a_pixel_function_is_right_under_any_given_launch(easel):
    plugin = easel.write("a.cu", "__device__ int pixel(int at) { return at; }")
    assert np.array_equal(easel.render(plugin, "--size 100x70 --block 3x5 --grid 2x2").ravel(), np.arange(7000))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("rgba8", np.array([0, 64, 255, 255], np.uint8)),
        ("bgra8", np.array([255, 64, 0, 255], np.uint8)),
        ("bgr8", np.array([255, 64, 0], np.uint8)),
        ("rgb16", np.array([0, 16384, 65535], np.uint16)),
        ("rgba16f", np.array([-1, 0.25, 2, 1], np.float16)),
    ],
)
def test_a_result_is_converted_to_a_given_format(easel, name, expected):
    plugin = easel.write("a.cu", "__device__ float3 pixel() { return {-1.0f, 0.25f, 2.0f}; }")
    got = easel.render(plugin, f"--size 9x2 --format {name}")
    assert got.dtype == expected.dtype and (got == expected).all()


def test_a_surface_is_written_and_an_unbound_scalar_becomes_a_control(easel):
    code = """extern "C" __global__ void ramp(int gain, cudaSurfaceObject_t out) {
        const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
        surf2Dwrite(make_uchar4(x * gain, y, 7, 0), out, 4 * x, y);
    }"""
    plugin = easel.write("a.cu", code)
    y, x = np.mgrid[:7, :33]
    assert np.array_equal(easel.render(plugin, "--size 33x7"), channels(x, y, 7, 0))
    assert 'a.cu:1: nothing sets the argument "gain"' in easel.stderr and "taken to be rgba8" in easel.stderr
    assert np.array_equal(easel.render(plugin, "--size 33x7 --set gain=3", "a.png"), channels(3 * x, y, 7, 255))
    assert "warning" not in easel.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--block 64x32", "limit for it is 1024 threads per block"),
        ("--block 1x1x65", "65 along z; this device's limit is 64"),
        ("--grid 1x70000", "70000 along y; this device's limit is 65535"),
        ("--block 0x1", "must be 1 or more"),
    ],
)
def test_a_launch_past_a_limit_is_refused(easel, flags, message):
    said = easel.refuses(easel.write("a.cu", COUNT_2D), flags)
    assert message in said and '"count"' in said


def test_a_block_that_does_not_divide_warns_and_the_overrun_is_caught(easel):
    said = easel.refuses(easel.write("a.cu", COUNT_2D), "--size 20x20 --block 16x16")
    assert "does not divide its target" in said
    assert '"count" wrote past the end of "screen"' in said and "format and size" in said


def test_a_compile_error_has_the_users_file_and_line(easel):
    plugin = easel.write("a.cu", "\n__device__ float pixel() {\n    return 1 +;\n}", settings='title = "T"')
    assert "a.cu:6" in easel.refuses(plugin)


@pytest.mark.parametrize("ending", ["{ return 1;", "{ return (1", "{ return 1; }\nstruct Last {}"])
def test_code_that_ends_too_soon_is_said_to(easel, ending):
    said = easel.refuses(easel.write("a.cu", "__device__ float pixel() " + ending))
    assert "error: expected " in said and "easel_" not in said.lower()


def test_several_kernels_are_listed_and_one_can_be_chosen(easel):
    plugin = easel.write("a.cu", "__global__ void one(int* o) { *o = 1; }\n__global__ void two(int* o) { *o = 2; }")
    assert "several kernels (one, two)" in easel.refuses(plugin)
    assert 'did you mean "two"?' in easel.refuses(plugin, "--kernel twoo", status=2)
    assert easel.render(plugin, "--size 1x1 --kernel two").tolist() == [[2]]


@pytest.mark.gpu
@pytest.mark.stray
def test_a_kernel_error_names_the_kernel(cuda):
    plugin = cuda.write("a.cu", "__global__ void wild(int* out) { out[-(1LL << 40) + threadIdx.x] = 1; }")
    assert 'the pass "wild" was stopped by a bad address' in cuda.refuses(plugin)
