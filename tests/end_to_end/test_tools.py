"""`info`, `new`, presets, and the code in the manual."""

import json
import re

import numpy as np
import pytest
from driver import ROOT, Easel

FOREIGN = """
__global__ void shade(int rows, float scale, unsigned char* out, int w) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < 4 * w * rows) out[i] = scale * i + OFFSET;
}"""
FLAGS = ["--size", "8x4", "--arg", "rows=height", "-D", "OFFSET=3", "--set", "scale=2", "--flip"]


def test_info_shows_bindings_guesses_and_launches(easel):
    command = ["info", easel.write("k.cu", FOREIGN), "--backend", easel.backend, *FLAGS]
    info = json.loads(easel.run(*command, "--json"))
    [kernel] = info["passes"][0]["kernels"]
    bindings = {argument["name"]: argument["binding"] for argument in kernel["arguments"]}
    assert bindings == {"rows": "height", "scale": "scale", "out": "screen", "w": "width"}
    assert (kernel["index"], kernel["block"], kernel["grid"]) == ("1d", [32, 1, 1], [1, 1, 1])
    assert info["params"] == [{"name": "scale", "type": "float", "default": 1, "value": 2, "guessed": True}]
    assert any("rgba8" in guess for guess in info["guesses"])
    assert re.search(r"int rows +height \(args\)", easel.run(*command))


def test_info_writes_settings_that_give_the_same_pixels_with_no_guess(cpu):
    cpu.write("else where/k.toml", cpu.run("info", cpu.write("k.cu", FOREIGN), "--backend", "cpu", "--toml", *FLAGS))
    expected = cpu.render("k.cu", " ".join(FLAGS), "a.png")
    assert expected.max() > 0 and np.array_equal(cpu.render("else where/k.toml", output="b.png"), expected)
    assert all("in the first frame" in line for line in cpu.stderr.splitlines())


def test_info_outlines_settings_for_code_that_cannot_run_without(cpu):
    other = "\n__constant__ float gain;\n__global__ void blur(float* to, const float* from) {}"
    outline = cpu.run("info", cpu.write("k.cu", FOREIGN + other), "--backend", "cpu", "--toml", *FLAGS, status=1)
    assert "several kernels" in cpu.stderr and "an outline to complete" in cpu.stderr
    assert "#   const float* from\n" in outline and "#   float gain\n" in outline
    chosen = '[[passes]]\nkernel = "shade"\nargs = { rows = "height", scale = 2 }'
    cpu.write("k.toml", outline.replace('# [[passes]]\n# kernel = "shade"\n# args = {}', chosen))
    expected = cpu.render("k.cu", " ".join([*FLAGS, "--kernel", "shade"]), "a.png")
    assert expected.max() > 0 and np.array_equal(cpu.render("k.toml", output="b.png"), expected)

    # Settings that exist are never replaced by less, and a compiler's error is no outline.
    assert cpu.run("info", cpu.write("k.cu", other * 2), "--backend", "cpu", "--toml", status=1) == ""
    assert cpu.run("info", cpu.write("k.cu", other, "flip = true"), "--backend", "cpu", "--toml", status=1) == ""


@pytest.mark.parametrize("template", ["pixel", "kernel", "simulation", "wave"])
def test_new_makes_a_plugin_that_runs_and_that_info_can_restate(easel, template):
    easel.run("new", "mine", "--from", template)
    picture = easel.render("mine.cu", "--size 96x64 --frames 2", "a.png")
    assert picture[..., :3].std() > 10 and "warning" not in easel.stderr
    easel.write("mine.toml", easel.run("info", "mine.cu", "--backend", easel.backend, "--toml"))
    assert np.abs(easel.render("mine.toml", "--size 96x64 --frames 2", "b.png") - picture).max() <= 1


@pytest.mark.parametrize("demo", ["heatmap", "convolve", "volume"])
def test_new_brings_a_demos_data_and_keeps_the_users_own(cpu, demo):
    (cpu.folder / "work").mkdir()
    cpu.run("new", "work/mine", "--from", demo)
    assert np.array_equal(cpu.render("work/mine.cu", "--size 48x32"), cpu.render(demo, "--size 48x32"))
    [data] = (cpu.folder / "work/data").iterdir()
    data.write_text("precious")
    assert f"Kept work/data/{data.name}" in cpu.run("new", "work/other", "--from", demo)
    assert data.read_text() == "precious"


