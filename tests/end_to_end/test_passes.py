"""State between frames, passes, inputs and the rest of what settings can bind."""

import numpy as np
import pytest
from driver import channels
from PIL import Image


def test_previous_ping_pongs_through_pointers_textures_and_surfaces(easel):
    settings = """
        size = [5, 3]
        buffers.state.format = "r32f"
        [[passes]]
        kernel = ["by_pointer", "by_texture", "by_surface"]
        target = "state"
        repeat = 2
        args = { old = "state.previous" }
        [[passes]]
        kernel = "show"
        args = { now = "state.previous" }
    """
    code = """
        __device__ float by_pointer(int at, const float* old, int iteration) { return old[(at + 1) % 15] + at + iteration; }
        __device__ float by_texture(int2 at, cudaTextureObject_t old) { return 2 * tex2D<float>(old, at.x + 0.5f, at.y + 0.5f); }
        __global__ void by_surface(cudaSurfaceObject_t out, cudaSurfaceObject_t old) {
            const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
            surf2Dwrite(surf2Dread<float>(old, 4 * x, 2 - y) - 1, out, 4 * x, y);
        }
        __device__ float show(int at, const float* now) { return now[at]; }"""
    expected = np.zeros(15)
    for iteration in [0, 1] * 3:
        expected = (2 * (np.roll(expected, -1) + np.arange(15) + iteration)).reshape(3, 5)[::-1].ravel() - 1
    assert np.array_equal(easel.render(easel.write("a.cu", code, settings), "--frames 3").ravel(), expected)


def test_once_clear_repeat_triggers_and_sample(easel):
    settings = """
        size = [1, 1]
        params = { times = 3, kick = { trigger = true } }
        buffers.kept = { format = "r32i", size = [4] }
        buffers.fresh = { format = "r32i", size = [1], clear = true }
        passes = [
            { kernel = "add", target = "fresh", once = true, args = { to = "kept", slot = 0, amount = 1 } },
            { kernel = "add", target = "fresh", repeat = "times - 1", args = { to = "kept", slot = 1, amount = 1 } },
            { kernel = "add", target = "fresh", args = { to = "kept", slot = 2, amount = "kick" } },
            { kernel = "add", target = "fresh", args = { to = "kept", slot = 3, amount = "sample + 100 * frame" } },
            { kernel = "add", target = "fresh", args = { to = "fresh", slot = 0, amount = 7 } },
        ]
    """
    plugin = easel.write("a.cu", "__global__ void add(int* to, int slot, int amount) { to[slot] += amount; }", settings)
    assert easel.render(plugin, "--frames 2 --samples 2 --buffer kept").tolist() == [1, 8, 0, 206]
    assert easel.render(plugin, "--frames 3 --set kick=true --buffer kept")[2] == 1
    assert easel.render(plugin, "--frames 2 --set times=1 --buffer kept").tolist() == [1, 0, 0, 101]
    assert easel.render(plugin, "--frames 3 --buffer fresh").tolist() == [7]
    assert "would repeat -2 times" in easel.refuses(plugin, "--set times=-1")


def test_structs_and_constants_are_filled_by_field(easel):
    settings = """
        size = [2, 1]
        params = { gain = 3, tint = [1, 2] }
        buffers.cells = { element_bytes = 12 }
        [[passes]]
        kernel = "prepare"
        target = "cells"
        once = true
        [[passes]]
        kernel = "paint"
        args.image = { data = "screen", width = "width" }
        args.light = { on = true, at = [1, "tint.y * 10", 3], steps = "tint + 1" }
        args.table = [0.5, "gain / 2"]
    """
    code = """
        struct Cell { short id; float weight; char flag; };
        struct Image { float4* data; int width; };
        struct Light { bool on; float3 at; int steps[2]; };
        __constant__ float gain, table[2];
        __constant__ Light light;
        __device__ Cell prepare(int at) { return {short(at + 5), 0.25f, 1}; }
        __global__ void paint(Image image, const Cell* cells) {
            const int i = threadIdx.x;
            image.data[i] = {gain * image.width, light.on * light.at.y + light.steps[1], table[i], cells[i].id + cells[i].weight};
        }"""
    assert easel.render(easel.write("a.cu", code, settings)).tolist() == [[[6, 23, 0.5, 5.25], [6, 23, 1.5, 6.25]]]
    partial = easel.write("b.cu", code, settings.replace("on = true, ", ""))
    assert 'needs a value for its field "on"' in easel.refuses(partial)


def test_sizes_round_up_and_a_volume_is_covered(easel):
    settings = """
        size = [7, 5]
        params.layers = 3
        buffers.volume.size = ["screen.size / 2", "layers"]
        passes = [{ kernel = "mark", target = "volume" }, { kernel = "twice", target = "volume" }]
    """
    code = """
        __device__ int mark(int3 at, int depth) { return at.x + 10 * at.y + 100 * at.z + 1000 * depth; }
        __global__ void twice(int* volume, int3 size) {
            const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
            volume[((blockIdx.z * blockDim.z + threadIdx.z) * size.y + y) * size.x + x] *= 2;
        }"""
    z, y, x = np.mgrid[:3, :3, :4]
    got = easel.render(easel.write("a.cu", code, settings), "--buffer volume")
    assert np.array_equal(got, 2 * (x + 10 * y + 100 * z + 3000))


