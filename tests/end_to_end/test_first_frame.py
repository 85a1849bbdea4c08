"""A launch or a format that does not fit the kernel is reported, with its cure."""

import numpy as np
import pytest
from serve_client import Viewer

# One compile serves every pattern.
PATTERNS = """__global__ void k(unsigned char* out, int width, int height, int mode) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    uchar4* pixels = (uchar4*)out;
    const uchar4 colour = make_uchar4(4 * x, 4 * y, 9, 0);
    if (mode == 0) pixels[y * width + x] = x > 20 || y > 20 ? make_uchar4(0, 0, 0, 0) : colour;
    if (mode == 1) pixels[y * 40 + x] = colour;
    if (mode == 2 && x < 24 && y < 24) pixels[y * 24 + x] = colour;
    if (mode == 3 && x < height && y < width) pixels[x * width + y] = colour;
    if (mode == 4) pixels[x * height + y] = colour;
    if (mode == 5) out[y * width + x] = x < 9 && y < 9;
    if (mode == 6) ((uchar3*)out)[y * width + x] = make_uchar3(x, 0, 0);
    if (mode == 7 && x > 0 && y > 0 && x < width - 1 && y < height - 1) pixels[y * width + x] = colour;
    if (mode == 8 && x > y) pixels[y * width + x].x += 1 + x;
    if (mode == 9) pixels[y * width + x] = make_uchar4(7, 7, 7, 255);
    if (mode == 12 && x < 48 && y < 20) pixels[y * 48 + x] = make_uchar4(5 * x, y, 9, 0);
    if (mode == 13) pixels[y * width + x] = make_uchar4((y * width + x) % 128 * 2, 0, 0, 255);
    if (mode == 14) pixels[y * width + x] = make_uchar4(x % 2, 1, 0, 1);
    if (mode == 10) pixels[y * width + x] = make_uchar4(8 * y, 0, 0, 255);
}"""


def warnings(easel):
    return [line for line in easel.stderr.splitlines() if line.startswith("warning")]


@pytest.mark.parametrize(
    ("mode", "words"),
    [
        (1, ["rows of 40, and not 64", "--size 40x40"]),
        (2, ["first 28%", "rows of 24", "--size 24x24"]),
        (3, ["corner of 32x32", "x as the row", "--size 32x32"]),
        (4, ["column by column"]),
        (5, ["first 25%", "--format r8."]),
        (6, ["first 75%", "--format rgb8."]),
        (8, ["only 74%", "partial = true"]),
        (9, ["one colour"]),
        (11, ["wrote none"]),
        (12, ["rows of 48", "--size 48x20"]),
        (13, ["rows of 128, and not 64"]),
        (14, ["no value is above 1", "--range auto"]),
    ],
)
def test_the_pattern_that_was_written_names_the_cause(easel, mode, words):
    easel.render(
        easel.write("a.cu", PATTERNS), f"--size 64x{48 if mode == 4 else 32} --frames 2 --set mode={mode}", "a.png"
    )
    (said,) = warnings(easel)
    assert all(word in said for word in words), said


@pytest.mark.parametrize("mode", [0, 7, 10], ids=["zeros that are written", "a stencil's rim", "stripes"])
def test_a_kernel_that_fits_gets_no_warning(easel, mode):
    easel.render(easel.write("a.cu", PATTERNS), f"--size 64x32 --set mode={mode}")
    assert warnings(easel) == []


@pytest.mark.parametrize("setting", ["clear", "partial"])
def test_a_setting_says_that_part_is_meant_and_the_check_changes_no_pixel(easel, setting):
    easel.write("a.cu", PATTERNS)
    checked = easel.render("a.cu", "--size 64x32 --set mode=8")
    y, x = np.mgrid[:32, :64]
    assert np.array_equal(checked[..., 0], np.where(x > y, 1 + x, 0)) and not checked[..., 1:].any()
    (easel.folder / "a.toml").write_text(f'source = "a.cu"\n{setting} = true')
    assert np.array_equal(easel.render("a.toml", "--size 64x32 --set mode=8"), checked)
    assert warnings(easel) == []


SCALED = "__device__ float pixel(int2 at, float scale, float root) { return scale * (at.x - 7.5f) * sqrtf(root); }"


def test_values_are_judged_even_where_the_screen_is_stored_as_bytes(easel):
    easel.write("a.cu", SCALED)
    easel.render("a.cu", "--size 16x2 --set scale=10 --set root=1", "a.png")
    (said,) = warnings(easel)
    assert "outside the shown range of 0 to 1, as its values run from -75 to 75; use --range auto" in said
    easel.render("a.cu", "--size 16x2 --set scale=10 --set root=-1", "a.png")
    (said,) = warnings(easel)
    assert "all of the picture is NaN" in said
    easel.render("a.cu", "--size 16x2 --set scale=10 --set root=1")
    assert warnings(easel) == []


@pytest.mark.parametrize("ends", ["auto", "-75,75", "-75:75"])
def test_the_range_flag_cures_it(cpu, ends):
    shown = cpu.render(cpu.write("a.cu", SCALED), f"--size 16x2 --set scale=10 --set root=1 --range {ends}", "a.png")
    assert shown[0, :, 0].tolist() == [17 * x for x in range(16)]
    assert warnings(cpu) == []


def test_a_kernel_that_prints_is_not_run_again(easel):
    code = '__global__ void k(int* out) { out[0] = 1; printf("ran\\n"); }'
    flags = f"render a.cu -o a.npy --size 8x8 --block 1 --grid 1 --backend {easel.backend}"
    easel.write("a.cu", code)
    assert easel.run(*flags.split()) == "ran\n"


def test_opencl_is_checked_too(opencl):
    code = "kernel void k(global uchar* out, int width) { out[get_global_id(1) * width + get_global_id(0)] = 0; }"
    opencl.render(opencl.write("a.cl", code), "--size 16x8")
    (said,) = warnings(opencl)
    assert "first 25%" in said and "--format r8" in said


def test_a_browser_is_told(easel, serve):
    viewer = Viewer(serve(easel, easel.write("a.cu", PATTERNS), "--size", "64x32", "--set", "mode=5"))
    viewer.until(lambda: "--format r8" in str(viewer.latest.get("problems")))


def test_a_render_is_judged_by_its_last_frame_too(cpu):
    cpu.write("a.cu", "__device__ float pixel(int at, int frame) { return at * sqrtf(frame * (2 - frame)) / 8; }")
    cpu.render("a.cu", "--size 8x1 --frames 2", "a.png")
    assert warnings(cpu) == []
    cpu.render("a.cu", "--size 8x1 --frames 4", "a.png")
    (said,) = warnings(cpu)
    assert "in the last frame, all of the picture is NaN" in said


def test_a_black_background_does_not_hide_values_that_are_out_of_range(cpu):
    cpu.render(
        cpu.write("a.cu", "__device__ float pixel(int at) { return at > 12 ? 10 * at : 0; }"), "--size 16x1", "a.png"
    )
    assert "most of the picture is outside" in cpu.stderr


def test_a_kernel_that_assumes_its_block_is_asked_for_it(easel):
    easel.write("a.cu", "__global__ void k(int* out) { out[blockIdx.x * 4 + threadIdx.x % 4] = threadIdx.x; }")
    easel.render("a.cu", "--size 8x1")
    assert "never reads the block's size" in easel.stderr and "--block" in easel.stderr
    assert easel.render("a.cu", "--size 8x1 --block 4").tolist() == [[0, 1, 2, 3] * 2]
    assert warnings(easel) == []
