"""Plugins from Python, on the CPU back end."""

import gc
import re
import time
import weakref

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from python_package import DOUBLING, OnlyDlpack, connect, counting, easel, grey_of
from window import eventually

COUNTER = """/* easel
size = [5, 3]
format = "r32f"
[params]
steps = { default = 1, min = 0, max = 9 }
mode = { choices = ["add", "take"] }
tint = [1.0, 1.0]
on = true
[buffers.count]
size = ["3 + (steps + 1) / 9", 2]
[[passes]]
kernel = "add"
target = "count"
[[passes]]
kernel = "show"
*/
__device__ float add(int at, const float* count, int steps, int mode) { return count[at] + (mode ? -steps : steps); }
__device__ float show(const float* count, float2 tint, bool on) { return on ? count[0] * tint.y / 255 : 0; }
"""


def counter(**options):
    return easel.Plugin(source=COUNTER, backend="cpu", quiet=True, **options)


def test_a_gallery_plugin_and_a_file_give_what_the_command_renders(cpu):
    heat = easel.Plugin("heat", backend="cpu", size=(65, 33), params={"steps": 4, "rows": 32})
    heat.step(3)
    assert (heat.name, heat.backend, heat.frames) == ("heat", "cpu", 3)
    assert_array_equal(
        heat.picture(), cpu.render("heat", "--size 65x33 --set steps=4 --set rows=32 --frames 3", "a.png")
    )
    np.save(cpu.folder / "in.npy", counting(5, 7))
    file = cpu.folder / cpu.write("a.cu", DOUBLING)
    doubling = easel.Plugin(file, backend="cpu", inputs={"matrix": cpu.folder / "in.npy"})
    doubling.step()
    assert_array_equal(doubling.read(), 2 * counting(5, 7))


def test_parameters_have_their_own_types():
    plugin = counter(params={"steps": 4})
    assert repr(plugin.params) == "{'steps': 4, 'mode': 'add', 'tint': (1.0, 1.0), 'on': True}"
    plugin.params.update(mode="take", tint=np.float32([0, 3]))
    plugin.params["steps"] += 1
    plugin.step(1000)
    assert plugin.read("count")[0, 0] == -5000 and plugin.frames == 1000
    assert_allclose(plugin.read(), -5000 * 3 / 255)
    plugin.reset()
    assert plugin.frames == 0 and not plugin.read("count").any()
    assert "stpes" not in plugin.params and plugin.buffers.get("cuont") is None
    for mistake, words in [
        (lambda: plugin.params["stpes"], '"steps"'),
        (lambda: plugin.params.update(steps=10), "0 to 9"),
        (lambda: plugin.params.update(mode="mix"), "^params: .*add"),
        (lambda: plugin.params.update(steps=None), "one real number"),
        (lambda: plugin.buffers["cuont"], '"count"'),
        (lambda: plugin.step(-1), "only forwards"),
        (lambda: plugin.step(1.5), "whole number"),
    ]:
        with pytest.raises(easel.Error, match=words):
            mistake()


def test_buffers_are_lent_without_a_copy_and_can_be_written():
    plugin = counter()
    plugin.step(2)
    assert list(plugin.buffers) == ["screen", "count"]
    count = plugin.buffers["count"]
    assert (count.shape, count.dtype, count.__dlpack_device__()) == ((2, 4), np.float32, (1, 0))
    first = np.from_dlpack(count)
    assert np.shares_memory(first, np.from_dlpack(plugin.buffers["count"]))
    np.asarray(count)[0, 0] = 40
    plugin.step()
    assert first[0].tolist() == [41, 3, 3, 3]
    plugin.buffers["count"] = counting(4, 2, dtype=np.int16).T
    plugin.step()
    assert_array_equal(first, counting(4, 2).T + 1)
    with pytest.raises(easel.Error, match=re.escape("Their shapes are (2, 4) and (4, 2)")):
        plugin.buffers["count"] = counting(4, 2)


def test_a_borrowed_array_outlives_a_resize_a_reload_and_its_plugin():
    plugin = counter()
    plugin.step(7)
    held = np.from_dlpack(plugin.buffers["count"])
    plugin.params["steps"] = 9
    plugin.step()
    assert plugin.buffers["count"].shape == (2, 5)
    plugin.reload(COUNTER.replace("count[0]", "count[1]"))
    del plugin
    gc.collect()
    counter().step(3)
    assert (held == 7).all()


def test_an_input_is_read_in_place_and_held_for_as_long_as_it_is_needed():
    values = counting(5, 7).copy()
    plugin = easel.Plugin(source=DOUBLING, backend="cpu", inputs={"matrix": values})
    values += 1
    plugin.step()
    assert_array_equal(plugin.read(), 2 * values)
    lent = np.asarray(plugin.buffers["matrix"])
    assert not lent.flags.writeable

    alive = weakref.ref(values)
    del values
    assert alive() is not None
    plugin.bind("matrix", OnlyDlpack(counting(7, 5).T))
    assert alive() is None
    plugin.step()
    assert_array_equal(plugin.read(), 2 * counting(7, 5).T)
    with pytest.raises(easel.Error, match="give a file to the constructor"):
        plugin.bind("matrix", "values.npy")


