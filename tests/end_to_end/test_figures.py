"""Colour bars, axes, contours, arrows, line profiles and states: in figures, in the window and on the page."""

import subprocess

import numpy as np
import pytest
from driver import read_picture
from serve_client import Viewer
from window import eventually, runs_of

CODE = """
    __device__ float2 blow(int2 at) { return {0, at.x < 20 ? 0.0f : 2.0f}; }
    __device__ float count(const float* old, bool broken) { if (broken) __trap(); return *old + 1; }
    __device__ float show(float2 uv) { return 40 * uv.x - 10; }"""
SETTINGS = """
    title = "<b>Ramp</b>"
    size = [40, 20]
    colormap = "coolwarm"
    range = [-10, 30]
    label = "T (K)"
    axes = { x = [0, 2], y = [5, 6], x_label = "<i>x</i> (m)", y_label = "y (m)" }
    params.broken = false
    buffers = { wind = {}, frames = { size = [1] } }
    measures.count = "frames[0]"
    passes = [
        { kernel = "blow", target = "wind" },
        { kernel = "count", target = "frames", args = { old = "frames.previous" } },
        { kernel = "show" },
    ]"""


def coloured_columns(row):
    """Where the picture and the colour bar are in a row of a figure."""
    return [run for run in runs_of((row[:, :3] < 250).any(axis=1)) if run[1] - run[0] > 15]


