"""`easel render`: formats, sequences, sweeps, endings, resuming and shards."""

import contextlib
import os
import pty
import re
import resource
import select
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
import tomllib
from driver import BIN, channels, read_picture
from PIL import Image

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")
needs_mpirun = pytest.mark.skipif(not shutil.which("mpirun"), reason="mpirun is not installed")

WIDTH, HEIGHT = 37, 21
# Tests share their kernels' files, so that each is compiled once.
KERNELS = """
#include <stdio.h>
__device__ float4 pixel(int2 at, int frame, float level, int count_to) {
    return {at.x * 5 / 255.0f, (at.y * 7 + count_to) / 255.0f, (frame * 16 % 256) / 255.0f, level};
}
__device__ float add(int at, const float* old, float time) { return old[at] + time + 1; }
__device__ float seed(float time, int frame) { return 100 + time + frame; }
__device__ float offset(int at, const float* table, int frame) { return table[at] + frame; }
__device__ float noise(int at, float time) { return fmodf(fabsf(sinf(at + time)) * 9973, 1); }
__device__ float counter(int sample) { return sample; }
__device__ float corner(float4 view) { return view.x; }
__global__ void pile(float* out, int frame) { out[blockIdx.x * blockDim.x + threadIdx.x] += frame; }
__global__ void trouble(float* out, int frame, int crash_at, int hang_at, int talk) {
    if (talk && blockIdx.x + threadIdx.x == 0) printf("chatter %d\\n", frame);
    if (frame == crash_at) __trap();
    volatile float* cell = out + blockIdx.x * blockDim.x + threadIdx.x;
    do *cell = frame / 255.0f; while (frame == hang_at);
}
"""
PLUGINS = {
    "ramp": "alpha = true\n[params]\nlevel = { default = 1.0, min = 0, max = 1 }\ncount_to = 0",
    "sum": '[[passes]]\nkernel = "add"\nargs = { old = "screen.previous" }',
    "table": 'passes = [{ kernel = "seed", target = "table", once = true }, { kernel = "offset" }]\n[buffers.table]',
    "noise": '[[passes]]\nkernel = "noise"',
    "counter": '[[passes]]\nkernel = "counter"',
    "corner": '[[passes]]\nkernel = "corner"',
    "pile": '[[passes]]\nkernel = "pile"',
    "cleared": 'clear = true\n[[passes]]\nkernel = "pile"',
    "trouble": '[params]\ncrash_at = -1\nhang_at = -1\ntalk = 0\n[[passes]]\nkernel = "trouble"',
}


def plugin(easel, name):
    (easel.folder / "../render_kernels.cu").write_text(KERNELS)
    return easel.write(f"{name}.toml", f'source = "../render_kernels.cu"\nsize = [{WIDTH}, {HEIGHT}]\n{PLUGINS[name]}')


def arguments(easel, name, flags):
    return ["render", plugin(easel, name) if name in PLUGINS else name, "--backend", easel.backend, *flags.split()]


def render(easel, name, flags, **options):
    easel.run(*arguments(easel, name, flags), **options)
    return easel.stderr


