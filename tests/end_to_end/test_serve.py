"""`easel serve` through its protocol: pictures, controls, viewers, reload and faults."""

import fcntl
import io
import os
import re
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from driver import BIN, ROOT, Easel, read_picture
from serve_client import Viewer
from test_faults import children_of
from window import eventually

LEVEL = "params.level = { default = 0.2, min = 0, max = 1 }"
FLAT = "__device__ float pixel(float level) { return level; }"
# Each frame leaves a line in the server's output.
COUNTING = '__device__ float pixel(int frame) { printf("frame %d\\n", frame); return frame % 256 / 255.0f; }'


def pixels(viewer):
    return read_picture(io.BytesIO(viewer.picture))


def until_grey(viewer, level):
    viewer.until(lambda: viewer.picture and (abs(pixels(viewer)[..., :3] - level) <= 1).all())


def until_exactly(viewer, expected):
    viewer.until(lambda: viewer.is_lossless() and np.array_equal(pixels(viewer), expected))


def test_pictures_are_jpeg_in_motion_and_exact_at_rest(easel, serve, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    code = "__device__ float3 pixel(int2 at, float level) { return {at.x / 255.0f, at.y / 255.0f, level * 20}; }"
    viewer = Viewer(serve(easel, easel.write("a.cu", code, f"flip = true\n{LEVEL}")), (97, 61))
    y, x = np.mgrid[:61, :97]
    expected = np.stack([x, 60 - y, np.full_like(x, 255), np.full_like(x, 255)], axis=-1)
    viewer.until(lambda: viewer.pictures > 3)
    assert viewer.picture.startswith(b"\xff\xd8") and abs(pixels(viewer) - expected[..., :3]).max() < 6

    # The value is the stored one, beyond what a picture can show, and its row counts from the bottom.
    viewer.send("pointer", x=0.5 / 97, y=0.5 / 61)
    viewer.until(lambda: viewer.latest["value"]["at"] == [0, 60])
    assert np.allclose(list(map(float, viewer.latest["value"]["numbers"])), [0, 60 / 255, 4])

    viewer.send("pause")
    viewer.send("set", name="level", value=[0.01])
    expected[..., 2] = 51
    until_exactly(viewer, expected)
    viewer.send("pointer", x=96.5 / 97, y=60.5 / 61)
    viewer.until(lambda: viewer.latest["value"]["at"] == [96, 0])
    assert np.allclose(list(map(float, viewer.latest["value"]["numbers"])), [96 / 255, 0, 0.2])


def test_geometry_is_drawn_as_render_draws_it(easel, serve):
    flags = "--size 160x90 --frames 2 --set bodies=1024"
    expected = easel.render("nbody", flags, "out.png")
    assert expected[..., :3].max() > 50
    viewer = Viewer(serve(easel, "nbody", *flags.split()))
    viewer.until(lambda: viewer.is_lossless() and viewer.latest["state"]["frame"] == 1)
    viewer.until(lambda: viewer.is_lossless() and abs(pixels(viewer) - expected).max() <= 2)


def test_only_geometry_needs_egl(cpu, serve, monkeypatch):
    monkeypatch.setenv("__EGL_VENDOR_LIBRARY_FILENAMES", str(cpu.folder / "none.json"))
    settings = 'buffers.dots = { format = "rgba32f", size = [1] }\ndraws = [{ points = "dots" }]'
    viewer = Viewer(serve(cpu, cpu.write("a.cu", FLAT, f"{LEVEL}\n{settings}")))
    viewer.until(lambda: "EGL" in viewer.latest["problems"]["frame"])
    assert viewer.pictures == 0
    cpu.write("a.cu", FLAT, LEVEL)
    until_grey(viewer, 51)
    viewer.until(lambda: viewer.latest["problems"]["frame"] == "")


def test_opencl_and_transparency(tmp_path, serve):
    easel = Easel(tmp_path, "opencl")
    code = "kernel void paint(global float4* out) { out[get_global_id(0)] = (float4)(1, 0, 0, 0.2f); }"
    viewer = Viewer(serve(easel, easel.write("a.cl", code, "alpha = true\nsize = [1, 1]")), (1, 1))
    viewer.until(lambda: viewer.pictures > 0)
    assert abs(pixels(viewer)[0, 0] - (0.8 * np.array([18, 19, 23]) + [51, 0, 0])).max() < 3
    viewer.send("pause")
    until_exactly(viewer, [[[255, 0, 0, 51]]])


def test_a_stalled_viewer_holds_up_nobody_and_comes_back_to_the_newest_picture(easel, serve):
    server = serve(easel, easel.write("a.cu", FLAT, LEVEL))
    stalled, lively = Viewer(server), Viewer(server)
    stalled.acknowledges = False
    lively.until(lambda: lively.pictures > 20)
    lively.send("pause")
    lively.send("set", name="level", value=[7])
    until_exactly(lively, np.full((48, 64, 4), 255))

    stalled.until(lambda: stalled.latest["state"]["values"] == {"level": [1]})
    assert stalled.pictures == 4
    stalled.acknowledge()
    stalled.until(lambda: stalled.pictures == 5)
    assert stalled.picture == lively.picture


def test_nothing_is_computed_without_a_viewer(cpu, serve):
    server = serve(cpu, cpu.write("a.cu", COUNTING, "size = [1, 1]"))
    time.sleep(0.5)
    assert "frame" not in server.output()
    viewer = Viewer(server)
    viewer.until(lambda: viewer.pictures > 5)
    viewer.close()
    time.sleep(1)
    frames = server.output().count("frame ")
    time.sleep(0.5)
    assert server.output().count("frame ") == frames > 5
    viewer = Viewer(server)
    viewer.until(lambda: viewer.latest["state"]["frame"] > frames + 5)


def test_a_quick_click_is_seen_and_a_viewer_that_leaves_lets_go(cpu, serve):
    settings = 'size = [8, 8]\nbuffers.seen = { format = "r32i" }\npasses = [{ kernel = "note" }]'
    code = """
        __global__ void note(float2* out, int* seen, int buttons) {
            const int i = blockIdx.x * blockDim.x + threadIdx.x;
            seen[i] |= buttons;
            out[i] = {float(seen[i]), float(buttons)};
        }
    """
    server = serve(cpu, cpu.write("a.cu", code, settings))
    first, second = Viewer(server), Viewer(server)
    first.until(lambda: first.pictures > 0)
    first.send("pointer", x=0.5, y=0.5, buttons=2)
    first.send("pointer", x=0.5, y=0.5)
    first.until(lambda: first.latest["value"]["numbers"] == ["2", "0"])

    first.send("pointer", x=0.5, y=0.5, buttons=1)
    first.until(lambda: first.latest["value"]["numbers"] == ["3", "1"])
    second.send("pointer", x=0.1, y=0.1)
    second.until(lambda: second.latest["value"]["numbers"] == ["3", "1"])
    first.close()
    second.until(lambda: second.latest["value"]["numbers"] == ["3", "0"])


def test_a_save_while_the_settings_are_being_read_is_not_lost(cpu, serve):
    viewer = Viewer(serve(cpu, cpu.write("a.cu", FLAT)))
    until_grey(viewer, 255)
    with (cpu.folder / "a.cu").open("r+") as old:
        # A lease holds the next reader in its open() until this file is closed. Its signal must be a harmless one.
        fcntl.fcntl(old, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(old, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        os.utime(old.fileno())
        eventually(lambda: fcntl.fcntl(old, fcntl.F_GETLEASE) != fcntl.F_WRLCK, "the reload to open the file")
        (cpu.folder / cpu.write("new.cu", FLAT, LEVEL)).replace(cpu.folder / "a.cu")
    until_grey(viewer, 51)


def test_a_plugin_that_starts_broken_gets_its_flags_once_it_compiles(easel, serve):
    (easel.folder / "a.cu").write_bytes(b"#error caf\xe9\n" + FLAT.encode())
    server = serve(easel, "a.cu", "--set", "level=0.6", "--save-preset", "kept.toml")
    viewer = Viewer(server)
    viewer.until(lambda: "caf" in viewer.latest["problems"]["load"])
    easel.write("a.cu", FLAT, LEVEL)
    viewer.until(lambda: viewer.pictures > 0)
    assert abs(pixels(viewer) - 153).max() <= 1

    easel.write("a.cu", FLAT.replace("return level", "return levle"), LEVEL)
    viewer.until(lambda: "levle" in viewer.latest["problems"]["load"])
    viewer.send("set", name="level", value=[1])
    until_grey(viewer, 255)
    viewer.send("command")
    viewer.until(lambda: viewer.latest["command"]["text"].endswith("--set level=1"))
    assert server.stop() == 0
    assert "level = 1\n" in (easel.folder / "kept.toml").read_text()


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        pytest.param("out[-(1LL << 40)] = 1;", "a bad address", marks=pytest.mark.stray),
        ("for (const long long start = clock64(); clock64() - start < 8000000000LL;) continue;", "the time limit"),
    ],
    ids=["address", "time"],
)
def test_after_a_fault_the_address_and_the_controls_are_the_same(easel, serve, statement, cause):
    code = "__global__ void paint(float* out, float level) { if (level > 0.5f) { %s } *out = level; }"
    settings = f"size = [1, 1]\n{LEVEL}"
    server = serve(easel, easel.write("a.cu", code % statement, settings), "--timeout", "1")
    viewer = Viewer(server)
    until_grey(viewer, 51)
    before = children_of(server.process)
    viewer.send("set", name="level", value=[0.6])
    with pytest.raises(ConnectionError):
        viewer.until(lambda: False)

    viewer = Viewer(server)
    viewer.until(lambda: viewer.latest["state"]["values"] == {"level": [0.6]} and viewer.latest["problems"])
    assert cause in viewer.latest["problems"]["fault"] and not viewer.latest["state"]["playing"]
    assert viewer.pictures == 0 and children_of(server.process) != before
    easel.write("a.cu", code % "", settings)
    until_grey(viewer, 153)
    assert server.output().count(server.token) == 1 and server.stop() == 0


@pytest.mark.usefixtures("browser")
@pytest.mark.parametrize("flags", ["--link 4 40", "--browser chromium --plugins weave.cu"])
def test_the_measuring_script_prints_its_figures(flags):
    script = [
        sys.executable,
        ROOT / "scripts/measure_serve.py",
        BIN / "easel",
        "--backend",
        "cpu",
        "--pictures",
        "video",
    ]
    command = [*script, "--page", "400", "180", "--seconds", "0.5", "--controls", "2", *flags.split()]
    printed = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    video_db, jpeg_db = map(
        float, re.search(r"at 400x180 as video.* ([\d.]+) dB against JPEG's ([\d.]+)", printed).groups()
    )
    assert video_db > max(25, jpeg_db)
    assert ("control to picture: median" in printed) == ("--plugins" not in flags)