def test_a_figure_has_the_picture_and_a_bar_that_agrees_with_it_and_true_contours_and_arrows(easel):
    plugin = easel.write("a.cu", CODE, SETTINGS)
    plain = easel.render(plugin, "", "plain.png")[0, :, :3]
    figure = easel.render(plugin, "--figure --scale 20", "figure.png")[..., :3]
    top, bottom = max(runs_of((figure[:, 400] < 250).any(axis=1)), key=np.diff)
    (left, right), bar = coloured_columns(figure[top + 30])[:2]
    assert (right - left, bottom - top) == pytest.approx((802, 402), abs=8)
    left += 1
    assert (figure[top + 30, left + 10 : left + 800 : 20] == plain).all()
    # Column 30 has the value 20.5, which is that far up the bar.
    assert np.abs(figure[round(top + 1 + 400 * 9.5 / 40), sum(bar) // 2] - plain[30]).max() <= 2

    marked = easel.render(plugin, "--figure --scale 20 --contours 3", "marked.png")[..., :3]
    lines = runs_of((marked != figure).any(axis=-1)[top + 200, : left + 800])
    assert [sum(line) / 2 - left for line in lines] == pytest.approx([200, 400, 600], abs=1)

    arrows = (
        easel.render(plugin, "--figure --scale 20 --arrows wind", "arrows.png")[:bottom, :, :3] != figure[:bottom]
    ).any(axis=-1)
    assert not arrows[:, : left + 400].any() and len(runs_of(arrows.any(axis=0))) == 15
    # The wind blows towards later rows, so an arrow is widest near its lower end.
    widths = arrows[top : top + 27].sum(axis=1)
    assert widths.argmax() > 15


def test_a_figure_loses_no_label_and_gives_nan_no_value(cpu):
    values = np.tile(np.linspace(-3e-6, 3e-6, 400), (4, 1))
    values[:, 100:110] = np.nan
    np.save(cpu.folder / "thin.npy", values)
    figure = cpu.render("thin.npy", f"--figure --label {'W' * 30} --x-label {'W' * 60} --y-label {'W' * 20}", "a.png")[
        ..., :3
    ]
    for edge in (figure[0], figure[-1], figure[:, 0], figure[:, -1]):
        assert (edge == 255).all()
    is_coloured = np.ptp(figure, axis=-1) > 30
    widths = [end - start for start, end in runs_of(is_coloured[is_coloured.sum(axis=1).argmax()])]
    assert widths[:2] == pytest.approx([200, 580], abs=1)


def test_log_and_symmetric_ranges(easel):
    plugin = easel.write(
        "a.cu", "__device__ float pixel(int2 at) { return at.x ? powf(10, at.x - 1) : -200; }", "size = [4, 1]"
    )
    assert easel.render(plugin, "--log", "a.png")[0, :, 0] == pytest.approx([0, 0, 127.5, 255], abs=0.5)
    assert easel.render(plugin, "--log --range 0.1,1000", "a.png")[0, :, 0] == pytest.approx(
        [0, 64, 127.5, 191], abs=0.5
    )
    assert list(easel.render(plugin, "--range symmetric", "a.png")[0, :, 0]) == [0, 128, 134, 191]
    assert "must be above zero" in easel.refuses(plugin, "--log --range 0,1", status=2)
    assert "need a 2D one of two channels" in easel.refuses(plugin, "--arrows screen", status=2)
    assert "must be four numbers" in easel.refuses(plugin, "--axes 0,1", status=2)


def test_a_figures_video_has_one_size(cpu):
    cpu.run(
        "render",
        cpu.write("a.cu", CODE, SETTINGS),
        *["--backend", "cpu", "--figure", "--scale", "5", "--frames", "12", "--fps", "1", "-o", "a.mp4", "-o", "a.png"],
    )
    probe = "ffprobe -v error -count_frames -show_entries stream=height,width,nb_read_frames -of csv=p=0 a.mp4"
    height, width, _ = read_picture(cpu.folder / "a.png").shape
    assert subprocess.check_output(probe.split(), cwd=cpu.folder, text=True).strip() == f"{width},{height},12"


@pytest.mark.window
def test_the_window_has_the_legend_a_profile_and_every_kind_of_result(easel, open_window):
    window = open_window(easel, easel.write("a.cu", CODE, SETTINGS), "--until", "5")
    window.act("windowsize", window.id, 1200, 880)
    window.expect("plot count", "1 to 5")
    assert set(window.widget("figure").value.split("|")) >= {
        "T (K)",
        "−10",
        "30",
        "<i>x</i> (m)",
        "2.0",
        "y (m)",
        "6.0",
    }
    window.press("Save the measures as CSV…")
    window.enter()
    window.press("Save state")
    window.submit("s")
    eventually((easel.folder / "s.npz").exists, "the state")
    assert list(np.loadtxt(easel.folder / "a.csv", delimiter=",", skiprows=1)[:, 2]) == [1, 2, 3, 4, 5]

    window.press("Inspect")
    window.press("Fit")
    window.expect("Range", "-29.5, 29.5")
    window.press("Line profile")
    figure = window.widget("figure")
    window.drag(figure.at(0.25, 0.25), figure.at(0.75, 0.75))
    window.press("Save the profile as CSV…")
    window.enter()
    eventually((easel.folder / "a-profile.csv").exists, "the profile")
    distance, x, y, value = np.loadtxt(easel.folder / "a-profile.csv", delimiter=",", skiprows=1).T
    assert (x[0], y[0], x[-1], y[-1], distance[-1]) == pytest.approx((0.5, 5.25, 1.5, 5.75, 1.118), abs=0.01)
    np.testing.assert_allclose(value, 20 * x - 10, atol=1e-4)
    window.press("Save")
    window.choose("Show", "wind")
    window.press("Save as .npy or .exr…")
    window.enter()
    eventually((easel.folder / "wind.npy").exists, "the buffer")
    assert np.load(easel.folder / "wind.npy").sum() == 800

    # The screen keeps the range that it was given.
    window.press("Controls")
    eventually(lambda: "−20|" in window.widget("figure").value, "the fitted range")
    window.press("broken")
    window.press("Step")
    window.press("Load the last state")
    window.expect("Frame", "4, paused")
    window.press("Step")
    window.expect("plot count", "5 to 6")


def test_the_page_has_the_legend_the_plots_and_a_profile(cpu, serve, open_page):
    page = open_page(serve(cpu, cpu.write("a.cu", CODE, SETTINGS), "--until", "5"))
    page.resize((1000, 700))
    page.expect("#plots", "count\n5")
    eventually(lambda: "<i>x</i> (m)" in page.read("#figure", "textContent"), "the axes")
    bar_x, middle = page.point("#picture", 1, 0.5)
    page.wait_for(lambda seen: np.abs(seen[middle + 3, bar_x + 22 - 320] - 220).max() < 6, "the bar's middle")
    page.click("#tab-inspector")
    page.click("#inspect-line")
    page.expect("#inspector", "from 0.1, 5.5 to 1.9, 5.5")
    page.drag(page.point("#picture", 0.5, 0), page.point("#picture", 0.5, 1.1))
    page.expect("#inspector", ", 6.")
    assert "distance" in page.text("#line-charts")


def test_a_server_saves_as_it_leaves_and_a_fault_never_replaces_the_state(cpu, serve):
    plugin, state = cpu.write("a.cu", CODE, SETTINGS), cpu.folder / "s.npz"

    def frames_after(*flags, act):
        server = serve(cpu, plugin, "--save-state", "s.npz", *flags)
        client = Viewer(server)
        client.until(lambda: client.latest["plugin"]["loaded"] and not client.latest["state"]["playing"])
        act(server, client)
        assert server.stop() == 0
        return np.load(state)["frames"].item()

    def break_and_start_afresh(server, client):
        client.send("set", name="broken", value=[1])
        client.send("step")
        eventually(lambda: "was stopped" in server.output(), "the fault")
        client = Viewer(server)
        client.until(lambda: client.latest["plugin"]["loaded"] and client.latest["problems"]["card"]["offers_state"])
        client.send("set", name="broken", value=[0])
        client.send("step")
        client.until(lambda: client.latest["plots"]["plots"][0]["latest"] == "1")

    assert frames_after("--until", "5", act=lambda *_: None) == 5
    assert frames_after("--state", "s.npz", "--until", "8", act=lambda *_: None) == 8
    assert frames_after("--state", "s.npz", "--until", "9", act=break_and_start_afresh) == 8