@contextlib.contextmanager
def started(easel, name, flags, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    with subprocess.Popen([BIN / "easel", *arguments(easel, name, flags)], cwd=easel.folder, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def ended(process):
    """The exit code, and what it said."""
    said = process.communicate(timeout=120)[1]
    return process.returncode, said.decode()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def ramp(frame, level=1.0, count_to=0):
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    return channels(x * 5, y * 7 + count_to, frame * 16 % 256, round(255 * level))


def files(folder, pattern="*"):
    return {path.name: path.read_bytes() for path in sorted(folder.glob(pattern))}


def folder(easel, name):
    (easel.folder / name).mkdir()
    return easel.folder / name


def decoded(path, height, width):
    # ffmpeg's own VP9 decoder drops alpha.
    decoder = ["-c:v", "libvpx-vp9"] if b"V_VP9" in path.read_bytes() else []
    output = "-fps_mode passthrough -pix_fmt rgba -f rawvideo -"
    command = ["ffmpeg", "-v", "error", *decoder, "-i", path, *output.split()]
    raw = subprocess.run(command, capture_output=True, check=True).stdout
    return np.frombuffer(raw, np.uint8).reshape(-1, height, width, 4).astype(int)


def test_a_sequence_has_every_frame_whatever_the_threads(easel):
    one, many = folder(easel, "one"), folder(easel, "many")
    render(easel, "ramp", "-o one/f_%04d.png --frames 40 --threads 1")
    render(easel, "ramp", "-o many/f_%04d.png --frames 40 --threads 7")
    assert list(files(one)) == [f"f_{frame:04}.png" for frame in range(40)]
    assert files(one) == files(many)
    for frame in range(40):
        assert np.array_equal(read_picture(many / f"f_{frame:04}.png"), ramp(frame))
    render(easel, "ramp", "-o 100%.png --frames 8")
    assert (easel.folder / "100%.png").read_bytes() == files(one)["f_0007.png"]


def test_raw_frames_are_in_order_and_intact_while_kernels_run_ahead(easel):
    with started(easel, "trouble", "-o - --frames 24 --size 1920x1080 --set talk=1") as process:
        raw, said = process.communicate(timeout=120)
    frames = np.frombuffer(raw, np.uint32).reshape(24, -1)
    expected = [0xFF000000 + 0x010101 * frame for frame in range(24)]
    assert list(frames.min(axis=1)) == list(frames.max(axis=1)) == expected
    assert b"chatter 23" in said and b"1920x1080 RGBA" in said


def test_jpeg_is_the_picture_and_exr_the_values(easel):
    render(easel, "ramp", "-o a.jpg --frames 3 --flip")
    assert np.abs(read_picture(easel.folder / "a.jpg") - ramp(2)[::-1, :, :3]).max() <= 5
    render(easel, "ramp", "-o a.exr --frames 3 --flip --set count_to=-1000")
    easel.write("copy.cu", "__device__ float4 pixel(int at, const float4* image) { return image[at]; }")
    values = easel.render("copy.cu", f"--input image=a.exr --size {WIDTH}x{HEIGHT}")
    np.testing.assert_allclose(values, ramp(2, count_to=-1000) / 255, rtol=1e-6)


def test_samples_run_at_one_time(easel):
    render(easel, "sum", "-o f%d.npy --frames 3 --samples 4 --fps 2")
    assert [np.load(easel.folder / f"f{frame}.npy").max() for frame in range(3)] == [4, 4 + 6, 4 + 6 + 8]


def test_sweeps_reach_both_ends_and_round_whole_numbers(cpu):
    render(cpu, "ramp", "-o f%d.png --frames 4 --sweep level=1:0.4 --sweep count_to=0:10 --save-preset end.toml")
    for frame, (level, count_to) in enumerate([(1, 0), (0.8, 3), (0.6, 7), (0.4, 10)]):
        assert np.array_equal(read_picture(cpu.folder / f"f{frame}.png"), ramp(frame, level, count_to))
    assert tomllib.loads((cpu.folder / "end.toml").read_text())["params"] == {"level": 0.4, "count_to": 10}
    render(cpu, "corner", "-o v%d.npy --frames 3 --sweep view=-4,-4,4,4:-1,-1,1,1")
    assert [np.load(cpu.folder / f"v{frame}.npy")[0, 0] for frame in range(3)] == [-4, -2, -1]


def test_likely_slips_are_pointed_out(cpu):
    assert "swept twice" in render(cpu, "ramp", "-o a.png --sweep level=0:1 --sweep level=1:0", status=2)
    assert "only the last frame" in render(cpu, "ramp", "-o a_###.png --frames 2")
    cpu.run("render", "wave", "--backend", "cpu", "--size", "8x8", "-o", "%d.png", OMPI_COMM_WORLD_RANK="1")
    assert "--shard auto shares them" in cpu.stderr
    (cpu.folder / "a.mp4").write_bytes(b"\0\0\0 ftypisom")
    assert "videos record no parameters" in render(cpu, "ramp", "-o a.png --preset a.mp4", status=1)


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.exr"])
def test_a_picture_restores_its_plugin_and_parameters(cpu, name):
    render(cpu, "ramp", f"-o {name} --frames 3 --sweep count_to=0:9 --set level=0.2")
    cpu.run("render", "--preset", name, "--backend", "cpu", "-o", "again.png")
    assert np.array_equal(read_picture(cpu.folder / "again.png"), ramp(0, 0.2, 9))
    record = tomllib.loads(Image.open(cpu.folder / "again.png").text["easel"])
    assert (record["params"], record["render"]["plugin"]) == ({"level": 0.2, "count_to": 9}, "ramp.toml")


def test_what_is_read_is_never_replaced(cpu):
    render(cpu, "ramp", "-o f1.png")
    before = files(cpu.folder, "*.png")
    assert "the preset is read from" in render(cpu, "ramp", "--preset f1.png -o f1.png", status=2)
    assert '"photo" is read from' in render(cpu, "ramp", "--input photo=f1.png -o f%d.png --frames 2", status=2)
    assert "is not a preset" in render(cpu, "ramp", "--save-preset f1.png -o b.png", status=1)
    assert files(cpu.folder, "*.png") == before
    Image.new("RGB", (2, 2)).save(cpu.folder / "plain.png")
    assert "plain.png records no parameters" in render(cpu, "ramp", "--preset plain.png -o b.png", status=1)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-o a.tiff", "must end in .png, .jpg"),
        ("-o %d_%d.png", "two places"),
        ("-o %099d.png", "20 digits"),
        ("-o a%d.mp4", "is one file"),
        ("-o a.jpg --size 70000x1", "65500 a side"),
        ("-o a.png --resume", "--resume needs a sequence"),
        ("-o - --shard 0/2", "--shard needs a sequence"),
        ("-o %d.png --shard 2/2", "I from 0 to N - 1"),
        ("-o %d.png --shard 1", "I from 0 to N - 1"),
        ("-o %d.png --shard auto", "mpirun, mpiexec or srun"),
        ("-o a.png --threads 0", "--threads"),
        ("-o a.png --sweep levl=0:1", 'did you mean "level"?'),
        ("-o a.png --sweep level=0:2", "its range is 0 to 1"),
        ("-o a.png --sweep level=1", "NAME=FROM:TO"),
    ],
)
def test_wrong_usage_is_refused_before_anything_is_written(cpu, flags, message):
    assert message in render(cpu, "ramp", flags, status=2)
    assert list(files(cpu.folder)) == ["ramp.toml"]


