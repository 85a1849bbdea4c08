"""OpenCL plugins, and the program that shows the library's executor. The same bodies run on PoCL and on a GPU."""

import re
import subprocess

import numpy as np
import pytest
from driver import BIN, Easel, channels

Y, X = np.mgrid[:6, :12]
SIZE = "--size 12x6"
XY = "const int x = get_global_id(0), y = get_global_id(1);"


def test_the_example_program_computes_pi(opencl):
    output = subprocess.run([BIN / "easel-opencl"], capture_output=True, text=True, check=True, timeout=120).stdout
    assert float(output.split("pi is ")[1].split()[0]) == pytest.approx(np.pi, abs=1e-4)


def test_buffers_ping_pong_and_a_kernel_that_uses_only_x_gets_every_element(opencl):
    settings = """
        [buffers.count]
        [[passes]]
        kernel = "grow"
        target = "count"
        repeat = 3
        args = { old = "count.previous", new = "count" }
        [[passes]]
        kernel = "show"
        args = { in = "count" }
    """
    code = """
        #define AXIS(n) get_global_id(n)
        int row(void) { return AXIS(1); }
        kernel void grow(global const int* old, global int* new, int width) {
            const int row = AXIS(0);
            new[row] = 2 * old[row] + row;
        }
        kernel void show(constant int* in, global float3* out, int width) {
            out[row() * width + AXIS(0)] = (float3)(in[row() * width + AXIS(0)], AXIS(0), row());
        }
    """
    picture = opencl.render(opencl.write("a.cl", code, settings), SIZE + " --frames 2")
    np.testing.assert_array_equal(picture[..., :3], channels(63 * (Y * 12 + X), X, Y))
    assert "grow: it uses only the x index" in opencl.stderr
    assert "show: it uses only" not in opencl.stderr


def test_each_sampler_takes_the_settings_of_the_image_before_it(opencl):
    settings = """
        [buffers]
        line = { size = [4], format = "r32f", wrap = "border" }
        plane = { format = "r32f", filter = "linear" }
        volume = { size = [2, 2, 2], format = "r32f", wrap = "repeat", coordinates = "unit" }
        [[passes]]
        kernel = "number"
        target = "line"
        [[passes]]
        kernel = "number"
        target = "volume"
        [[passes]]
        kernel = "paint"
        target = "plane"
        [[passes]]
        kernel = "mix_them"
    """
    code = f"""
        float number(int at) {{ return at + 1; }}
        kernel void paint(write_only image2d_t out) {{ {XY} write_imagef(out, (int2)(x, y), (float4)(4 * x + y)); }}
        kernel void mix_them(read_only image1d_t line, sampler_t a, read_only image2d_t plane, global float4* out,
                             sampler_t b, read_only image3d_t volume, sampler_t c) {{
            {XY}
            out[y * 12 + x] = (float4)(read_imagef(line, a, x + 0.75f).x,
                                       read_imagef(plane, b, (float2)(x + 0.75f, y + 0.5f)).x,
                                       read_imagef(volume, c, (float4)(x * 0.5f + 0.25f, 0.25f, 0.75f, 0)).x, 1);
        }}
    """
    expected = channels(np.where(X < 4, X + 1, 0), np.minimum(4 * X + 1, 44) + Y, 5 + X % 2, 1)
    np.testing.assert_array_equal(opencl.render(opencl.write("a.cl", code, settings), SIZE), expected)


def test_local_memory_and_barriers_work_in_the_given_block(opencl):
    code = f"""
        kernel __attribute__((reqd_work_group_size(4, 2, 1))) void mirror(local float* given, global float* out) {{
            {XY}
            local float own[8];
            const int item = get_local_id(1) * 4 + get_local_id(0);
            given[item] = x;
            own[item] = 100 * y;
            barrier(CLK_LOCAL_MEM_FENCE);
            out[y * 12 + x] = given[7 - item] + own[7 - item];
        }}
    """
    plugin = opencl.write("a.cl", code, "[[passes]]\nshared_bytes = 32")
    np.testing.assert_array_equal(opencl.render(plugin, SIZE + " --block 4x2"), (X ^ 3) + 100 * (Y ^ 1))
    assert "add block = [4, 2]" in opencl.refuses(plugin, SIZE)
    assert "add shared_bytes" in opencl.refuses(opencl.write("a.cl", code), SIZE)


