"""Files between the page and the viewer's computer, the gallery, and what the server refuses of them."""

import contextlib
import gzip
import io
import os
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from driver import read_picture
from PIL import Image
from serve_client import BINARY, UPLOAD, PacedViewer, Viewer
from shaped_link import ShapedLink
from test_serve import LEVEL, until_exactly
from test_serve_video import NOISE
from window import eventually

SETTINGS = """
    size = [8, 6]
    buffers.heat = { format = "r32f" }
    measures.total = "sum(heat)"
    params.gain = { default = 1.0, min = 0, max = 4 }
    passes = [{ kernel = "warm" }]
"""
WARM = """
    __global__ void warm(float* out, float* heat, int2 size, float gain) {
        const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
        if (x < size.x && y < size.y) out[y * size.x + x] = (heat[y * size.x + x] += gain * x) / 255;
    }
"""
RAMP = np.tile(np.arange(8, dtype="f4"), (6, 1))
INPUT = """
    __device__ float pixel(int2 at, const float* field) { return field[at.y * 3 + at.x]; }
"""


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def test_the_page_saves_and_loads_every_kind_of_file(cpu, serve, open_any_page):
    page = open_any_page(serve(cpu, cpu.write("warm.cu", WARM, SETTINGS), "--until", "5"), size=(900, 900))
    eventually(lambda: page.text("#frame") == "4, paused", "the fifth frame")
    page.click("#screenshot")
    assert (read_picture(page.downloaded("warm.png"))[..., 0] == 5 * RAMP).all()
    page.click("#save-measures")
    rows = np.loadtxt(page.downloaded("warm.csv"), delimiter=",", skiprows=1)
    assert rows[:, 2].tolist() == [RAMP.sum() * frames for frames in range(1, 6)]
    page.click("#save-state")
    state = page.downloaded("warm-4.npz")
    assert (np.load(state)["heat"] == 5 * RAMP).all()
    assert (cpu.render("warm.cu", f"--state {state} --buffer heat") == 6 * RAMP).all()

    page.type_into("[data-param=gain] .number", "3")
    page.click("#save-preset")
    preset = page.downloaded("warm-preset.toml")
    assert (cpu.render("warm.cu", f"--preset {preset} --buffer heat") == 3 * RAMP).all()
    page.click("#reset")
    page.choose_file("#state-file", state)
    page.expect("#notice", "Loaded warm-4.npz, paused at frame 4")
    page.choose_file("#preset-file", preset)
    page.expect("#notice", "Loaded the preset warm-preset")
    page.click("#step")
    eventually(lambda: page.text("#frame") == "5, paused", "one more frame")

    page.click("#tab-inspector")
    page.select("#inspect-show select", "heat")
    page.expect("#statistics", "0, 56")
    page.hover(page.point("#picture", 2.5 / 8, 0.5 / 6))
    page.expect("#element", "2, 0\nValue\n16")
    corner, middle = (
        page.read("#magnifier", f"getContext('2d').getImageData({at}, 1, 1).data.join()") for at in ("0, 0", "10, 3")
    )
    assert (corner, middle) == ("0,0,0,0", "73,73,73,255")
    page.click("#save-npy")
    assert (np.load(page.downloaded("heat.npy")) == 8 * RAMP).all()
    page.click("#save-exr")
    assert (cpu.render(page.downloaded("heat.exr"), "--buffer data") == 8 * RAMP).all()
    page.click("#inspect-line")
    page.expect("#save-profile", "CSV")
    page.click("#save-profile")
    assert np.loadtxt(page.downloaded("warm-profile.csv"), delimiter=",", skiprows=1)[-1, -1] > 48


