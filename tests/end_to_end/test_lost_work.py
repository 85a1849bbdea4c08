"""What the user has made or asked for is saved, and what they have protected is left alone."""

import os
import signal
import subprocess

import numpy as np
import pytest
import tomllib
from driver import BIN, read_picture
from serve_client import Viewer

CLOCK = "__device__ float pixel(int frame) { return frame / 5.0f; }"
FLAT = "__device__ float pixel(float level) { return level; }"
LEVEL = "[params]\nlevel = 0.2"


def as_user(easel, *arguments):
    """Without root's right to write any file."""
    drop = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
    return subprocess.run([*drop, BIN / "easel", *arguments], cwd=easel.folder, capture_output=True, text=True)


def test_every_output_is_written_from_one_run(easel):
    easel.write("a.cu", CLOCK)
    stored = easel.render("a.cu", "--size 3x2 --frames 3 -o last.png -o f_%d.npy -o ./last.png")
    assert stored.dtype == np.float32 and np.allclose(stored, 0.4)
    assert (read_picture(easel.folder / "last.png")[..., :3] == 102).all()
    assert [np.load(easel.folder / f"f_{k}.npy")[0, 0] for k in range(3)] == pytest.approx([0, 0.2, 0.4])


def test_each_sequence_resumes_from_its_own_frames_and_the_last_shard_saves_the_picture(cpu):
    cpu.write("a.cu", CLOCK)
    flags = ["render", "a.cu", "--backend", "cpu", "--size", "3x2", "--frames", "4", "-o", "a_%d.npy"]
    cpu.run(*flags)
    (cpu.folder / "a_2.npy").unlink()
    kept = (cpu.folder / "a_0.npy").stat().st_ino
    more = ["-o", "b_%d.npy", "-o", "last.npy", "--resume", "--shard"]

    cpu.run(*flags, *more, "0/2")
    saved = sorted(file.stem for file in cpu.folder.glob("*.npy"))
    assert saved == ["a_0", "a_1", "a_2", "a_3", "b_0", "b_2"]
    assert (cpu.folder / "a_0.npy").stat().st_ino == kept
    cpu.run(*flags, *more, "1/2")
    assert np.allclose(np.load(cpu.folder / "last.npy"), 0.6)

    cpu.run(*flags, "-o", "-", "--shard", "0/2", status=2)
    assert '--shard needs a sequence, such as -o f_%04d.png, and not "-"' in cpu.stderr


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("keep.png", "-o keep.png"),
        ("keep.mp4", "-o keep.mp4"),
        ("f_1.png", "-o f_%d.png --frames 2"),
        ("keep.toml", "-o new.png --save-preset keep.toml"),
    ],
)
def test_a_write_protected_file_is_refused_before_any_work(cpu, name, flags):
    file = cpu.folder / name
    file.write_text("easel_preset = 1")
    file.chmod(0o444)
    result = as_user(cpu, "render", "gradient", "--backend", "cpu", *flags.split())
    assert (result.returncode, f"cannot write {name}: it is write-protected" in result.stderr) == (1, True)
    assert file.read_text() == "easel_preset = 1"
    assert list(cpu.folder.iterdir()) == [file]


def test_a_replaced_file_keeps_its_permissions(cpu):
    file = cpu.folder / "private.png"
    file.touch(0o600)
    assert cpu.render("gradient", "--size 4x4", file.name).shape[:2] == (4, 4)
    assert file.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("place", "cause"), [("no/a.toml", "no does not exist"), ("a.cu", "is not a preset")])
def test_a_preset_that_could_not_be_saved_is_refused_at_the_start(cpu, place, cause):
    cpu.run("serve", cpu.write("a.cu", FLAT, LEVEL), "--port", "0", "--save-preset", place, status=1)
    assert cause in cpu.stderr


def tuned(cpu, serve, preset):
    server = serve(cpu, cpu.write("a.cu", FLAT, LEVEL), "--save-preset", preset)
    viewer = Viewer(server)
    viewer.until(lambda: viewer.pictures > 0)
    viewer.send("set", name="level", value=[0.75])
    viewer.send("command")
    viewer.until(lambda: "level=0.75" in viewer.latest.get("command", {}).get("text", ""))
    return server


def test_a_dropped_terminal_saves_the_preset(cpu, serve):
    server = tuned(cpu, serve, "kept.toml")
    server.process.send_signal(signal.SIGHUP)
    assert server.process.wait(20) == 0
    assert tomllib.loads((cpu.folder / "kept.toml").read_text())["params"] == {"level": 0.75}


def test_a_preset_whose_folder_has_gone_is_printed(cpu, serve):
    (cpu.folder / "gone").mkdir()
    server = tuned(cpu, serve, "gone/kept.toml")
    (cpu.folder / "gone").rmdir()
    assert server.stop() == 1
    assert "[params]\nlevel = 0.75" in server.output()


@pytest.mark.parametrize("flags", ["-o f_%d.npy -o f_1.npy --frames 2", "--save-preset refused.npy"])
def test_two_things_are_not_written_to_one_file(cpu, flags):
    assert "choose another name" in cpu.refuses("gradient", flags, status=2)