def test_typedefs_and_struct_fields_are_laid_out_by_the_compiler(opencl):
    settings = """
        [[passes]]
        args = { scene = { tag = 3, light = { at = [1, 2, 4], on = 1 }, weights = [5, 6, 7], mode = 9 }, gain = 0.5 }
    """
    code = """
        #ifdef __OPENCL_VERSION__
        typedef float real;
        #else
        typedef int real;
        #endif
        #define VECTOR(type, n) type##n
        #define KERNEL(name, ...) __kernel void name##_kernel(__VA_ARGS__)
        enum { COUNT = 1 + 2 };
        typedef struct Scene Scene;
        struct Light { VECTOR(float, 3) at; unsigned char on; };
        struct Scene { char tag; struct Light light; short weights[COUNT]; real mode __attribute__((aligned(16))); };
        typedef struct { real r, g, b; } Rgb;
        typedef global Rgb* Canvas;
        KERNEL(draw, const Scene scene, Canvas out, real gain) {
            out[get_global_id(0)] =
                (Rgb){scene.tag + gain, scene.light.at.z * scene.light.on, 10 * scene.weights[2] + scene.mode};
        }
    """
    picture = opencl.render(opencl.write("a.cl", code, settings), SIZE)
    np.testing.assert_array_equal(picture, channels(3.5 + 0 * X, 4, 79))


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", channels((X + 0.5) / 12, Y / 4, 0.25, 1)),
        ("--format rgba16f", channels((X + 0.5) / 12, Y / 4, 0.25, 1)),
        ("--format bgra8", np.floor(255 * channels(0.25, np.minimum(Y / 4, 1), (X + 0.5) / 12, 1) + 0.5)),
    ],
    ids=["as it is", "half", "bgra8"],
)
def test_a_pixel_function_fills_its_target(opencl, flags, expected):
    code = """
        static float3 pixel(float2 uv, uint2 at, bool on, float time) { return (float3)(uv.x, at.y / 4.f, on * time); }
    """
    picture = opencl.render(opencl.write("a.cl", code), f"{SIZE} --time 0.25 {flags}")
    np.testing.assert_allclose(picture, expected, atol=1e-3)


def test_an_image_used_with_the_wrong_kind_of_number_is_refused(opencl):
    code = f"""
        void put(int x, int y, write_only image2d_t to) {{ write_imageui(to, (int2)(x, y), (uint4)(x, y, 7, 255)); }}
        kernel void draw(write_only image2d_t out) {{ {XY} put(x, y, out); }}
    """
    plugin = opencl.write("a.cl", code)
    assert re.search(r'a\.cl:3: .*write_imageui.*format = "rgba8u"', opencl.refuses(plugin, SIZE))
    np.testing.assert_array_equal(opencl.render(plugin, SIZE + " --format rgba8u"), channels(X, Y, 7, 255))


def test_files_headers_and_defines_make_one_unit_and_an_edited_header_is_seen(opencl):
    toml = 'source = ["first.cl", "main.cl"]\ninclude = ["my headers"]\ndefines = ["GAIN=10"]\nfast_math = true'
    opencl.write("a.toml", toml)
    opencl.write("first.cl", '#define HEADER "level.h"\n#include HEADER\n#if 0\n#include <absent.h> don\'t\n#endif')
    (opencl.folder / "main.cl").write_bytes(
        b"\xef\xbb\xbf// caf\xe9\r\n#include <level.h> /* two\r\nlines */\r\n#ifdef __FAST_RELAXED_MATH__\r\n"
        b"kernel void k(global float* out) { out[get_global_id(0)] = GAIN * \\\r\n level(); }\r\n#endif"
    )
    for level in (1, 2):
        opencl.write("my headers/level.h", f'#pragma once\n#include "level.h"\nfloat level() {{ return {level}; }}')
        assert (opencl.render("a.toml", SIZE) == 10 * level).all()


