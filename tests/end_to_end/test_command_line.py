import shutil

import numpy as np
import pytest
from driver import channels, read_picture


def test_wave_follows_its_formula(easel):
    grey = np.abs(np.sin(np.mgrid[:70, :101][0] * 4 * np.pi / 101 + 0.75))
    got = easel.render("wave", "--size 101x70 --time 0.25 --fps 4 --frames 3")
    assert got.dtype == np.float32
    np.testing.assert_allclose(got, channels(grey, grey, grey, 1), atol=1e-5)


def test_gradient_is_flipped_as_a_picture_but_not_as_values(easel):
    y, x = np.mgrid[:512, :512]
    expected = channels(x // 2, y // 2, 0, 255)
    assert np.array_equal(easel.render("gradient"), expected)
    assert np.array_equal(easel.render("gradient", output="out.png"), expected[::-1])


def test_a_picture_is_the_values_rounded(easel):
    values = easel.render("wave", "--size 333x64")
    assert np.abs(easel.render("wave", "--size 333x64", "out.png") - 255 * values).max() <= 0.501


def test_without_a_display_a_picture_is_saved_and_nothing_is_overwritten(cpu):
    (cpu.folder / "wave.png").write_text("precious")
    said = cpu.run(DISPLAY="", WAYLAND_DISPLAY="")
    assert str(cpu.folder / "wave-2.png") in said
    assert read_picture(cpu.folder / "wave-2.png").shape == (720, 1280, 4)
    assert (cpu.folder / "wave.png").read_text() == "precious"


def test_list_names_the_gallery(cpu):
    assert {"wave", "gradient"} <= {line.split()[0] for line in cpu.run("list").splitlines()}


def test_doctor_tries_what_it_reports(cpu):
    report = cpu.run("doctor", DISPLAY="", WAYLAND_DISPLAY="", CUDA_VISIBLE_DEVICES="")
    verdicts = {line[5:23].strip(): line[:2] for line in report.splitlines()}
    assert (verdicts["backend cpu"], verdicts["present copy"]) == ("ok", "ok")
    assert (verdicts["backend cuda"], verdicts["window"]) == ("no", "no")
    assert verdicts["ffmpeg"] == ("ok" if shutil.which("ffmpeg") else "no")


def test_auto_falls_back_with_a_reason_and_cuda_does_not(cpu):
    cpu.run("render", "wave", "-o", "a.png", CUDA_VISIBLE_DEVICES="")
    assert "running on the CPU, because" in cpu.stderr
    cpu.run("render", "wave", "-o", "b.png", "--backend", "cuda", status=1, CUDA_VISIBLE_DEVICES="")
    assert "--backend cuda cannot work" in cpu.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--set band=2", 'did you mean "bands"?'),
        ("--set bands=99", "its range is 1 to 32"),
        ("--set bands=nan", "its range is 1 to 32"),
        ("--set bands=many", "write numbers"),
        ("--set tint=1,2", "has 3 components, not 2"),
        ("--set bands", "must be NAME=VALUE"),
        ("--size 0x4", "WIDTHxHEIGHT"),
        ("--size 640", "WIDTHxHEIGHT"),
        ("--size 99999x99999", "elements at most"),
        ("--frames 0", "whole number from 1"),
        ("--fps 0", "--fps"),
        ("--format rgb9", "is not a format"),
        ("--buffer heat", 'no buffer "heat"'),
        ("--arg nothing=1", 'no argument or __constant__ variable "nothing"'),
        ("--colour", "--colour"),
    ],
)
def test_wrong_usage_exits_2_and_names_the_cause(cpu, flags, message):
    assert message in cpu.refuses("wave", flags, status=2)


def test_failures_exit_1_and_name_the_cause(cpu):
    assert 'did you mean "wave"?' in cpu.refuses("wavy")
    assert "missing.cu" in cpu.refuses("missing.cu")
    cpu.run("render", "wave", "-o", "nowhere/a.png", status=1)
    assert "nowhere does not exist" in cpu.stderr