def test_the_gallery_back_an_uploaded_array_and_a_recording(cpu, serve, open_any_page):
    page = open_any_page(serve(cpu, cpu.write("warm.cu", WARM, SETTINGS), "--until", "5"))
    eventually(lambda: page.text("#frame") == "4, paused", "the fifth frame")
    page.click("#tab-gallery")
    eventually(
        lambda: page.read("[data-demo=wave] canvas", "getContext('2d').getImageData(9, 9, 1, 1).data[3]"), "a thumbnail"
    )
    page.click("[data-demo=wave]")
    page.expect("#title", "Wave")
    page.expect("#kept", "frame 4")
    page.click("#tab-controls")
    page.expect("#stream", "/s")
    page.click("#play")
    eventually(lambda: page.text("#stream") == "lossless", "the pause")
    page.click("#record")
    time.sleep(1.5)
    page.click("#record")
    probe = ["ffprobe", "-v", "error", "-count_frames", "-show_entries", "stream=nb_read_frames", "-of", "csv=p=0"]
    assert int(subprocess.check_output([*probe, page.downloaded("wave.*")], text=True).strip(",\n")) > 1
    page.click("#back")
    eventually(lambda: page.text("#frame") == "4, paused", "the kept plugin")

    # It is many times the size of a message, and of what may be under way at first.
    name = "<b onclick='x'>\"a\" & é.npy"
    np.save(cpu.folder / name, np.kron(np.float32([[0, 1], [0.2, 0.6]]), np.ones((300, 200), "f4")))
    page.choose_file("#open-file", cpu.folder / name)
    page.expect("#notice", f"Opened {name}")
    page.expect("#title", name)
    page.expect("#kernels", "400×600")
    eventually(
        lambda: page.hover(page.point("#picture", 0.2, 0.8)) or page.text("#value-numbers") == "0.2", "its value"
    )
    page.choose_file("#open-file", cpu.folder / "warm.cu")
    page.expect("#notice", "warm.cu is code")
    assert page.evaluate("document.querySelectorAll('b').length") == 0
    assert not list(Path(os.environ["XDG_STATE_HOME"]).rglob("recent.toml"))


def test_a_slow_download_shows_its_name_and_can_be_cancelled(cpu, serve, open_page):
    server = serve(cpu, cpu.write("a.cu", NOISE, f"size = [1000, 1000]\n{LEVEL}"), "--until", "1")
    with contextlib.closing(ShapedLink(server.port, 1, 20)) as link:
        page = open_page(server.through(link.port))
        page.expect("#stream", "exact copy")
        page.click("#save-state")
        link.mbit_s = 4
        page.expect("#download", "Downloading a-0.npz, 12.0 MB")
        page.click("#cancel-download")
        page.click("#save-preset")
        assert "easel_preset" in page.downloaded("a-preset.toml").read_text()
        assert page.text("#download") == ""


@pytest.fixture
def uploads(tmp_path, monkeypatch):
    """Lists the names of the uploads that the server holds."""
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    return lambda: [file.name for file in (tmp_path / "tmp").glob("*/uploads/**/*") if file.is_file()]


def test_a_dropped_array_becomes_the_input_and_outlives_a_fault(easel, serve, uploads):
    np.save(easel.folder / "own.npy", np.zeros((2, 3), "f4"))
    settings = 'size = [3, 2]\ninputs.field = { file = "own.npy" }'
    server = serve(easel, easel.write("a.cu", INPUT, settings))
    viewer = PacedViewer(server)
    viewer.until(lambda: viewer.pictures > 0)
    assert viewer.upload("mine.npy", npy(np.full((2, 3), 0.2, "f4")), "drop") == 'mine.npy is now "field"'
    until_exactly(viewer, np.full((2, 3, 4), [51, 51, 51, 255]))
    assert viewer.ask("upload", "upload", name="unfinished.npy", size=99, use="open")["outcome"] is None
    easel.write("a.cu", INPUT.replace("return", "__trap(); return"), settings)
    with pytest.raises(ConnectionError):
        viewer.until(lambda: False)
    viewer = PacedViewer(server)
    easel.write("a.cu", INPUT.replace("return", "return 2 *"), settings)
    until_exactly(viewer, np.full((2, 3, 4), [102, 102, 102, 255]))
    assert uploads() == ["mine.npy"] and server.stop() == 0 and uploads() == []


