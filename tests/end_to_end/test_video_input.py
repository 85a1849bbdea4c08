"""Video as an input. ffmpeg's own decoding, from the start and in order, is the reference."""

import shutil
import subprocess

import numpy as np
import pytest
from test_render import decoded, needs_ffmpeg

pytestmark = needs_ffmpeg

COPY = "__device__ float4 pixel(int at, const float4* clip) { return clip[at]; }"


def make_clip(easel, name, flags="", count=12, rate="10", size="64x48"):
    source = f"-v error -f lavfi -i testsrc=size={size}:rate={rate} -frames:v {count} {flags}"
    subprocess.run(["ffmpeg", *source.split(), easel.folder / name], check=True)
    return easel.folder / name


def player(easel, clip, code=COPY, settings=""):
    source = f"../player_{len(code)}.cu"
    easel.write(source, code)
    return easel.write("a.toml", f'source = "{source}"\nsize = "clip.size"\n[inputs.clip]\nfile = "{clip}"\n{settings}')


def play(easel, plugin, frames, flags):
    easel.run("render", plugin, "--backend", easel.backend, "-o", "%d.npy", "--frames", frames, *flags.split())
    return np.stack([np.load(easel.folder / f"{frame}.npy") for frame in range(frames)])


@pytest.mark.parametrize(
    ("name", "flags"),
    [("a.mp4", "-pix_fmt yuv420p"), ("a.webm", "-c:v libvpx"), ("a.gif", ""), ("a.avi", ""), ("a.ts", "-c:v libx264")],
)
def test_it_follows_time_and_loops_either_way(cpu, name, flags):
    frames = decoded(make_clip(cpu, name, flags), 48, 64)
    got = play(cpu, player(cpu, name), 60, "--fps 30 --time -0.5")
    assert np.array_equal(np.rint(got * 255), frames[(np.arange(60) - 15) // 3 % 12])
    assert "warning" not in cpu.stderr


def test_a_fractional_rate_never_slips(cpu):
    frames = decoded(make_clip(cpu, "a.mkv", "-c:v ffv1", rate="30000/1001"), 48, 64)
    got = play(cpu, player(cpu, "a.mkv"), 30, f"--fps {30000 / 1001} --time {1001 * 100}")
    assert np.array_equal(np.rint(got * 255), frames[(3_000_000 + np.arange(30)) % 12])


def test_a_format_applies_to_every_frame(cpu):
    frames = decoded(make_clip(cpu, "a.mp4"), 48, 64)
    code = "__device__ float2 pixel(int at, const uchar4* clip) { return {1.0f * clip[at].x, 1.0f * clip[at].z}; }"
    got = play(cpu, player(cpu, "a.mp4", code, 'format = "bgra8"'), 3, "--fps 10")
    assert np.array_equal(got, frames[:3, :, :, [2, 0]])


def test_ten_bits_are_kept_and_a_turned_video_is_upright(cpu):
    make_clip(cpu, "deep.mkv", "-vf scale=640:48,format=gbrp10le,gblur=sigma=9 -c:v ffv1", count=1)
    assert len(np.unique(play(cpu, player(cpu, "deep.mkv"), 1, ""))) > 256
    make_clip(cpu, "a.mp4")
    # The track's matrix, from the identity to a quarter turn.
    matrix = lambda *cells: np.array(cells, ">i4").tobytes()  # noqa: E731
    head, tail = (cpu.folder / "a.mp4").read_bytes().rsplit(matrix(65536, 0, 0, 0, 65536), 1)
    (cpu.folder / "turned.mp4").write_bytes(head + matrix(0, 65536, 0, -65536, 0) + tail)
    got = play(cpu, player(cpu, "turned.mp4"), 1, "")
    assert np.array_equal(np.rint(got[0] * 255), decoded(cpu.folder / "turned.mp4", 64, 48)[0])


def test_what_is_odd_about_a_video_is_reported(cpu):
    make_clip(cpu, "uneven.mkv", "-vf setpts=N*N+N -fps_mode passthrough")
    play(cpu, player(cpu, "uneven.mkv"), 1, "")
    assert "uneven.mkv: its frames are unevenly spaced" in cpu.stderr
    whole = make_clip(cpu, "a.mkv", "-c:v ffv1").read_bytes()
    (cpu.folder / "cut.mkv").write_bytes(whole[: len(whole) // 2])
    play(cpu, player(cpu, "cut.mkv"), 12, "--fps 10")
    assert "cut.mkv: it is damaged or cut short" in cpu.stderr


def test_what_cannot_be_played_is_refused_with_the_cause(cpu):
    make_clip(cpu, "a.mp4")
    assert "it is 64x48, but `size` is 8x8" in cpu.refuses(player(cpu, "a.mp4", settings="size = [8, 8]"))
    (cpu.folder / "list.mp4").write_text("ffconcat version 1.0\nfile a.mp4\n")
    assert "list.mp4: it cannot be read as a video" in cpu.refuses(player(cpu, "list.mp4"))
    subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "sine=d=0.1", cpu.folder / "sound.mp4"], check=True)
    assert "sound.mp4: it has no picture stream" in cpu.refuses(player(cpu, "sound.mp4"))
    bare = {"PATH": "/nowhere", "EASEL_CXX": shutil.which("g++")}
    cpu.run("render", player(cpu, "a.mp4"), "-o", "a.png", "--backend", "cpu", status=1, **bare)
    assert "install ffmpeg" in cpu.stderr
