"""Whatever Easel assumes about code and data, it says; and a flag can say otherwise."""

import re

import numpy as np
import pytest
import tomllib
from driver import read_picture
from PIL import Image

NAMES = "__device__ float4 pixel(float t, int count, int width, int w, int iteration) { return {t, 1.f * count, 1.f * w, 1.f * iteration}; }"
PAINT = "__global__ void paint(float* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 2; }\n"


def copier(easel, kind, settings='size = "d.size"'):
    return easel.write("a.cu", f"__device__ {kind} pixel(int at, const {kind}* d) {{ return d[at]; }}", settings)


def test_a_name_that_a_built_in_takes_is_reported_and_set_wins(cpu):
    cpu.write("a.cu", NAMES)
    assert cpu.render("a.cu", "--size 3x1 --time 2")[0, 0].tolist() == [2, 3, 3, 0]
    for name in ("t", "count", "w", "iteration"):
        assert f"--set {name}=VALUE" in cpu.stderr
    assert '"width"' not in cpu.stderr

    flags = "--size 3x1 --set t=0.5 --set count=6 --set w=7 --set iteration=8 --save-preset p.toml"
    assert cpu.render("a.cu", flags)[0, 0].tolist() == [0.5, 6, 7, 8]
    assert "built-in" not in cpu.stderr
    assert cpu.render("a.cu", "--size 3x1 --preset p.toml")[0, 0].tolist() == [0.5, 6, 7, 8]
    said = cpu.refuses("a.cu", "--set width=4", status=2)
    assert "gets the built-in width" in said and "--size WxH" in said


def test_other_names_for_the_extent_get_a_hint(cpu):
    code = "__device__ float pixel(int cols, int num_rows, int nx, int max_y, int steps) { return cols + num_rows + nx + max_y + steps; }"
    said = cpu.run("info", cpu.write("a.cu", code), "--backend", "cpu")
    for hint in ("cols=width", "num_rows=height", "nx=width", "max_y=height", "steps=NAME"):
        assert f"--arg {hint}" in said


def test_binding_an_argument_over_its_parameter_points_to_set(cpu):
    cpu.write("a.cu", "__device__ float pixel(float gain) { return gain; }", "params.gain = 1.0")
    assert "use --set gain=3" in cpu.refuses("a.cu", "--arg gain=3", status=2)


def test_the_entry_point_is_the_files_own_and_a_choice_is_reported(easel):
    easel.write("tools.h", "__global__ void tool(int*) {}\n__global__ void tool(short*) {}")
    assert easel.render(easel.write("a.cu", '#include "tools.h"\n' + PAINT), "--size 1x1").item() == 2
    assert '"paint" is taken as the entry point' in easel.stderr
    assert easel.render(easel.write("b.cu", "__device__ float pixel() { return 1; }\n" + PAINT), "--size 1x1") == 1
    assert "and not paint; --kernel" in easel.stderr


def test_texel_coordinates_are_a_guess_that_a_flag_changes(easel):
    np.save(easel.folder / "d.npy", np.float32([[1, 2]]))
    code = "__device__ float pixel(float2 uv, cudaTextureObject_t d) { return tex2D<float>(d, uv.x, uv.y); }"
    flags = "--size 2x1 --input d=d.npy"
    assert easel.render(easel.write("a.cu", code), flags).tolist() == [[1, 1]]
    assert "--input d.coordinates=unit" in easel.stderr
    assert easel.render("a.cu", flags + " --input d.coordinates=unit").tolist() == [[1, 2]]
    assert easel.stderr == ""


def test_a_pictures_channels_are_not_repeated_or_dropped_without_a_word(cpu):
    Image.fromarray(np.uint8([[0, 51, 255]])).save(cpu.folder / "grey.png")
    Image.fromarray(np.uint8([[[0, 255, 0], [255, 0, 0]]])).save(cpu.folder / "colour.png")
    plugin = copier(cpu, "float")
    cpu.render(plugin, "--input d=grey.png")
    assert "4 numbers for each pixel" in cpu.stderr and "--input d.format=r32f" in cpu.stderr
    assert np.allclose(cpu.render(plugin, "--input d=grey.png --input d.format=r32f"), [[0, 0.2, 1]])
    assert cpu.stderr == ""
    assert cpu.render(plugin, "--input d=colour.png --input d.format=r32f").tolist() == [[0, 1]]
    assert "green and blue are dropped" in cpu.stderr


@pytest.mark.parametrize(
    ("kind", "name", "values"),
    [
        ("int", "d.npy", np.int32([[2**31 - 1, -5]])),
        ("double", "d.npy", np.float64([[1 + 1e-12, 3]])),
        ("uchar4", "d.png", np.uint8([[[1, 2, 3, 4], [5, 6, 7, 8]]])),
        ("uchar3", "d.png", np.uint8([[[1, 2, 3], [5, 6, 7]]])),
        ("unsigned char", "d.png", np.uint8([[3, 200]])),
    ],
)
def test_a_pointer_of_the_files_own_type_gets_its_values(cpu, kind, name, values):
    np.save(cpu.folder / name, values) if name == "d.npy" else Image.fromarray(values).save(cpu.folder / name)
    got = cpu.render(copier(cpu, kind), f"--input d={name}")
    assert got.dtype == values.dtype and np.array_equal(got, values)
    assert "warning" not in cpu.stderr


