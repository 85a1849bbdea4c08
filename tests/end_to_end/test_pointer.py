import numpy as np
import pytest
import tomllib
from window import PANEL_WIDTH, eventually

pytestmark = pytest.mark.window


def test_the_mouse_and_keys_reach_the_kernel(easel, open_window):
    code = """#include <easel/kernel.h>
        __device__ uchar3 pixel(int2 mouse, int buttons, unsigned keys) {
            return make_uchar3(mouse.x, mouse.y, 1 + 2 * buttons + 100 * (keys == (easel::key::letter<'W'> | easel::key::up)));
        }"""
    window = open_window(easel, easel.write("a.cu", code, "size = [256, 256]\nflip = true"))

    def shows(color):
        window.wait_for(lambda picture: tuple(picture[5, 5]) == color, color)

    shows((0, 0, 1))
    # The picture is shown at twice its size.
    window.move(PANEL_WIDTH + 61, 21)
    shows((30, 245, 1))
    window.act("mousedown", 3)
    shows((30, 245, 5))
    window.act("mouseup", 3)
    window.act("windowfocus", window.id)
    window.act("keydown", "w", "keydown", "Up")
    try:
        shows((30, 245, 101))
    finally:
        window.act("keyup", "w", "keyup", "Up")
    window.move(10, 400)
    shows((0, 0, 1))
    window.close()


def preset_after(easel, open_window, code, settings, actions):
    window = open_window(easel, easel.write("a.cu", code, "size = [512, 512]\n" + settings), "--save-preset", "p.toml")
    window.wait_for(lambda picture: picture[5, 5, 0] == 255, "the picture")
    actions(window)
    window.close()
    return tomllib.loads((easel.folder / "p.toml").read_text())


def test_the_view_pans_and_zooms_about_the_cursor(cpu, open_window):
    def actions(window):
        window.drag((PANEL_WIDTH + 100, 100), (PANEL_WIDTH + 200, 50))
        window.move(PANEL_WIDTH + 128, 256)
        window.act("click", 4)

    code = "__device__ float pixel(float4 view) { return 1; }"
    view = preset_after(cpu, open_window, code, "view = [0, 0, 512, 512]", actions)["view"]
    cursor = np.array([28.5, 306.5] * 2)
    np.testing.assert_allclose(view, cursor + 0.8 * (np.array([-100, 50, 412, 562]) - cursor))


def test_shift_zooms_to_a_box(cpu, open_window):
    def actions(window):
        window.act("windowfocus", window.id)
        window.act("keydown", "shift")
        window.drag((PANEL_WIDTH + 300, 200), (PANEL_WIDTH + 100, 50))
        window.act("keyup", "shift")

    code = "__device__ float pixel(float4 view) { return 1; }"
    view = preset_after(cpu, open_window, code, "view = [0, 0, 512, 512]\nflip = true", actions)["view"]
    np.testing.assert_allclose(view, [100.5, 311.5, 300.5, 461.5])


def test_the_camera_orbits(cpu, open_window):
    code = "#include <easel/kernel.h>\n__device__ float pixel(easel::Camera camera) { return 1; }"
    drag = ((PANEL_WIDTH + 100, 100), (PANEL_WIDTH + 228, 164))
    camera = preset_after(cpu, open_window, code, "", lambda window: window.drag(*drag))["camera"]
    assert (camera["yaw"], camera["pitch"], camera["distance"]) == (-67.5, 22.5, 3)


def test_sample_restarts_and_when_reruns_as_a_parameter_changes(easel, open_window):
    settings = """
        params.level = { default = 0, min = 0, max = 1 }
        buffers.counts = { format = "r32i", size = [2] }
        passes = [
            { kernel = "count", target = "counts", when = "level", args = { slot = 0, now = 0 } },
            { kernel = "count", target = "counts", args = { slot = 1, now = "sample" } },
            { kernel = "show" },
        ]
    """
    code = """__global__ void count(int* counts, int slot, int now) { if (threadIdx.x == 0 && now == 0) ++counts[slot]; }
        __device__ uchar3 show(const int* counts, int level) { return make_uchar3(counts[0], counts[1], level); }"""
    window = open_window(easel, easel.write("a.cu", code, settings))
    window.wait_for(lambda picture: tuple(picture[5, 5]) == (1, 1, 0), "one run of each")
    x, y = eventually(window.sliders, "the slider")[0]
    window.drag((x, y), (318, y))
    window.wait_for(lambda picture: tuple(picture[5, 5]) == (2, 2, 1), "one more run of each")
    window.close()