def test_the_view_and_the_camera_start_where_the_settings_say(easel):
    view = easel.write("v.cu", "__device__ double4 pixel(double4 view) { return view; }", "view = [1, 2, 3, 6]")
    assert easel.render(view, "--size 4x1")[0, 0].tolist() == [1, 2, 3, 6]
    assert easel.render(view, "--size 4x1 --set view=0,0,1e-9,5")[0, 0].tolist() == [0, 0, 1e-9, 5]
    easel.write("v.toml", 'source = "v.cu"\nview = [1, 2, 3, 6]\nsquare_pixels = true')
    assert easel.render("v.toml", "--size 4x1")[0, 0].tolist() == [-6, 2, 10, 6]

    settings = """
        camera = { target = [0, 1, 0], distance = 2, yaw = 90, fov = 90 }
        passes = [{ args = { rows = "camera.to_world" } }]
    """
    code = """#include <easel/kernel.h>
        struct Rows { float4 m[3]; };
        __device__ float3 pixel(int at, easel::Camera camera, Rows rows) {
            if (at == 0) return camera.position();
            return at == 1 ? camera.direction({1, 0.5f}, {1, 1}) : float3{rows.m[0].w, rows.m[1].w, rows.m[2].x};
        }"""
    expected = [[2, 1, 0], [-(0.5**0.5), 0, -(0.5**0.5)], [2, 1, -1]]
    np.testing.assert_allclose(easel.render(easel.write("c.cu", code, settings), "--size 3x1")[0], expected, atol=1e-6)


def test_inputs_arrive_as_floats_unless_a_format_is_given(easel):
    photo = np.random.default_rng(1).integers(0, 256, (3, 5, 3), np.uint8)
    Image.fromarray(photo).save(easel.folder / "photo.png")
    np.save(easel.folder / "rgb.npy", photo.astype(np.int16))
    (easel.folder / "table.csv").write_text("a;b\n1,5;2\n3;4\n")
    sampled = (
        "__device__ float4 pixel(int2 at, cudaTextureObject_t a) { return tex2D<float4>(a, at.x + .5f, at.y + .5f); }"
    )
    plugin = easel.write("a.cu", sampled, 'size = "a.size"')
    opaque = np.dstack([photo, np.full((3, 5), 255)])
    np.testing.assert_allclose(easel.render(plugin, "--input a=photo.png"), opaque / 255, atol=1e-7)
    assert np.array_equal(easel.render(plugin, "--input a=rgb.npy"), np.dstack([photo, np.ones((3, 5))]))

    settings = 'size = "a.size"\ninputs.a = { file = "../photo.png", format = "rgba8" }'
    raw = easel.write("sub/b.cu", "__device__ uchar4 pixel(int at, const uchar4* a) { return a[at]; }", settings)
    assert np.array_equal(easel.render(raw), opaque)

    settings = 'size = "a.size"\nbuffers.a.file = "table.csv"'
    counted = easel.write("c.cu", "__device__ float pixel(int at, float* a) { return a[at] += 1; }", settings)
    assert easel.render(counted, "--frames 2").tolist() == [[3.5, 4], [5, 6]]
    assert "table.csv" in easel.stderr


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("float pixel(const int* a) { return *a; }", 'fits neither the format of "a", r32f, nor one of its channels'),
        ("float pixel(float a) { return a; }", "arrives as a pointer, a texture or a surface"),
        ("float pixel(cudaTextureObject_t a) { return tex2D<int>(a, 0, 0); }", "samples whole numbers"),
        ("float pixel(cudaTextureObject_t a) { return tex3D<float>(a, 0, 0, 0); }", "texture of other dimensions"),
        ("float pixel(const float* a, const float* b) { return *a + *b; }", "add [inputs.b]"),
    ],
)
def test_an_input_that_does_not_fit_is_an_error(easel, code, message):
    np.save(easel.folder / "a.npy", np.ones((5, 6)))
    assert message in easel.refuses(easel.write("a.cu", "__device__ " + code, "[inputs.a]"), "--input a=a.npy")


def test_an_input_needs_a_file_and_is_never_overwritten(cpu):
    plugin = cpu.write("a.cu", "__device__ float pixel(const float* a) { return 2 * *a; }", "[inputs.a]")
    assert "use --input a=FILE" in cpu.refuses(plugin)
    np.save(cpu.folder / "a.npy", np.ones((5, 6)))
    cpu.run("render", plugin, "--backend", "cpu", "--input", "a=a.npy", "-o", "./a.npy", status=2)
    assert np.array_equal(np.load(cpu.folder / "a.npy"), np.ones((5, 6)))


def test_display_settings_change_pictures_and_not_values(cpu):
    code = "__device__ float4 pixel(int at) { return {2.0f * at + 1, 0.5f, 0, 0.2f}; }"

    def shown(settings):
        return cpu.render(cpu.write("a.cu", code, "size = [2, 1]\n" + settings), output="a.png")[0]

    assert shown("alpha = true\nrange = [0, 4]").tolist() == [[64, 32, 0, 51], [191, 32, 0, 51]]
    srgb = np.round(255 * (1.055 * np.array([1 / 2, 3 / 4]) ** (1 / 2.4) - 0.055))
    assert np.array_equal(shown('tonemap = "reinhard"')[:, 0], srgb)
    # The ends of Matplotlib's viridis.
    assert np.abs(shown('colormap = "viridis"\nrange = [1, 3]') - [[68, 1, 84, 255], [253, 231, 37, 255]]).max() <= 2
    np.testing.assert_allclose(cpu.render("a.cu")[0], channels(np.array([1, 3]), 0.5, 0, 0.2))