@pytest.mark.parametrize(
    ("values", "flags", "words"),
    [
        (np.float64([[0.1, 0.5]]), "", None),
        (np.int64([[1, 2**24]]), "", None),
        (np.float64([[1 / 3, 5]]), "", "are rounded as 32-bit floats"),
        (np.float64([[1 / 3, 5]]), "--input d.format=r32f", None),
        (np.int32([[0, 2**24 + 1]]), "", "16777217 becomes 16777216"),
        (np.int64([[2**60, 2**60 + 1]]), "--input d.format=r32f", "lose their differences"),
    ],
)
def test_values_that_change_as_floats_are_reported(cpu, values, flags, words):
    np.save(cpu.folder / "d.npy", values)
    assert np.array_equal(cpu.render(copier(cpu, "float"), "--input d=d.npy " + flags), values.astype(np.float32))
    assert words in cpu.stderr if words else cpu.stderr == ""


@pytest.mark.parametrize(
    "make",
    [lambda v: 1.7e9 + v, lambda v: 17 * 10**17 + v, lambda v: 1e-60 * v, lambda v: np.float32((v - 7.5) * 4.4e37)],
)
def test_heatmap_keeps_the_differences_between_values(easel, make):
    steps = np.arange(16).reshape(4, 4)
    np.save(easel.folder / "plain.npy", np.float32(steps))
    np.save(easel.folder / "wide.npy", make(steps))
    plain, wide = (easel.render("heatmap", f"--size 16x16 --input matrix={m}.npy", "a.png") for m in ("plain", "wide"))
    assert len(np.unique(plain[..., 1])) > 16 and abs(wide - plain).max() <= 1


def test_an_input_of_another_size_is_reported_unless_the_code_is_told(cpu):
    np.save(cpu.folder / "d.npy", np.arange(32 * 20, dtype=np.float32).reshape(20, 32))
    cpu.write("a.cu", "__device__ float pixel(int2 at, const float* d, int width) { return d[at.y * width + at.x]; }")
    cpu.render("a.cu", "--input d=d.npy --size 16x16")
    assert '"d" is 32x20 and the target is 16x16' in cpu.stderr and "--size 32x20" in cpu.stderr
    for flags in ("--size 32x20", "--size 16x16 --arg width=d.width"):
        cpu.render("a.cu", "--input d=d.npy " + flags)
        assert cpu.stderr == ""


def test_a_variable_that_only_idle_code_sets_is_reported(easel):
    code = """__device__ float gain, table[4], zoom = 1, fixed = 2, filled[2];
        __constant__ float scale[2] = {1, 2};
        __device__ int hits;
        __managed__ float shared_gain;
        __device__ float first(const float* values) { return values[0]; }
        __global__ void fill() { filled[threadIdx.x] = 1; }
        __global__ void k(float* out) {
            atomicAdd(&hits, 1);
            out[0] = gain + first(table) * shared_gain + zoom * fixed * scale[1] + filled[0];
        }
        int main() {
            const float zeros[4] = {};
            shared_gain = 2;
            cudaMemcpyToSymbol(gain, zeros, 4);
            cudaMemcpyToSymbol(table, zeros, 16);
            cudaMemcpyToSymbol(zoom, zeros, 4);
            cudaMemcpyToSymbol(scale, zeros, 8);
            cudaMemcpyToSymbol(hits, zeros, 4);
        }"""
    assert easel.render(easel.write("a.cu", code), "--size 1x1 --kernel k").item() == 4
    said = dict(re.findall(r'sets the variable "(\w+)", so "k" reads (\w+)', easel.stderr))
    assert said == dict.fromkeys(["gain", "table", "shared_gain", "filled"], "zeros") | {"zoom": "its", "scale": "its"}
    assert 'only the kernel "fill", which no pass runs' in easel.stderr


@pytest.mark.parametrize("pointer", ["const float*", "float*"])
def test_a_buffer_that_nothing_fills_is_reported(cpu, pointer):
    code = f"__device__ float pixel(int at, {pointer} palette) {{ return at + palette[0]; }}"
    cpu.write("a.cu", code, 'buffers.palette = { size = [1], format = "r32f" }')
    cpu.render("a.cu", "--size 2x1")
    assert cpu.stderr.count('nothing has filled the buffer "palette"') == 1
    cpu.render("a.cu", "--size 2x1 --input palette.partial=true")
    assert cpu.stderr == ""