def test_advice_on_a_table_says_where_its_settings_go(cpu):
    cpu.render("heatmap", "--size 16x16 --input matrix=" + cpu.write("a.csv", ",a,b\n0,5,6\n1,8,9\n"))
    assert "set `skip_columns` to 1" in cpu.stderr and "under [inputs.matrix]" in cpu.stderr
    assert "under [inputs.matrix]" in cpu.refuses("heatmap", "--input matrix=" + cpu.write("a.csv", "x,2020\n1,2\n"))
    cpu.render("heatmap", "--size 16x16 --input matrix=" + cpu.write("a.csv", "5,\n8,9\n"))
    assert "NaN" in cpu.stderr and "[inputs" not in cpu.stderr


def test_new_makes_an_opencl_plugin_and_overwrites_nothing(tmp_path):
    easel = Easel(tmp_path, "opencl")
    easel.run("new", "mine.cl")
    assert easel.render("mine.cl", "--size 96x64", "a.png")[..., 0].std() > 10
    easel.write("mine.cl", "precious")
    easel.run("new", "mine.cl", status=1)
    assert (tmp_path / "mine.cl").read_text() == "precious"
    easel.run("new", "other", "--from", "simulaton", status=2)
    assert 'did you mean "simulation"?' in easel.stderr


PRESET_SETTINGS = """
    size = [1, 1]
    params = { gain = { default = 1, max = 10 }, mode = { choices = ["a", "say \\"b\\""] }, on = false, shift = [0, 0] }
"""
PRESET_CODE = """__device__ double4 pixel(double gain, int mode, bool on, float2 shift, double4 view) {
    return {gain, mode + 10.0 * on, shift.y, view.z};
}"""
# Version 1, as released: this text must always open.
PRESET = """easel_preset = 1
view = [0, 0, 1e-12, 1]

[params]
gain = 0.1
mode = "say \\"b\\""
on = true
shift = [1, 2.5]
"""


def test_a_preset_is_saved_and_loaded_exactly(cpu):
    plugin = cpu.write("a.cu", PRESET_CODE, PRESET_SETTINGS)
    cpu.render(
        plugin, "--set gain=0.1 --set mode=1 --set on=1 --set shift=1,2.5 --set view=0,0,1e-12,1 --save-preset p.toml"
    )
    assert (cpu.folder / "p.toml").read_text() == PRESET
    assert cpu.render(plugin, "--preset p.toml").ravel().tolist() == [0.1, 11, 2.5, 1e-12]
    assert cpu.render(plugin, "--preset p.toml --set gain=3")[0, 0, 0] == 3
    assert "is not a preset" in cpu.refuses(plugin, "--save-preset a.cu")

    cpu.write("p.toml", PRESET + "gone = 4\n")
    assert cpu.render(plugin, "--preset p.toml")[0, 0, 0] == 0.1
    assert 'p.toml:9: the plugin has no parameter "gone"' in cpu.stderr
    for old, new, message in [
        ("gain = 0.1", "gain = 11", 'p.toml:5: parameter "gain" is 11'),
        ("preset = 1", "preset = 2", "this easel reads up to 1"),
        ("easel_preset = 1", "", "this is not a preset"),
    ]:
        cpu.write("p.toml", PRESET.replace(old, new))
        assert message in cpu.refuses(plugin, "--preset p.toml")


def examples():
    for page in ("README.md", "docs/plugins.md", "docs/tutorial.md"):
        blocks = re.findall(r"^```cpp\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)
        blocks = [block for block in blocks if "easel::Viewer" not in block]
        yield from (pytest.param(block, id=f"{page}-{number}") for number, block in enumerate(blocks))


@pytest.mark.parametrize("code", list(examples()))
def test_every_example_in_the_manual_draws_something(easel, code):
    picture = easel.render(easel.write("example.cu", code), "--size 160x96 --frames 20", "a.png")
    assert picture[..., :3].std(axis=(0, 1)).max() > 5 and "warning" not in easel.stderr


def test_the_tutorials_pond_is_symmetric_and_spreads_at_the_speed_it_says(easel):
    pond = easel.write("pond.cu", [case.values[0] for case in examples() if "tutorial" in case.id][-1])
    height = easel.render(pond, "--size 201x201 --frames 30 --buffer water")[..., 0]
    np.testing.assert_allclose(height, height.T, atol=1e-4)
    # 30 frames of 4 steps, at half a cell a step.
    assert abs(np.argmax(height[100, 100:]) - 60) <= 4
