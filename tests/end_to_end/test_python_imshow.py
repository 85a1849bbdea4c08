"""imshow and the controls, on arrays in host memory."""

import array
import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image
from python_package import OnlyDlpack, as_bfloat16, connect, counting, easel, grey_of, levels
from serve_client import Address

pytestmark = pytest.mark.usefixtures("python_viewer")
NUMBERS = ["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "float16", "float32", "float64"]


@pytest.mark.parametrize("wrap", [np.asarray, OnlyDlpack, memoryview])
def test_every_type_gives_its_levels_at_odd_sizes(wrap):
    for dtype in NUMBERS:
        for shape in [(1, 1), (5, 7)]:
            values = counting(*shape, dtype=dtype) + 1
            assert_array_equal(levels(wrap(values)), values, dtype)


def test_bfloat16_is_widened_and_complex_numbers_give_their_magnitude():
    values = counting(3, 5, 7)
    assert_array_equal(levels(as_bfloat16(values[0])), values[0])
    assert_array_equal(easel.imshow(as_bfloat16(values), range=(0, 255)).picture()[..., :3], values.transpose(1, 2, 0))
    for dtype in (np.complex64, np.complex128):
        numbers = (values[0] * (0.6 - 0.8j)).astype(dtype)
        assert_array_equal(levels(numbers), values[0])
        assert_array_equal(levels(OnlyDlpack(numbers[::-1, ::2].T)), values[0, ::-1, ::2].T)
        assert levels(numbers[2:3, 3:4]).tolist() == [[17]]


def test_any_strides_byte_order_and_alignment():
    values = counting(12, 10)
    records = np.zeros((12, 10), [("tag", "u1"), ("value", "<f4")])
    records["value"] = values
    frozen = values.copy()
    frozen.flags.writeable = False
    views = [values.T, values[::-2, 1::3], np.broadcast_to(values[3], (6, 10)), records["value"], frozen]
    for each in [*views, values.astype(">f8")]:
        assert_array_equal(levels(each), each)
    assert_array_equal(levels(OnlyDlpack(values[::-1, ::-3])), values[::-1, ::-3])
    as_cupy_gives_it = (2**64 - values.strides[0]) // values.itemsize
    assert_array_equal(levels(OnlyDlpack(values[::-1], first_stride=as_cupy_gives_it)), values[::-1])


def test_lists_buffers_and_pillow_images():
    assert levels([[1, 2], [3, 4]]).tolist() == [[1, 2], [3, 4]]
    assert levels(array.array("d", [5, 6, 7])).tolist() == [[5, 6, 7]]
    colors = counting(5, 7, 3, dtype=np.uint8)
    assert_array_equal(easel.imshow(Image.fromarray(colors)).picture()[..., :3], colors)


def test_the_default_ranges():
    def shown(values, dtype):
        return easel.imshow(np.array([values], dtype)).picture()[0, :, :3].tolist()

    assert shown([10, 20], np.uint8) == [[10] * 3, [20] * 3]
    for dtype in (np.float32, np.uint16, np.int64):
        assert shown([100, 101, 105], dtype) == [[0] * 3, [51] * 3, [255] * 3]
    assert shown([-1, np.nan, np.inf, 4], np.float64) == [[0, 0, 0], [255, 0, 255], [0, 255, 255], [255, 255, 255]]
    assert shown([[0.2, 0.4, 2], [-1, 0, 1]], np.float32) == [[51, 102, 255], [0, 0, 255]]
    assert shown([[257, 514, 65535], [0, 0, 0]], np.uint16) == [[1, 2, 255], [0, 0, 0]]
    masked = easel.imshow(np.ma.masked_greater([[0, 1, 99]], 5)).picture()
    assert masked[0, :, :3].tolist() == [[0, 0, 0], [255, 255, 255], [255, 0, 255]]
    assert shown([True, True], bool) == [[255] * 3] * 2


@pytest.mark.parametrize("dtype", ["bool", "uint8", "uint16", "int32", "float32"])
@pytest.mark.parametrize("channels", [1, 3])
def test_a_mask_leaves_the_default_range_as_it_is(dtype, channels):
    values = np.array([[0, 40, 200, 100, 7]]).astype(dtype).repeat(channels).reshape(1, 5, channels)
    masked = np.ma.array(values)
    masked[0, 4] = np.ma.masked
    expected = easel.imshow(values).picture()
    expected[0, 4] = [255, 0, 255, 255]
    assert_array_equal(easel.imshow(masked).picture(), expected)


def test_the_options_of_a_picture():
    ramp = np.array([[0.0, 1.0], [0.2, 0.2]])
    assert levels(ramp, range=(1, 0)).tolist() == [[255, 0], [204, 204]]
    assert levels(ramp, range=None, flip=True, colormap="gray").tolist() == [[51, 51], [0, 255]]
    assert levels(ramp, range=None, tonemap="srgb")[1, 0] == round(255 * (1.055 * 0.2 ** (1 / 2.4) - 0.055))
    ends = easel.imshow(ramp, colormap="viridis").picture()[0].astype(int)
    assert abs(ends - [[68, 1, 84, 255], [253, 231, 37, 255]]).max() <= 12


@pytest.mark.parametrize(
    "shape, axes, guess, pick",
    [
        ((5, 7, 1), None, "hwc", lambda a: a),
        ((5, 7, 4), None, "hwc", lambda a: a[..., :3]),
        ((3, 5, 7), None, "chw", lambda a: a.transpose(1, 2, 0)),
        ((3, 5, 3), None, "hwc", lambda a: a),
        ((3, 5, 3), "CHW", "chw", lambda a: a.transpose(1, 2, 0)),
        ((6, 5, 7), None, "nhw", lambda a: a[0, ..., None]),
        ((3, 5, 7), "dhw", "dhw", lambda a: a[1, ..., None]),
        ((2, 3, 5, 7), None, "nchw", lambda a: a[0].transpose(1, 2, 0)),
        ((2, 6, 5, 7), "nchw", "nchw", lambda a: a[0, 0, ..., None]),
        ((2, 2, 5, 7, 3), None, "mnhwc", lambda a: a[0, 0]),
        ((5, 7, 6), "whz", "whz", lambda a: a[..., 3].T[..., None]),
    ],
)
def test_shapes_are_guessed_or_named(shape, axes, guess, pick):
    values = counting(*shape, dtype=np.uint8)
    view = easel.imshow(values, axes=axes)
    assert view.axes == guess
    picture = view.picture()
    assert picture.dtype == np.uint8
    assert_array_equal(picture[..., :3], np.broadcast_to(pick(values), (*pick(values).shape[:2], 3)))


def test_each_leading_axis_has_a_slider_that_works_while_the_program_rests(python_viewer):
    values = counting(4, 2, 6, 5, 7, dtype=np.uint8)[::-1].transpose(1, 0, 2, 3, 4)[:, :, 1:]
    kept = values.copy()
    view = easel.imshow(values, name="x")
    values[...] = 0
    page = connect(python_viewer)
    sliders = [("x[l]", 1), ("x[m]", 3), ("x[n]", 4)]
    page.until(lambda: [(p["name"], p["max"]) for p in page.latest["plugin"]["params"]] == sliders)
    for name, index in [("x[l]", 1), ("x[m]", 2), ("x[n]", 3)]:
        page.send("set", name=name, value=[index])
    page.until(
        lambda: page.latest["state"]["labels"][0]["text"] == "x, l 1, m 2, n 3, (2, 4, 5, 5, 7) guessed as lmnhw"
    )
    page.until(lambda: np.array_equal(grey_of(page), kept[1, 2, 3]))
    assert_array_equal(view.picture()[..., 0], kept[1, 2, 3])
    # The choice outlasts a batch that is too small for it.
    assert_array_equal(levels(kept[:, :2], name="x"), kept[1, 0, 3])
    assert_array_equal(levels(kept, name="x"), kept[1, 2, 3])


def test_tiles_share_one_range_and_come_a_page_at_a_time(python_viewer):
    values = 100 + counting(5, 2, 6) / 59 * 7
    picture = easel.imshow(values, tile=True).picture()
    cells = picture.reshape(2, 2, 3, 6, 4).transpose(0, 2, 1, 3, 4).reshape(6, 2, 6, 4)
    assert abs(cells[:5, ..., 0] - counting(5, 2, 6) / 59 * 255).max() <= 0.51
    assert (cells[5] == 0).all()

    view = easel.imshow(counting(68, 1, 1, dtype=np.uint8), axes="nhw", tile=True)
    assert_array_equal(view.picture()[..., 0], counting(8, 8))
    page = connect(python_viewer, (640, 480))
    page.until(lambda: page.latest["plugin"]["params"][0]["step"] == 64)
    assert page.latest["plugin"]["description"] == "image: (68, 1, 1) as nhw"
    page.send("set", name="image[n]", value=[64])
    page.until(lambda: [label["text"] for label in page.latest["state"]["labels"]][1:] == ["65", "66", "67"])
    assert view.picture()[..., 0].tolist() == [[64, 65], [66, 67]]
    page.send("watch", inspector=True)
    page.until(lambda: page.latest["inspector"]["max"] == "64")
    page.send("pointer", x=0.75, y=0.75)
    page.until(lambda: page.latest["inspector"]["max"] == "67")
    assert easel.pointer().tile == 67
    assert easel.imshow(np.zeros((4, 5, 6)), tile=True).axes == "nhw"


@pytest.mark.parametrize(
    "given, options, words",
    [
        ("photo.png", {}, "'photo.png' is no array of numbers; give one that has DLPack"),
        (None, {}, "None is no array"),
        (np.float32(3), {}, "single number, which easel.plot"),
        (np.zeros((0, 5)), {}, "its shape (0, 5) is empty"),
        (np.zeros((2, 2), np.longdouble), {}, "its type is float128; convert it to one of int8"),
        (np.zeros((2, 2), "M8[s]"), {}, "its type is datetime64[s]"),
        (OnlyDlpack(np.zeros((2, 2), np.uint8), code=10), {}, "its type is another float8"),
        (np.broadcast_to(0.0, (2**16, 2**16)), {}, "more than 2147483647 numbers"),
        (np.zeros((3, 5, 7)), {"axes": "nchw"}, 'shape (3, 5, 7) has 3; give a letter for each, as in "chw"'),
        (np.zeros((5, 7)), {"axes": "ww"}, "w for the width"),
        (np.zeros((5, 7)), {"axes": [0, 1]}, "must be text"),
        (np.zeros((5, 7)), {"colormap": "jet"}, "colormap cannot be 'jet'; it is one of grey, viridis"),
        (np.zeros((5, 7)), {"range": (0, None)}, "range must be 2 numbers, and is (0, None)"),
        (np.zeros((5, 7)), {"range": (1, 1)}, "give two different ends"),
        (np.zeros((5, 7)), {"range": (0, np.inf)}, "both must be finite"),
        (np.zeros((5, 7)), {"stream": "side"}, "stream must be a CUDA stream"),
    ],
)
def test_a_mistake_says_what_would_work_and_leaves_the_picture(given, options, words):
    view = easel.imshow(np.uint8([[7]]), name="x")
    with pytest.raises(easel.Error, match=f'^cannot show "x": .*{re.escape(words)}'):
        easel.imshow(given, name="x", **options)
    assert view.picture().tolist() == [[[7, 7, 7, 255]]]


def test_the_name_cannot_come_first():
    with pytest.raises(easel.Error, match=re.escape("an array and then a name in text, which cannot be an array of")):
        easel.imshow("title", np.eye(3))


def test_memory_that_is_said_to_be_a_gpus_is_checked():
    values = np.zeros((2, 2), np.float32)
    claim = type("Claim", (), {"__cuda_array_interface__": values.__array_interface__})()
    with pytest.raises(easel.Error, match="is host memory, or has been freed"):
        easel.imshow(claim)
    elsewhere = type("Metal", (OnlyDlpack,), {"__dlpack_device__": lambda self: (8, 0)})(values)
    with pytest.raises(easel.Error, match="device type 8, and not on CUDA or the CPU"):
        easel.imshow(elsewhere)


def test_points_and_meshes_share_a_scene_and_can_be_removed():
    easel.set_orbit(easel.Orbit(distance=4))
    assert easel.orbit() == easel.Orbit(distance=4)
    y, x = np.mgrid[-1:1:5j, -1:1:5j]
    sheet = easel.mesh(np.stack([x, y, 0 * x], axis=-1), np.broadcast_to(np.uint8([0, 255, 0]), (5, 5, 3)))
    dot = easel.points(np.float32([[0, 0, 1]]), np.float32([[1, 0, 0]]), size=9)
    picture = dot.picture()
    assert picture[360, 640].tolist() == [255, 0, 0, 255]
    assert picture[360, 700, 1] > 50 and picture[360, 700, 0] == 0
    sheet.remove()
    assert dot.picture()[360, 700, 1] == 0
    with pytest.raises(easel.Error, match=re.escape("the shape (3, 10); it must be (N, 3) or (N, 4)")):
        easel.points(np.zeros((3, 10)))
    with pytest.raises(easel.Error, match="the positions are int64; convert"):
        easel.points([[1, 2, 3]])


def test_controls_return_what_the_user_chose_however_they_are_called(python_viewer):
    def read():
        return (
            easel.slider("lr", 1e-3, 1e-5, 1e-1, log=True),
            easel.slider("steps", 3, 1, 10),
            easel.checkbox("on"),
            easel.choice("size", 32, [16, 32, 64]),
            easel.color("tint", (1, 0.5, 0)),
        )

    assert read() == (1e-3, 3, False, 32, (1, 0.5, 0))
    assert not easel.button("go")
    page = connect(python_viewer)
    page.until(lambda: "go" in page.latest["state"]["values"])
    for name, value in {"lr": [0.02], "steps": [7], "on": [1], "size": [2], "tint": [0, 0, 1], "go": [1]}.items():
        page.send("set", name=name, value=value)
    page.until(lambda: page.latest["state"]["values"]["go"] == [1])
    assert read() == read() == (0.02, 7, True, 64, (0, 0, 1))
    assert type(read()[1]) is int
    assert [easel.button("go"), easel.button("go")] == [True, False]
    # Another value than last time moves the control.
    assert easel.slider("steps", 5, 1, 10) == 5
    page.until(lambda: page.latest["state"]["values"]["steps"] == [5])
    with pytest.raises(easel.Error, match="must start above 0"):
        easel.slider("x", 1.0, 0, 1, log=True)
    with pytest.raises(easel.Error, match="the value of slider \"x\" must be one real number, and is '1'"):
        easel.slider("x", "1", 0, 1)
    with pytest.raises(easel.Error, match="its choices are"):
        easel.choice("x", "c", "ab")


def test_plots_texts_the_log_the_pointer_and_the_keys(python_viewer):
    for step, loss in enumerate([100, 10, np.float32(1)]):
        easel.plot("loss", loss, x=10 * step, log=True)
    easel.text("epoch", 1 / 3)
    easel.log("saved")
    easel.imshow(np.zeros((10, 20)))
    assert easel.pointer() is None and easel.keys() == set()
    page = connect(python_viewer)
    page.send("watch", log=True)
    page.until(lambda: page.latest["plots"]["plots"] and page.latest["log"]["lines"] and page.picture)
    [plot] = page.latest["plots"]["plots"]
    assert (plot["label"], plot["latest"]) == ("loss", "1")
    assert plot["drawing"]["strokes"][-1]["points"] == [0, 0, 5000, 5000, 10000, 10000]
    assert [text["text"] for text in plot["drawing"]["texts"]] == ["0", "5", "10", "15", "20", "1", "10", "100"]
    assert page.latest["state"]["texts"] == [["epoch", "0.333333"]]
    assert page.latest["log"]["lines"][-1]["text"] == "saved"
    page.send("pointer", x=0.25, y=0.5, buttons=2, keys=1 << 22 | 1 << 30)
    page.until(lambda: page.latest["value"]["at"] == [5, 5])
    assert easel.pointer() == easel.Pointer("image", 5, 5, left=False, middle=False, right=True)
    assert easel.keys() == {"w", "space"}
    with pytest.raises(easel.Error, match=re.escape("one real number, and is an array of shape (2,)")):
        easel.plot("loss", np.zeros(2))


def test_a_picture_gets_a_label_axes_and_a_logarithmic_range(python_viewer):
    values = np.array([[0, 1e-4], [1e-2, 1]])
    view = easel.imshow(values, log=True, label="loss", extent=(0, 4, 10, 20), x_label="<i>x</i>")
    np.testing.assert_allclose(view.picture()[..., 0], [[0, 0], [127.5, 255]], atol=0.5)
    # The ticks depend on the page's size, which the first figure may not know.
    page = connect(python_viewer, size=(400, 400))
    wanted = {"loss", "10⁻⁴", "10⁰", "<i>x</i>", "4", "20"}
    page.until(lambda: {text["text"] for text in page.latest["figure"]["drawing"]["texts"]} >= wanted)
    with pytest.raises(easel.Error, match="a logarithmic one must be above zero"):
        easel.imshow(values, log=True, range=(0, 1))


def test_a_page_draws_a_plot_and_keeps_markup_as_text(python_viewer, open_page):
    for value in (0, 4, 2):
        easel.plot("<b>loss</b>", value)
    page = open_page(Address(python_viewer.address), ready="#plots")
    page.expect("#plots", "<b>loss</b>")
    assert page.read("#plots canvas", "textContent") == "0.0 0.5 1.0 1.5 2.0 0 1 2 3 4"
    ink = "c.getContext('2d').getImageData(c.width / 2 + 16, top, 8, 8).data.some(value => value > 0)"
    peak, below = page.evaluate(f"(c => [5, 55].map(top => {ink}))(document.querySelector('#plots canvas'))")
    assert peak and not below