def test_a_pass_that_writes_over_the_users_file_is_reported(cpu):
    np.save(cpu.folder / "d.npy", np.float32([[1, 2]]))
    settings = """
        size = [2, 1]
        buffers.field = {}
        passes = [{ kernel = "start", target = "field", once = true }, { kernel = "show" }]
    """
    code = """__device__ float start(int at) { return 7 + at; }
        __device__ float show(int at, const float* field) { return field[at]; }"""
    assert cpu.render(cpu.write("a.cu", code, settings), "--input field=d.npy").tolist() == [[7, 8]]
    assert 'the pass "start" writes over what "field" has from d.npy' in cpu.stderr


def test_a_picture_that_other_code_made_is_reported(cpu):
    cpu.write("level.h", "#define LEVEL 0.2f")
    cpu.render(
        cpu.write("a.cu", '#include "level.h"\n__device__ float pixel() { return LEVEL; }'), "--size 1x1", "a.png"
    )
    cpu.render("a.cu", "--size 1x1 --preset a.png", "b.png")
    assert cpu.stderr == ""
    cpu.write("level.h", "#define LEVEL 0.4f")
    cpu.render("a.cu", "--size 1x1 --preset a.png", "b.png")
    assert "a.png was made with other code" in cpu.stderr


def test_flags_stand_in_for_settings_and_reach_the_written_ones(cpu):
    (cpu.folder / "d.txt").write_text("9|9|9\n9|10|30\n")
    flags = "--input d=d.txt --input d.delimiter=| --input d.skip_rows=1 --input d.skip_columns=1 --range 10,30 --colormap viridis"
    shown = cpu.render(copier(cpu, "float"), flags, "a.png")
    assert abs(shown[0, :, :3] - [[68, 1, 84], [253, 231, 37]]).max() <= 4
    (cpu.folder / "a.toml").write_text(cpu.run("info", "a.cu", "--toml", "--backend", "cpu", *flags.split()))
    assert tomllib.loads((cpu.folder / "a.toml").read_text())["inputs"]["d"]["delimiter"] == "|"
    cpu.render("a.toml", output="b.png")
    assert np.array_equal(read_picture(cpu.folder / "b.png"), shown)

    np.uint16([1, 2, 3, 4, 5, 6]).tofile(cpu.folder / "d.bin")
    got = cpu.render(copier(cpu, "unsigned short"), "--input d=d.bin --input d.size=3x2 --input d.format=r16u")
    assert got.tolist() == [[1, 2, 3], [4, 5, 6]]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--range 1,1", "two different numbers"),
        ("--colormap virdis", '"viridis"'),
        ("--input matrix.formt=r8", '"format"'),
        ("--input matrix.wrap=repeat", "needs coordinates"),
        ("--input matrix.file=a.npy", "matrix=a.npy"),
    ],
)
def test_a_wrong_flag_is_named(cpu, flags, words):
    said = cpu.refuses("heatmap", flags, status=2)
    assert said.startswith(f"easel: {flags.split()[0]}: ") and words in said


def test_an_array_with_its_channels_first_is_explained_where_it_does_not_fit(cpu):
    np.save(cpu.folder / "d.npy", np.zeros((3, 8, 8), np.float32))
    assert "moveaxis" in cpu.refuses(copier(cpu, "float"), "--input d=d.npy")


def test_a_texture_of_whole_numbers_gets_the_files_own(easel):
    values = np.uint8([[[1, 2, 3, 4], [5, 6, 7, 8]]])
    Image.fromarray(values).save(easel.folder / "d.png")
    code = "__device__ uchar4 pixel(int at, cudaTextureObject_t d) { return tex2D<uchar4>(d, at + 0.5f, 0.5f); }"
    assert np.array_equal(easel.render(easel.write("a.cu", code), "--size 2x1 --input d=d.png"), values)


def test_the_imaginary_part_is_not_dropped_without_a_word(cpu):
    np.save(cpu.folder / "d.npy", np.complex64([[1 + 2j, 3j]]))
    assert cpu.render(copier(cpu, "float"), "--input d=d.npy --input d.format=r32f").tolist() == [[1, 0]]
    assert "imaginary part" in cpu.stderr


def test_integers_that_a_double_cannot_hold_are_reported(cpu):
    (cpu.folder / "d.csv").write_text(f"{2**60},{2**60 + 1}\n")
    cpu.render(copier(cpu, "double"), "--input d=d.csv")
    assert "beyond 2^53 are rounded" in cpu.stderr and str(2**60 + 1) in cpu.stderr
    np.save(cpu.folder / "d.npy", np.int64([[2**60, 2**60 + 1]]))
    cpu.render(copier(cpu, "long long"), "--input d=d.npy", "a.png")
    assert "beyond a double's 53 bits" in cpu.stderr


def test_a_flag_does_not_silence_the_guesses_about_a_file_with_no_settings(cpu):
    cpu.render(cpu.write("a.cu", "__global__ void k(float* out, float dt) { *out = dt; }"), "--size 1x1 --range 0,2")
    assert '"dt" is taken as the built-in dt' in cpu.stderr and "taken to be r32f" in cpu.stderr