@needs_ffmpeg
@pytest.mark.parametrize(("kind", "pad"), [("mp4", 1), ("webm", 0), ("gif", 0)])
def test_videos_of_odd_sizes_have_every_frame(cpu, kind, pad):
    name = f"-a b:$(touch x);'.{kind}"
    cpu.run(*arguments(cpu, "ramp", "--frames 9 --fps 25 --set level=0.4"), f"--output={name}")
    assert ("MP4 needs even sides" in cpu.stderr) == bool(pad)
    assert set(files(cpu.folder)) == {"ramp.toml", name}
    frames = decoded(cpu.folder / name, HEIGHT + pad, WIDTH + pad)[:, :HEIGHT, :WIDTH]
    expected = np.stack([ramp(frame, 0.4 if kind == "webm" else 1) for frame in range(9)])
    assert frames.shape == expected.shape and np.abs(frames - expected).mean(axis=1).max() < 12


def test_without_ffmpeg_video_says_what_to_install(cpu):
    assert "install ffmpeg" in render(cpu, "ramp", "-o a.mp4", status=1, PATH="/nowhere")


def test_a_closed_pipe_and_a_full_device_end_it_clearly(cpu):
    with started(cpu, "ramp", "-o - --frames 100000000") as process:
        assert process.stdout.read(WIDTH * HEIGHT * 4) == ramp(0).astype(np.uint8).tobytes()
        process.stdout.close()
        assert process.wait(120) == 1 and b"closed the pipe" in process.stderr.read()
    with open("/dev/full", "wb") as full, started(cpu, "ramp", "-o - --frames 5", stdout=full) as process:
        status, said = ended(process)
    assert status == 1 and "No space left on device" in said


def test_a_full_disk_keeps_the_finished_frames(cpu):
    (cpu.folder / "f3.png").symlink_to("/dev/full")
    said = render(cpu, "ramp", "-o f%d.png --frames 100000 --threads 1", status=1)
    assert "No space left on device" in said and "--resume renders the rest" in said
    assert np.array_equal(read_picture(cpu.folder / "f2.png"), ramp(2))
    assert not (cpu.folder / "f9.png").exists()


@pytest.mark.parametrize("name", ["a.png", pytest.param("a.mp4", marks=needs_ffmpeg)])
def test_a_write_that_fails_midway_leaves_the_old_file(cpu, name):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    render(cpu, "noise", f"-o {name}")
    before = files(cpu.folder)
    with started(cpu, "noise", f"-o {name} --frames 3 --size 1001x900", preexec_fn=limit) as process:
        status, said = ended(process)
    assert status == 1 and f"cannot write {name}" in said and "File too large" in said
    assert files(cpu.folder) == before


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_sequence_is_whole_and_resumes(easel, stop):
    cut, whole = folder(easel, "cut"), folder(easel, "whole")
    with started(easel, "sum", "-o cut/%d.npy --frames 100000000 --samples 50") as process:
        wait_for((cut / "3.npy").exists)
        process.send_signal(stop)
        status, said = ended(process)
    kept = len(files(cut))
    assert status == 1 and "interrupted by" in said and f"\n{kept} of 100000000 frames" in said
    assert set(files(cut)) == {f"{frame}.npy" for frame in range(kept)}
    first = (cut / "0.npy").stat().st_ino
    said = render(easel, "sum", f"-o cut/%d.npy --frames {kept + 3} --samples 50 --resume")
    assert f"replaying the {kept} frames" in said and (cut / "0.npy").stat().st_ino == first
    render(easel, "sum", f"-o whole/%d.npy --frames {kept + 3} --samples 50")
    assert files(cut) == files(whole)