def test_kernels_get_the_very_address_of_a_packed_input():
    values = np.zeros(8, np.float32)
    code = "__device__ float pixel(const float* values) { return (unsigned long long)values % 1000003; }"
    plugin = easel.Plugin(source=code, backend="cpu", size=(1, 1), format="r32f", inputs={"values": values}, quiet=True)
    plugin.step()
    assert plugin.read()[0, 0] == values.ctypes.data % 1000003


@pytest.mark.parametrize(
    "options, words",
    [
        ({"source": DOUBLING.replace("2 *", "two *")}, r"source\.cu:5:.*two"),
        ({"source": DOUBLING, "inputs": {"matrix": np.zeros((2, 2, 2, 5))}}, r"it must be \(W,\), \(H, W\)"),
        ({"source": DOUBLING, "inputs": {"matrix": np.zeros((2, 2), complex)}}, "view_as_real"),
        ({"source": DOUBLING, "inputs": {"matrix": np.zeros((5, 7))}}, "convert the array to float32"),
        ({"source": DOUBLING, "inputs": {"matrix": np.zeros((5, 7), np.uint8)}}, "convert the array to float32"),
        ({"source": DOUBLING, "kernel": "other"}, "^kernel: "),
        ({"source": DOUBLING, "size": 5}, r"size must be \(width, height\)"),
        ({"source": DOUBLING, "format": "rgb"}, "rgba8"),
        ({"file": DOUBLING}, "give it as source="),
        ({"file": "haet"}, "heat"),
        ({}, "either a file"),
    ],
)
def test_a_mistake_is_an_error_in_pythons_words(options, words):
    with pytest.raises(easel.Error, match=words) as raised:
        easel.Plugin(backend="cpu", **options)
    assert not re.search(r"Plugin\w*::|Backend::", str(raised.value))


def test_an_error_with_bytes_that_are_not_text_is_still_an_error(tmp_path):
    (tmp_path / "a.cu").write_bytes(b"__device__ float pixel() { return missing; }  // caf\xe9\n")
    with pytest.raises(easel.Error, match=r"a\.cu:1:.*missing"):
        easel.Plugin(tmp_path / "a.cu", backend="cpu")


def test_a_failed_reload_keeps_the_last_version():
    plugin = counter()
    with pytest.raises(easel.Error, match=r"source\.cu:17"):
        plugin.reload(COUNTER.replace("count[at] +", "count[at] + +/"))
    plugin.step(2)
    assert plugin.read("count")[0, 0] == 2


def test_a_shown_plugin_has_its_controls_in_the_panel_and_moves_between_viewers(python_viewer):
    plugin = counter()
    plugin.step(51)
    view = plugin.show()
    page = connect(python_viewer)
    page.until(lambda: np.array_equal(grey_of(page), np.full((3, 5), 51)))
    page.send("set", name="steps", value=[3])
    page.until(lambda: page.latest["state"]["values"]["steps"] == [3])
    assert plugin.params["steps"] == 3
    plugin.step()
    assert (view.picture()[..., 0] == 54).all()
    assert (easel.imshow(plugin.buffers["count"], range=(0, 255)).picture()[..., 0] == 54).all()

    second = easel.Viewer(kind="browser", port=0)
    plugin.show()
    plugin.play()
    del plugin, view
    gc.collect()
    page = connect(second)
    page.until(lambda: page.latest["state"]["frame"] > 60)


def test_a_plugin_that_runs_free_rests_once_the_user_has_left(python_viewer):
    plugin = easel.Plugin(source=COUNTER.replace("[params]", 'rate = "max"\n[params]'), backend="cpu", quiet=True)

    def is_resting():
        before = plugin.frames
        time.sleep(0.2)
        return plugin.frames == before

    plugin.show()
    eventually(lambda: plugin.frames > 100, "frames")
    connect(python_viewer).send("close")
    eventually(lambda: not python_viewer.is_open() and is_resting(), "the rest")
    easel.Viewer(kind="browser", port=0).show(plugin)
    eventually(lambda: not is_resting(), "frames in the next viewer")
    python_viewer.show(plugin)
    eventually(is_resting, "the rest in a viewer that has ended")


@pytest.mark.parametrize("quiet", [False, True])
def test_a_viewer_logs_a_plugins_warnings_and_prints_them_unless_it_is_quiet(python_viewer, capfd, quiet):
    easel.Plugin(source="__device__ float pixel() { return 0; }", backend="cpu", size=(8, 8), quiet=quiet).show()
    page = connect(python_viewer)
    page.send("watch", log=True)
    page.until(lambda: "one colour" in str(page.latest.get("log")))
    assert ("one colour" in capfd.readouterr().err) != quiet