def test_no_upload_runs_code_or_reaches_another_file(cpu, serve, uploads):
    (cpu.folder / "secret.raw").write_bytes(bytes(range(6)))
    header = f"NRRD0004\ntype: uchar\ndimension: 2\nsizes: 3 2\nencoding: raw\ndatafile: {cpu.folder}/secret.raw\n\n".encode()
    movie, archive = io.BytesIO(), io.BytesIO()
    np.savez(archive, a=RAMP, b=RAMP)
    Image.new("L", (4, 4)).save(movie, "GIF")
    viewer = PacedViewer(serve(cpu, cpu.write("warm.cu", WARM, SETTINGS)))
    viewer.until(lambda: viewer.pictures > 0)
    for name, contents, use, reason in [
        ("a.cu", WARM.encode(), "open", "a.cu is code"),
        ("A.CL", b"kernel", "drop", "A.CL is code"),
        ("a.toml", b'source = "warm.cu"', "open", "a.toml is code or a plugin's settings"),
        ("a.toml", b'# easel_preset\nsource = "warm.cu"', "open", "a.toml"),
        ("a.nhdr", header, "open", "in other files"),
        ("a.npy", header + b"\n" * (2 << 20), "open", "in other files"),
        ("a.raw.gz", gzip.compress(header), "drop", "in other files"),
        ("a.png", movie.getvalue(), "open", "is a video"),
        ("../a.npy", npy(RAMP), "open", "with no folder"),
        (str(cpu.folder / "a.npy"), npy(RAMP), "open", "with no folder"),
        ("a\0.cu.npy", npy(RAMP), "open", "with no folder"),
        ("x" * 300, npy(RAMP), "open", "255 bytes"),
        ("a.png", b"%PDF-1.4", "open", "a.png: it is a PDF"),
        ("a.npy", npy(RAMP)[:-4], "drop", "a.npy"),
        ("a.npz", archive.getvalue(), "open", "a.npz holds several arrays"),
        ("a.npy", b"", "open", "a.npy is empty"),
        ("a.toml", b"easel_preset = 1\nparams.gain = 9", "preset", "a.toml:2"),
        ("a.npz", npy(RAMP), "state", "a.npz"),
    ]:
        outcome = viewer.upload(name, contents, use)
        assert reason in outcome and "uploads/" not in outcome, name
    assert (
        "over the 1 GiB that an upload may have"
        in viewer.ask("upload", "upload", name="a.npy", size=2**30 + 1, use="open")["outcome"]
    )
    assert viewer.ask("upload", "upload", name="a.npy", size=3, use="open")["outcome"] is None
    viewer.send_frame(BINARY, UPLOAD + b"four")
    viewer.until(lambda: "longer than the 3 bytes" in (viewer.latest["upload"]["outcome"] or ""))

    shutil.copy(cpu.folder / "warm.cu", cpu.folder / "other.cu")
    for name in ("other.cu", str(cpu.folder / "other.cu"), "../gallery/wave"):
        assert "gallery has no" in viewer.ask("notice", "demo", name=name)["text"]
    assert "no kept plugin" in viewer.ask("notice", "kept", index=0)["text"]
    assert viewer.latest["plugin"]["file_stem"] == "warm" and uploads() == []


def test_uploads_share_a_limit_and_one_that_is_left_unfinished_is_removed(cpu, serve, uploads):
    server = serve(cpu, "wave")
    viewers = [PacedViewer(server) for _ in range(5)]
    outcomes = [viewer.ask("upload", "upload", name="a.npy", size=2**30, use="open")["outcome"] for viewer in viewers]
    assert outcomes[:4] == [None] * 4 and "there is no room for a.npy" in outcomes[4]
    viewers[0].send("upload", cancel=True)
    for viewer in viewers[1:]:
        viewer.close()
    eventually(lambda: uploads() == [], "the uploads gone")


def test_what_cannot_be_downloaded_is_refused_with_the_reason(cpu, serve):
    server = serve(cpu, "wave")
    viewer = PacedViewer(server)
    viewer.until(lambda: viewer.pictures > 0)
    for what, reason in [
        ("npy", "no picture is being inspected"),
        ("profile", "no line"),
        ("wave.cu", "must be one of"),
    ]:
        assert reason in viewer.ask("notice", "download", what=what)["text"]
    unpaced = Viewer(server)
    unpaced.send("download", what="state")
    unpaced.until(lambda: "carries no files" in unpaced.latest["notice"]["text"])
