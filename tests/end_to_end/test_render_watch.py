"""`easel render --watch`."""

import io
import os
import signal
import time
from contextlib import closing

import numpy as np
import pytest
from driver import BIN, read_picture
from serve_client import PacedViewer, Server
from shaped_link import ShapedLink
from test_serve_files import RAMP, SETTINGS, WARM
from window import PATIENCE, eventually


@pytest.fixture
def watch():
    renders = []

    def start(program, *arguments):
        flags = ["--backend", program.backend, "--watch", "--port", "0"]
        renders.append(Server(BIN / "easel", [*arguments, *flags], program.folder, "render"))
        return renders[-1]

    yield start
    for render in renders:
        render.process.kill()
        render.process.wait()


def test_the_page_has_the_picture_the_progress_and_the_measures(cpu, watch, open_any_page):
    render = watch(cpu, cpu.write("warm.cu", WARM, SETTINGS), "--frames", "100000000000", "-o", "out.png")
    page = open_any_page(render, size=(720, 800))
    page.expect("#texts", "/100000000000 steps")
    page.expect("#texts", "left")
    page.expect("#plots", "total")
    page.expect("#watching", "view only")
    page.wait_for(lambda picture: picture[400, [20, 380], 0].tolist() == [0, 255], "the warm side and the cold one")
    assert page.read("#progress", "value") > 0 and page.text("#play") == ""
    page.expect("#texts", "so the plots may miss peaks")
    page.click("#record")
    time.sleep(2)
    assert render.stop() == 1 and "interrupted by SIGTERM" in render.output()
    page.expect("#link", "The render has stopped: interrupted by SIGTERM")
    assert page.downloaded("warm.*").stat().st_size > 0
    assert "stopped at" in page.text("#texts") and "left" not in page.text("#texts")
    assert page.pixels()[400, 380, 0] == 255 and not page.read("#panel", "inert")
    assert "may be from an earlier frame" in page.text("#link")
    eventually(lambda: page.text("#stream") == "lossless", "the stream without a rate")
    page.click("#screenshot")
    assert read_picture(page.downloaded("warm.png"))[0, [0, -1], 0].tolist() == [0, 255]


def test_the_page_keeps_up_while_the_render_waits_for_an_output(cpu, watch):
    os.mkfifo(cpu.folder / "f50.png")
    render = watch(cpu, cpu.write("warm.cu", WARM, SETTINGS), "--frames", "1000", "-o", "f%d.png", "--threads", "1")
    viewer = PacedViewer(render)
    viewer.until(lambda: viewer.latest["state"] and viewer.latest["state"]["texts"][0][1].startswith("50/1000 frames"))
    # The output holds three frames, so the render waits with the fourth.
    viewer.until(lambda: viewer.latest["state"]["frame"] == 53)
    assert viewer.latest["state"]["texts"][1][1].endswith(" of 54 frames, so the plots may miss peaks")
    render.process.send_signal(signal.SIGTERM)
    viewer.until(lambda: viewer.latest["state"]["texts"][0][1] == "50/1000 frames, stopping")


def test_the_plots_have_every_frame_that_a_table_has(cpu, watch):
    os.mkfifo(cpu.folder / "f0.png")
    code = "__device__ float pixel(int frame) { return frame == 77 ? 9000 : 0; }"
    flags = ["--frames", "200", "--size", "8x8", "--measure", "peak=max(screen)", "-o", "f%d.png", "-o", "t.csv"]
    render = watch(cpu, cpu.write("spike.cu", code), *flags, "--threads", "1")
    viewer = PacedViewer(render)
    viewer.until(lambda: viewer.pictures > 0)
    (cpu.folder / "f0.png").read_bytes()
    viewer.until(lambda: viewer.latest["outcome"])
    assert viewer.latest["state"]["texts"] == [["Progress", "finished"]]
    assert "5000" in str(viewer.latest["plots"]["plots"][0]["drawing"]["texts"])


def test_a_resumed_render_shows_what_was_done_before(cpu, watch):
    code = "__device__ float pixel(int frame) { return frame == 7 ? 9000 : 0; }"
    flags = [cpu.write("spike.cu", code), "--size", "8x8", "--measure", "peak=max(screen)", "--threads", "1"]
    flags += ["-o", "f%d.png", "-o", "t.csv", "--save-state", "s.npz", "--resume"]
    cpu.run("render", *flags, "--backend", "cpu", "--frames", "20")
    table = cpu.folder / "t.csv"
    table.write_text(table.read_text().replace("\n3,", "\n3\n-1e300,0,0\n3,soon,0\n\n3,"))
    os.mkfifo(cpu.folder / "f25.png")
    render = watch(cpu, *flags, "--frames", "100")
    viewer = PacedViewer(render)
    viewer.until(lambda: viewer.latest["state"] and viewer.latest["state"]["frame"] == 28)
    viewer.until(lambda: viewer.latest["state"]["texts"][0][1].startswith("25/100 frames"))
    assert len(viewer.latest["state"]["texts"]) == 1
    viewer.until(lambda: "5000" in str(viewer.latest["plots"]["plots"][0]["drawing"]["texts"]))
    assert "20 of 100 frames already saved" in render.output()
    render.process.send_signal(signal.SIGTERM)
    viewer.until(lambda: viewer.latest["state"]["texts"][0][1].endswith("stopping"))
    (cpu.folder / "f25.png").read_bytes()
    assert render.process.wait(PATIENCE) == 1
    assert f"{len(table.read_text().split()) - 1} rows went to t.csv" in render.output()