def test_a_first_run_with_resume_speaks_of_no_replay(cpu):
    said = render(cpu, "sum", "-o f%d.npy --frames 7 --every 3 --resume")
    assert "0 of 3 frames already saved" in said and "replaying" not in said


@needs_ffmpeg
def test_an_interrupted_video_plays_and_spares_an_earlier_one(cpu):
    (cpu.folder / "a.mp4").write_text("precious")
    with started(cpu, "ramp", "-o a.mp4 --frames 100000000 --size 320x240", start_new_session=True) as process:
        wait_for(lambda: any(cpu.folder.glob(".*.part")))
        os.killpg(process.pid, signal.SIGINT)
        status, said = ended(process)
    kept = re.search(r"(\d+) of 100000000 frames went to a-partial.mp4", said)
    assert status == 1 and kept and len(decoded(cpu.folder / "a-partial.mp4", 240, 320)) == int(kept[1])
    assert set(files(cpu.folder)) == {"ramp.toml", "a.mp4", "a-partial.mp4"}
    assert (cpu.folder / "a.mp4").read_text() == "precious"


def test_a_crash_or_an_endless_kernel_keeps_the_frames_before_it(cpu):
    said = render(cpu, "trouble", "-o crash%d.png --frames 9 --set crash_at=5 --size 1024x1024", status=1)
    assert '"trouble" was stopped by' in said and len(files(cpu.folder, "crash*")) == 5
    with started(cpu, "trouble", "-o hang%d.png --frames 9 --set hang_at=2") as process:
        wait_for((cpu.folder / "hang1.png").exists)
        process.send_signal(signal.SIGINT)
        status, said = ended(process)
    assert status == 1 and "interrupted by Ctrl-C\n2 of 9 frames" in said


@pytest.mark.parametrize("kind", ["png", "jpg", "exr", "npy"])
def test_resume_fills_gaps_and_refuses_other_settings(cpu, kind):
    flags = f"-o f%d.{kind} --frames 5 --resume"
    render(cpu, "ramp", flags)
    whole = files(cpu.folder)
    (cpu.folder / f"f1.{kind}").unlink()
    (cpu.folder / f"f3.{kind}").write_bytes(whole[f"f3.{kind}"][:-20])
    (cpu.folder / f"f4.{kind}").write_bytes(whole[f"f4.{kind}"][:140])
    (cpu.folder / f"f2.{kind}").write_bytes(b"")
    gapped = files(cpu.folder)
    said = render(cpu, "ramp", f"{flags} --set count_to=2", status=1)
    assert f"f0.{kind} was made with count_to = 0, and this run has count_to = 2" in said
    assert files(cpu.folder) == gapped
    assert "1 of 5 frames already saved" in render(cpu, "ramp", flags)
    assert files(cpu.folder) == whole


def test_resume_notices_whatever_changes_the_pixels(cpu):
    np.save(cpu.folder / "data.npy", np.zeros((2, 2)))
    flags = "-o f%d.png --frames 3 --resume --input data=data.npy"
    render(cpu, "ramp", flags)
    for change, word in [
        ("--fps 30", "fps"),
        ("--time 1", "time"),
        ("--size 8x8", "--size"),
        ("--samples 2", "samples"),
    ]:
        assert re.search(f"settings differ.*{word}", render(cpu, "ramp", f"{flags} {change}", status=1))
    np.save(cpu.folder / "data.npy", np.ones((2, 2)))
    assert "inputs.data" in render(cpu, "ramp", flags, status=1)
    with open(cpu.folder / "ramp.toml", "a") as settings:
        settings.write("\n[buffers.more]\nformat = 'r8'")
    assert "was made with code" in render(cpu, "ramp.toml", flags, status=1)
    Image.new("RGB", (2, 2)).save(cpu.folder / "f0.png")
    assert "f0.png has no record" in render(cpu, "ramp", flags, status=1)