def test_errors_name_the_users_file_and_line(opencl):
    opencl.write("inc/bad.h", "/* one\n   two */\nfloat f() { return oops; }\n")
    plugin = opencl.write("a.cl", '#include "inc/bad.h"\n\nkernel void k(global float* out) { *out = typo; }', "")
    message = opencl.refuses(plugin)
    assert "inc/bad.h:3: error: use of undeclared identifier 'oops'" in message
    assert "a.cl:6: error: use of undeclared identifier 'typo'" in message
    assert "b.cl:2: error: cannot find the header" in opencl.refuses(opencl.write("b.cl", '\n#include "absent.h"'))


def test_a_write_past_the_end_is_reported(opencl):
    plugin = opencl.write("a.cl", "kernel void k(global float* out) { out[get_global_id(0) + 1] = 1; }")
    assert '"k" wrote past the end of "screen"' in opencl.refuses(plugin, SIZE)


@pytest.mark.parametrize("side", [192, 256, 512])
def test_a_write_beyond_the_guard_band_is_a_fault_on_the_cpu(tmp_path, monkeypatch, side):
    monkeypatch.setenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd")
    opencl = Easel(tmp_path, "opencl")
    plugin = opencl.write("a.cl", "kernel void k(global char* out) { vstore3((char3)(7), get_global_id(0), out); }")
    assert 'the pass "k" was stopped by a bad address' in opencl.refuses(plugin, f"--size {side}x{side}")


@pytest.mark.gpu
@pytest.mark.stray
def test_a_fault_names_its_pass(tmp_path):
    opencl = Easel(tmp_path, "opencl")
    code = """
        kernel void before(global float* out) { out[get_global_id(0)] = 1; }
        kernel void stray(global float* out) { out[get_global_id(0) + (1L << 40)] = 1; }
        kernel void after(global float* out) { out[get_global_id(0)] = 2; }
    """
    plugin = opencl.write("a.cl", code, '[[passes]]\nkernel = ["before", "stray", "after"]')
    assert 'the pass "stray" was stopped by a bad address' in opencl.refuses(plugin, SIZE)


def test_the_back_end_follows_the_language(tmp_path):
    opencl = Easel(tmp_path, "opencl")
    plugin = opencl.write("a.cl", "float pixel(int at) { return at; }")
    np.testing.assert_array_equal(Easel(tmp_path, "auto").render(plugin, SIZE), Y * 12 + X)
    assert "use --backend opencl" in Easel(tmp_path, "cpu").refuses(plugin)
    assert "use --backend cuda or cpu" in opencl.refuses("gradient")
    assert "there is no OpenCL device 99; 0 is " in opencl.refuses(plugin, "--device 99")
    opencl.run("render", plugin, "-o", "none.npy", status=1, OCL_ICD_VENDORS=str(tmp_path))
    assert "pocl-opencl-icd" in opencl.stderr


def test_later_opencl_c_is_built_as_such(opencl):
    code = "kernel void k(global int* out) { work_group_barrier(CLK_LOCAL_MEM_FENCE); out[get_global_linear_id()] = get_global_linear_id(); }"
    assert np.array_equal(opencl.render(opencl.write("a.cl", code), SIZE), 12 * Y + X)


def test_a_reset_restarts_the_variables_of_later_opencl_c(opencl):
    opencl.write("a.cl", "global int runs;\nkernel void k(global int* out) { out[0] = ++runs; }")
    assert opencl.render("a.cl", "--size 2x1 --grid 1 --block 1 --frames 3")[0, 0] == 3
    assert opencl.render("a.cl", "--size 1x1 --frames 2 --independent -o f_%d.npy").item() == 1


def test_a_cache_that_pocl_cannot_make_is_named(cpu):
    (cpu.folder / "file").touch()
    environment = {"OCL_ICD_VENDORS": "/etc/OpenCL/vendors/pocl.icd", "POCL_CACHE_DIR": str(cpu.folder / "file/cache")}
    cpu.run("render", cpu.write("a.cl", "float pixel() { return 1; }"), "-o", "a.npy", status=1, **environment)
    assert "PoCL is installed" in cpu.stderr and "POCL_CACHE_DIR" in cpu.stderr