def test_steps_say_when_they_reach_only_to_the_next_frame(cpu, watch):
    os.mkfifo(cpu.folder / "f0.png")
    render = watch(cpu, "wave", "--size", "8x8", "--frames", "6", "--samples", "1000000", "-o", "f%d.png")
    viewer = PacedViewer(render)
    viewer.until(lambda: viewer.latest["state"] and "/1000000 steps to the next frame" in str(viewer.latest["state"]))


def test_after_a_fault_the_page_says_how_many_frames_were_kept(cpu, watch, open_page):
    os.mkfifo(cpu.folder / "f0.png")
    code = "__device__ float pixel(int frame) { if (frame == 90) __trap(); return 0; }"
    render = watch(cpu, cpu.write("a.cu", code), "--frames", "99", "--size", "8x8", "-o", "f%d.png", "--threads", "1")
    page = open_page(render)
    (cpu.folder / "f0.png").read_bytes()
    page.expect("#link", "\n90 of 99 frames")
    page.expect("#texts", "stopped at 90/99 frames")


def test_it_shows_the_frame_that_it_names_and_nobody_steers(easel, watch):
    flags = ["--frames", "100000000000", "--buffer", "heat", "--set", "gain=2", "-o", "out.npy"]
    render = watch(easel, easel.write("warm.cu", WARM, SETTINGS), *flags)
    assert render.output().count("token=") == 1
    viewer = PacedViewer(render)
    viewer.until(lambda: viewer.pictures > 0 and viewer.latest["state"]["values"] == {"gain": [2]})
    assert abs(read_picture(io.BytesIO(viewer.picture))[..., 0] - RAMP * 255 / 7).max() < 20
    assert viewer.ask("notice", "pause")["text"] == "this address is only for watching"


@pytest.mark.parametrize(
    "arguments",
    [
        "fluid --measure ink=sum(screen.x)",
        "pathtracer --samples 3",
        "nbody --set bodies=1024",
        "life --every 500 --frames 6000",
    ],
    ids=lambda text: text.split()[0],
)
def test_watching_changes_no_output(easel, watch, arguments):
    def flags(name):
        table = ["-o", f"{name}.csv"] if "--measure" in arguments else []
        return ["--frames", "40", *arguments.split(), "--size", "96x64", "--save-state", f"{name}.npz", *table]

    easel.run("render", *flags("plain"), "--backend", easel.backend, "-o", "plain_%02d.png")
    # A frame that cannot be written until it is read holds the render up while the viewer looks.
    os.mkfifo(easel.folder / "watched_00.png")
    render = watch(easel, *flags("watched"), "-o", "watched_%02d.png", "--threads", "1")
    viewer = PacedViewer(render)
    viewer.until(lambda: viewer.pictures > 0)
    first = (easel.folder / "watched_00.png").read_bytes()
    assert render.process.wait(PATIENCE) == 0, render.output()
    viewer.until(lambda: viewer.latest["outcome"]["text"] == "The render has finished.")
    frames = sorted(easel.folder.glob("plain_*.png"))
    assert len(frames) > 5 and first == frames[0].read_bytes()
    for plain in [*frames[1:], *easel.folder.glob("plain.csv")]:
        assert plain.read_bytes() == plain.with_name(plain.name.replace("plain", "watched")).read_bytes()
    plain, watched = (np.load(easel.folder / f"{name}.npz") for name in ("plain", "watched"))
    assert all(plain[name].tobytes() == watched[name].tobytes() for name in plain)


def test_a_distant_viewer_is_told_the_last_frame_before_the_end(easel, watch):
    os.mkfifo(easel.folder / "f0.png")
    render = watch(easel, easel.write("warm.cu", WARM, SETTINGS), "--frames", "40", "-o", "f%d.png", "--threads", "1")
    with closing(ShapedLink(render.port, 1, 80)) as link:
        viewer = PacedViewer(render.through(link.port))
        viewer.until(lambda: viewer.pictures > 0)
        (easel.folder / "f0.png").read_bytes()
        viewer.until(lambda: viewer.latest["outcome"])
    state = viewer.latest["state"]
    assert (state["frame"], state["progress"], state["texts"][0]) == (39, 1, ["Progress", "finished"])
    assert render.process.wait(PATIENCE) == 0


def test_a_measure_that_cannot_be_taken_does_not_end_the_render(cpu, watch):
    flags = ["--measure", "far=heat[99, 0]", "--frames", "100000000000", "-o", "out.png"]
    render = watch(cpu, cpu.write("warm.cu", WARM, SETTINGS), *flags)
    viewer = PacedViewer(render)
    viewer.until(lambda: "is outside its buffer" in viewer.latest["problems"]["frame"])
    viewer.until(lambda: viewer.pictures > 0 and viewer.latest["state"])
    frame = viewer.latest["state"]["frame"]
    viewer.until(lambda: viewer.latest["state"]["frame"] > frame)


def test_its_flags_need_it_and_a_taken_port_is_refused_before_any_work(cpu, watch):
    assert "--port requires --watch" in cpu.refuses("wave", "--port 0", status=2)
    render = watch(cpu, "wave", "--frames", "100000000000", "--samples", "1000000", "-o", "out.png")
    eventually(lambda: "to watch" in render.output(), "the directions")
    assert "choose another with --port" in cpu.refuses("wave", f"--watch --port {render.port}")