@pytest.mark.parametrize(
    ("name", "replays"),
    [("ramp", False), ("table", False), ("cleared", False), ("sum", True), ("pile", True), ("counter", True)],
)
def test_the_union_of_shards_is_one_run(easel, name, replays):
    whole, parts = folder(easel, "whole"), folder(easel, "parts")
    render(easel, name, "-o whole/%d.npy --frames 7")
    for index in (2, 0, 1):
        before = set(files(parts))
        assert ("replaying" in render(easel, name, f"-o parts/%d.npy --frames 7 --shard {index}/3")) == replays
        assert set(files(parts)) - before == {f"{frame}.npy" for frame in range(index, 7, 3)}
    assert files(parts) == files(whole)


@pytest.mark.parametrize(
    ("name", "values"), [("sum", [3, 6, 9, 12]), ("counter", [2] * 4), ("table", [100, 103, 106, 109])]
)
def test_independent_frames_start_afresh_and_are_not_replayed(easel, name, values):
    whole, parts = folder(easel, "whole"), folder(easel, "parts")
    flags = "--frames 4 --fps 1 --samples 3 --independent"
    render(easel, name, f"-o whole/%d.npy {flags}")
    assert [np.load(whole / f"{frame}.npy").max() for frame in range(4)] == values
    for index in (0, 1):
        assert "replaying" not in render(easel, name, f"-o parts/%d.npy {flags} --shard {index}/2")
    assert files(parts) == files(whole)


def test_a_shard_past_the_frames_has_nothing_to_do(cpu):
    assert "has 0 of 2 frames" in render(cpu, "ramp", "-o %d.png --frames 2 --shard 5/8")
    assert not files(cpu.folder, "*.png")


def test_shard_auto_reads_slurm_and_puts_mpi_first(easel):
    slurm = {"SLURM_PROCID": "5", "SLURM_NTASKS": "16", "SLURM_STEP_NUM_TASKS": "8", "SLURM_LOCALID": "5"}
    assert "shard 5/8, from Slurm" in render(easel, "ramp", "-o s%d.png --frames 16 --shard auto", **slurm)
    assert set(files(easel.folder, "*.png")) == {"s5.png", "s13.png"}
    mpi = {"OMPI_COMM_WORLD_RANK": "1", "OMPI_COMM_WORLD_SIZE": "2", **slurm}
    assert "shard 1/2, from Open MPI" in render(easel, "ramp", "-o m%d.png --shard auto", **mpi)
    for rank in (0, 1):
        mpich = {"PMI_RANK": str(rank), "PMI_SIZE": "2", "MPI_LOCALRANKID": str(rank), **slurm}
        assert f"shard {rank}/2, from MPI" in render(easel, "ramp", "-o p%d.png --frames 2 --shard auto", **mpich)
        assert (easel.folder / f"p{rank}.png").exists()
    assert "start it with srun" in render(easel, "ramp", "-o b%d.png --shard auto", SLURM_PROCID="0", SLURM_NTASKS="4")


@needs_mpirun
def test_mpirun_gives_the_bytes_of_one_run(cpu):
    whole, parts = folder(cpu, "whole"), folder(cpu, "parts")
    render(cpu, "sum", "-o whole/%03d.exr --frames 11")
    is_open_mpi = "Open" in subprocess.check_output(["mpirun", "--version"], text=True).splitlines()[0]
    launcher = ["mpirun", *["--allow-run-as-root", "--oversubscribe"] * is_open_mpi, "-n", "3", BIN / "easel"]
    job = arguments(cpu, "sum", "-o parts/%03d.exr --frames 11 --shard auto")
    result = subprocess.run([*launcher, *job], cwd=cpu.folder, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
    assert sorted(re.findall(r"shard (\d)/3, from (?:Open )?MPI", result.stderr)) == ["0", "1", "2"]
    assert files(parts) == files(whole)


def test_a_terminal_gets_a_bar_and_no_raw_frames(cpu):
    ours, theirs = pty.openpty()
    with started(cpu, "ramp", "-o -", stdout=theirs) as process:
        status, said = ended(process)
    assert status == 2 and "is a terminal" in said
    with started(cpu, "ramp", "-o - --frames 100000000", stdout=subprocess.DEVNULL, stderr=theirs):
        shown = b""
        while not re.search(rb"\r\[\.+\] \d+/100000000 frames, \d+ a second, \d[^\r]* left", shown):
            assert select.select([ours], [], [], 120)[0] and len(shown) < 50000
            shown += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
