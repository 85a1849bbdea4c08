"""A data file in place of a plugin, and the names of data that are not just a file's."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

FIELD = np.arange(35, dtype=np.float32).reshape(5, 7) * 1.5 - 20


def nrrd_header(array, kind, *fields):
    sizes = " ".join(map(str, reversed(array.shape)))
    lines = [f"type: {kind}", f"dimension: {array.ndim}", f"sizes: {sizes}", "encoding: raw", "endian: little", *fields]
    return "\n".join(["NRRD0004", *lines, "", ""]).encode()


def test_a_2d_array_is_a_screen_of_its_own_size_and_values(easel):
    np.save(easel.folder / "field.npy", FIELD)
    Image.fromarray(FIELD).save(easel.folder / "field.tif")
    np.savez_compressed(easel.folder / "both.npz", field=FIELD, fine=1e9 + FIELD.astype(float) / 3)
    for name in ("field.npy", "field.tif", "both.npz:field"):
        assert_array_equal(easel.render(name), FIELD)
        assert f"note: {name} is data, not a plugin: 7x5 r32f" in easel.stderr
        assert "warning" not in easel.stderr
    assert_array_equal(easel.render("both.npz:fine"), 1e9 + FIELD.astype(float) / 3)

    assert_allclose(easel.render("field.npy", output="a.png")[0, 0, :3], (68, 1, 84), atol=4)
    grey = easel.render("field.npy", "--colormap grey --range=-20,82", "a.png")[..., 0]
    assert_allclose(grey, (FIELD + 20) * 2.5, atol=0.51)


def test_colours_are_shown_as_they_are_and_vectors_by_their_length(easel):
    photo = np.random.default_rng(1).integers(10, 200, (5, 7, 4), dtype=np.uint8)
    Image.fromarray(photo).save(easel.folder / "photo.png")
    assert_array_equal(easel.render("photo.png", output="a.png"), photo)
    np.save(easel.folder / "waves.npy", (FIELD + 2j).astype(np.complex64))
    assert_allclose(easel.render("waves.npy"), np.hypot(FIELD, 2), rtol=1e-6)
    assert_array_equal(easel.render("waves.npy", "--set show=x"), FIELD)


@pytest.mark.parametrize(
    ("values", "flags"), [(np.linspace(3, 5, 1000), ""), (np.arange(256, dtype=np.uint8), "--input data.format=r8")]
)
def test_a_1d_array_is_a_line(easel, values, flags):
    np.save(easel.folder / "ramp.npy", values)
    darkness = 1 - easel.render("ramp.npy", f"--size 110x110 {flags}")[..., 0]
    rows = (darkness * (np.arange(110) + 0.5)[:, None]).sum(0) / darkness.sum(0)
    assert_allclose(rows, 105 - (np.arange(110) + 0.5) * 100 / 110, atol=1)


def test_a_volume_has_the_proportions_of_its_spacing(easel):
    block = np.pad(np.full((14, 14, 14), 200, np.uint8), 1)

    def width_over_height(name):
        lit = easel.render(name, "--size 96x96 --set camera=0,0,0,30,0,0,5").max(-1) > 0.2
        return lit.any(0).sum() / lit.any(1).sum()

    (easel.folder / "wide.nrrd").write_bytes(nrrd_header(block, "uint8", "spacings: 3 1 1") + block.tobytes())
    assert width_over_height("wide.nrrd") == pytest.approx(3, rel=0.15)
    assert "voxels of 3 x 1 x 1" in easel.stderr
    for z, image in enumerate(block):
        Image.fromarray(image).save(easel.folder / f"slice_{z:03d}.png")
    assert width_over_height("slice_%03d.png") == pytest.approx(1, rel=0.05)

    easel.run("render", "slice_%03d.png", "--backend", easel.backend, "-o", "slice_003.png", status=2)
    assert_array_equal(Image.open(easel.folder / "slice_003.png"), block[3])


def test_info_has_the_title_and_writes_settings_with_the_axes(cpu):
    header = nrrd_header(FIELD, "float", "spacings: 2 4", 'units: "mm" "s"')
    (cpu.folder / "scan.nrrd").write_bytes(header + FIELD.tobytes())
    info = json.loads(cpu.run("info", "scan.nrrd", "--backend", "cpu", "--json"))
    assert info["title"] == "scan.nrrd"
    settings = cpu.run("info", "scan.nrrd", "--backend", "cpu", "--toml")
    assert 'x = [-1.0, 13.0], x_label = "x (mm)", y = [-2.0, 18.0], y_label = "y (s)"' in settings
    assert_array_equal(cpu.render(cpu.write("scan.toml", settings)), FIELD)


def test_a_file_that_cannot_be_shown_says_why(cpu):
    np.savez(cpu.folder / "both.npz", u=FIELD, v=FIELD)
    assert "2 arrays: u, v; name one, as in both.npz:u" in cpu.refuses("both.npz")
    cpu.run("info", "both.npz:w", "--backend", "cpu", status=1)
    assert 'no array "w"' in cpu.stderr
    assert "no such file" in cpu.refuses("slice_%03d.png")
    assert "a plugin is a .cu, .cl or .toml file" in cpu.refuses(cpu.write("main.cpp", "int main() {}"))
    FIELD.tofile(cpu.folder / "bare.raw")
    assert "--input data.size=" in cpu.refuses("bare.raw")
    assert_array_equal(cpu.render("bare.raw", "--input data.size=7x5 --input data.format=r32f"), FIELD)


@pytest.mark.window
def test_saving_any_file_behind_a_name_reloads_it(cpu, open_window):
    def shows(level):
        window.wait_for(lambda picture: tuple(picture[300, 400]) == (level,) * 3, f"the grey {level}")

    def save(number, level):
        np.full((9, 12), level, np.float32).tofile(cpu.folder / f"{number}.raw")

    def name_data(number):
        header = nrrd_header(np.zeros((9, 12)), "float", f"data file: {number}.raw")
        (cpu.folder / "scan.nhdr").write_bytes(header)

    save(1, 40)
    name_data(1)
    window = open_window(cpu, "scan.nhdr", "--colormap", "grey", "--range", "0,255")
    shows(40)
    save(1, 80)
    shows(80)
    save(2, 120)
    name_data(2)
    shows(120)
    window.close()
