"""Measures, and the several outputs of one render."""

import numpy as np
import pytest
from driver import read_picture

# Its values differ in every element, channel and frame, and a float could not hold their sum.
FIELD = """
    __device__ float3 fill(int2 at, int frame) { return {1e7f + at.x, -0.25f * at.y * (frame + 1), float(at.x * at.y % 7)}; }
    __device__ short count(int3 at) { return at.x - 10 * at.y + 100 * at.z; }
    __device__ float show(int2 at, int frame) { return at.x == 3 && frame == 2 ? NAN : at.x + frame; }"""
SETTINGS = """
    size = [7, 5]
    params.column = 2
    buffers = { field = { size = [301, 203] }, counts = { size = [4, 3, 2] } }
    passes = [{ kernel = "fill", target = "field" }, { kernel = "count", target = "counts" }, { kernel = "show" }]
    [measures]
    total = "sum(field.x)"
    low = "min(field.y)"
    high = "max(field.b)"
    size = "rms(field.norm)"
    length = "mean(field.norm)"
    shortest = "min(field.norm)"
    probe = "field.y[column + 1, field.height - 1]"
    average = "mean(counts)"
    voxel = "counts[3, 2, 1]"
    shown = "max(screen)"
"""


def read_table(path):
    return np.genfromtxt(path, delimiter=",", names=True, ndmin=1)


def test_each_kind_of_measure_is_numpys_and_one_run_has_many_outputs(easel):
    plugin = easel.write("a.cu", FIELD, SETTINGS)
    flags = (
        "--frames 5 --every 2 --fps 4 -o m.csv --save field=f_%d.npy --save counts=c.npy --save field=f.exr --scale 3"
    )
    picture = easel.render(plugin, flags + " --range 0,255 --measure extra=sum(counts)", "out.png")
    table, counts = read_table(easel.folder / "m.csv"), np.load(easel.folder / "c.npy")
    assert table.dtype.names == tuple(
        [
            "frame",
            "time",
            "total",
            "low",
            "high",
            "size",
            "length",
            "shortest",
            "probe",
            "average",
            "voxel",
            "shown",
            "extra",
        ]
    )
    assert list(table["frame"]) == [0, 2, 4] and list(table["time"]) == [0, 0.5, 1]
    for number, row in enumerate(table):
        field = np.load(easel.folder / f"f_{number}.npy").astype(float)
        assert (row["total"], row["low"], row["high"]) == (field[..., 0].sum(), field[..., 1].min(), 6)
        norm = np.linalg.norm(field, axis=-1)
        expected = (np.sqrt((norm**2).mean()), norm.mean(), norm.min())
        assert (row["size"], row["length"], row["shortest"]) == pytest.approx(expected, rel=1e-12)
        assert (row["probe"], row["average"], row["voxel"], row["extra"]) == (field[-1, 3, 1], 41.5, 83, counts.sum())
    np.testing.assert_equal(table["shown"], [6, np.nan, 10])
    assert picture.shape == (15, 21, 4) and list(picture[0, :, 0]) == list(np.repeat(np.arange(4, 11), 3))
    assert (easel.folder / "f.exr").stat().st_size > 0

    # The screen is drawn for its measure even in frames that no picture takes.
    easel.run("render", plugin, "--backend", easel.backend, "--frames", 4, "-o", "all.csv")
    np.testing.assert_equal(read_table(easel.folder / "all.csv")["shown"], [6, 7, np.nan, 9])


def test_opencl_has_measures_too(opencl):
    opencl.write("a.cl", "float pixel(int2 at, int frame) { return at.x * frame; }")
    opencl.render("a.cl", "--size 4x3 --frames 3 --measure s=sum(screen) --measure p=screen[3,1] -o m.csv")
    assert (opencl.folder / "m.csv").read_text().splitlines()[-1].split(",")[2:] == ["36", "6"]


def test_a_buffers_picture_has_its_own_range(cpu):
    code = "__device__ float fill(int2 at) { return 50 + at.x; }\n__device__ float show() { return 0.2f; }"
    settings = 'size = [3, 1]\nbuffers.b = {}\npasses = [{ kernel = "fill", target = "b" }, { kernel = "show" }]'
    assert cpu.render(cpu.write("a.cu", code, settings), "--save b=b.png", "s.png")[0, 0, 0] == 51
    assert list(read_picture(cpu.folder / "b.png")[0, :, 0]) == [0, 128, 255]


def test_mistakes_are_named_and_replace_nothing(cpu):
    plugin = cpu.write("a.cu", FIELD, SETTINGS)
    cpu.write("m.csv", "precious")
    for flags, said in {
        "--measure a=sum(feild.x)": 'no buffer "feild" to measure; did you mean "field"?',
        "--measure a=sum(field)": "measure field.x, field.y, field.z or field.norm",
        "--measure a=median(counts)": "use sum, mean, min, max, rms",
        "--measure a=sum(counts*2)": "is not a measure",
        "--measure a=counts[1,2]": "named like counts[x, y, z]",
        "--measure a=counts[4,0,0] -o m.csv": "which is 4x3x2: x is 4, and may be 0 to 3",
        "--measure time=sum(counts)": "has that column already",
        "--measure a,b=sum(counts)": "cannot name a measure",
        "--measure a=sum(counts) --measure a=max(counts)": "given twice",
        "--save counts=c.png": "--save: 4x3x2 r16i is not a picture",
        "--save count=c.npy": '--save: there is no buffer "count"',
        "--save counts=refused.npy": 'both "screen" and "counts" would go to refused.npy',
        "--save c.npy": "must be BUFFER=FILE",
        "--scale 2": "--scale needs a picture or a video",
        "--scale 16000 -o a.png": "would be 112000x80000",
        "-o m_%d.csv": "is one table",
    }.items():
        assert said in cpu.refuses(plugin, flags, status=2), flags
    assert "would have no measures" in cpu.refuses("gradient", "-o m.csv", status=2)
    assert (cpu.folder / "m.csv").read_text() == "precious"
