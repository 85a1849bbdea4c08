"""Other builds of ffmpeg than this machine's, made by a script in front of it that refuses what they lack."""

import subprocess

import numpy as np
import pytest
from driver import wrapped
from test_render import decoded, needs_ffmpeg, ramp, render
from test_video_input import make_clip, player

pytestmark = needs_ffmpeg

LOADER_WARNING = "echo 'ffmpeg: /lib/libtinfo.so.6: no version information available (required by libcaca)' >&2"


def refusing(word, message):
    return f'case " $* " in *" {word} "*) echo "{message}" >&2; exit 1;; esac'


def described(video, fields):
    command = ["ffprobe", "-v", "error", "-show_entries", f"stream={fields}", "-of", "default=nw=1:nk=1", video]
    return subprocess.check_output(command, text=True).split()


def assert_is_the_ramp(video):
    frames = decoded(video, 22, 38)[:, :21, :37]
    assert np.abs(frames - np.stack([ramp(frame, 1) for frame in range(5)])).mean(axis=1).max() < 12


@pytest.mark.parametrize("kind", ["mp4", "webm"])
def test_a_video_says_how_its_colours_are_encoded(cpu, kind):
    render(cpu, "ramp", f"-o a.{kind} --frames 2")
    tags = described(cpu.folder / f"a.{kind}", "color_range,color_space,color_transfer,color_primaries")
    assert tags == ["tv", "bt709", "iec61966-2-1", "bt709"]


def test_a_warning_from_the_loader_discards_no_video(cpu):
    render(cpu, "ramp", "-o a.mp4 --frames 5", PATH=wrapped(cpu.folder, "ffmpeg", LOADER_WARNING))
    assert_is_the_ramp(cpu.folder / "a.mp4")


def test_a_warning_from_the_loader_is_not_taken_for_damage(cpu, monkeypatch):
    make_clip(cpu, "a.mkv", "-c:v ffv1")
    monkeypatch.setenv("PATH", wrapped(cpu.folder, "ffprobe", LOADER_WARNING))
    cpu.render(player(cpu, "a.mkv"))
    assert "damaged" not in cpu.stderr


def test_a_logged_error_discards_the_video_though_ffmpeg_exits_with_0(cpu):
    path = wrapped(cpu.folder, "ffmpeg", "echo '[mp4 @ 0x1] [error] Error writing trailer' >&2")
    assert "Error writing trailer" in render(cpu, "ramp", "-o a.mp4 --frames 5", status=1, PATH=path)
    assert not (cpu.folder / "a.mp4").exists()


def test_with_no_h264_encoder_an_mp4_is_still_made_and_says_so(cpu):
    script = "\n".join(refusing(name, f"[fatal] Unknown encoder {name}") for name in ("libx264", "libopenh264"))
    said = render(cpu, "ramp", "-o a.mp4 --frames 5", PATH=wrapped(cpu.folder, "ffmpeg", script))
    assert "cannot encode H.264" in said
    assert described(cpu.folder / "a.mp4", "codec_name") == ["mpeg4"]
    assert_is_the_ramp(cpu.folder / "a.mp4")


@pytest.mark.parametrize("lacks", ["vsync", "fps_mode"])
def test_video_is_read_whichever_name_ffmpeg_has_for_its_timing(cpu, monkeypatch, lacks):
    expected = decoded(make_clip(cpu, "a.mkv", "-c:v ffv1"), 48, 64)[3]
    # The real one is given the name that every release from 5.1 has.
    rename = 'for word; do shift; [ "$word" = -vsync ] && word=-fps_mode; set -- "$@" "$word"; done'
    script = refusing(f"-{lacks}", f"[error] Unrecognized option '{lacks}'.") + "\n" + rename
    monkeypatch.setenv("PATH", wrapped(cpu.folder, "ffmpeg", script))
    got = cpu.render(player(cpu, "a.mkv"), "--frames 4 --fps 10")
    np.testing.assert_array_equal(np.rint(got * 255), expected)
