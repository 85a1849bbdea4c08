import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from driver import read_picture, wrapped
from window import eventually

pytestmark = pytest.mark.window

COUNTER = "__device__ uchar3 pixel(int2 at, int frame) { return make_uchar3(frame, at.y < 8 ? 200 : 0, 0); }"


def decoded(video):
    command = ["ffmpeg", "-v", "error", "-i", video, "-pix_fmt", "rgb24", "-f", "rawvideo", "-"]
    return np.frombuffer(subprocess.check_output(command), np.uint8).reshape(-1, 32, 64, 3)


def record(window):
    """Returns how many frames the log says were saved."""
    window.press("Log")
    window.press("Record")
    window.press("Stop")
    eventually(lambda: "Saved" in window.widget("last line").value, "the end of the recording")
    return int(window.widget("last line").value.split()[2])


def test_it_records_a_video(cpu, open_window):
    window = open_window(cpu, cpu.write("a.cu", COUNTER), "--size", "64x32")
    count = record(window)
    frames = decoded(cpu.folder / "a.mp4")
    assert len(frames) == count > 1
    assert frames[:, 2, :, 1].min() > 170
    assert frames[:, 20, :, 1].max() < 30


@pytest.mark.parametrize("delay", [0, 8])
def test_a_fault_keeps_the_video_however_slow_ffmpeg_is(cpu, open_window, monkeypatch, delay):
    monkeypatch.setenv("PATH", wrapped(cpu.folder, "ffmpeg", f'case "$*" in *faststart*) sleep {delay};; esac'))
    window = open_window(cpu, cpu.write("a.cu", COUNTER), "--size", "64x32")
    window.press("Record")
    window.widget("Stop")
    cpu.write("a.cu", COUNTER.replace("return", "__trap(); return"))
    # The window may announce the recording's end just before the fault is reported.
    eventually(lambda: "was stopped by" in window.log.read_text(), "the fault")
    assert "Saved" in window.log.read_text().split("was stopped by")[1]
    assert decoded(cpu.folder / "a.mp4")[:, 2, :, 1].min() > 170


def test_without_ffmpeg_it_records_pictures(easel, open_window, monkeypatch, tmp_path_factory):
    programs = tmp_path_factory.mktemp("programs")
    for name in ("xdotool", "xwd", "g++", "as", "ld", "nvcc"):
        if found := shutil.which(name):
            (programs / name).symlink_to(os.path.realpath(found))
    monkeypatch.setenv("PATH", str(programs))
    window = open_window(easel, easel.write("a.cu", COUNTER), "--size", "64x32")
    count = record(window)
    frames = np.array([read_picture(file) for file in sorted((easel.folder / "a").iterdir())])
    assert len(frames) == count > 1
    assert (frames[:, :8, :, 1] == 200).all()
    assert (frames[:, 8:, :, 1] == 0).all()
    assert len(set(frames[:, 0, 0, 0])) > 1


def test_real_time_holds_a_slow_plugins_pictures(cpu, open_window):
    window = open_window(cpu, cpu.write("a.cu", COUNTER), "--size", "64x32", "--rate", "0.01")
    window.press("Window")
    window.move(*window.widget("Window").centre)
    window.act("click", "--repeat", 5, 5)
    window.press("Record in real time")
    count = record(window)
    # Pressing Stop takes over half a second.
    assert len(decoded(cpu.folder / "a.mp4")) == count > 30
    window.close()
    assert "record_real_time = true" in Path(os.environ["XDG_STATE_HOME"], "easel/window.toml").read_text()
