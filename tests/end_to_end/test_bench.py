"""What `easel bench` prints, checks and refuses. No test depends on how fast anything is."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from driver import BIN, ROOT

PASSES = """
    size = [64, 32]
    [buffers]
    field = {}
    [[passes]]
    kernel = "seed"
    target = "field"
    once = true
    [[passes]]
    kernel = "grow"
    target = "field"
    block = [16, 4]
    repeat = 3
    [[passes]]
    kernel = "show"
"""
CODE = """
    __device__ float seed(int at) { return at; }
    __global__ void grow(float* field, int width) {
        field[(blockIdx.y * blockDim.y + threadIdx.y) * width + blockIdx.x * blockDim.x + threadIdx.x] += 1;
    }
    __device__ float show(int at, const float* field) { return field[at]; }
"""
NO_GPU = {"CUDA_VISIBLE_DEVICES": "", "DISPLAY": "", "WAYLAND_DISPLAY": ""}


def suite(program, flags, status=0, **environment):
    # Threads that spin for each other crawl when tests share the cores.
    environment["OMP_NUM_THREADS"] = "1"
    report = json.loads(program.run("bench", "--suite", "--json", *flags.split(), status=status, **environment))
    assert report["version"] == 1
    return {row["id"]: row for row in report["rows"]}


def is_figure(figure, count):
    return figure["count"] == count and 0 <= figure["p10"] <= figure["median"] <= figure["p90"]


def assert_checked(row):
    assert row["status"] in ("met", "missed", "measured"), row
    for side in (row["ours"], row.get("baseline", row["ours"])):
        assert side["check"] is None or side["check"]["passed"], row
    assert row["ours"]["check"], row


def with_broken_compiler(folder):
    """The environment for a GCC whose fabsf is off by a twentieth."""
    (folder / "broken.h").write_text("#include <math.h>\n#define fabsf(x) (0.95f * __builtin_fabsf(x))\n")
    script = folder / "g++"
    script.write_text(f'#!/bin/sh\nexec g++ -include "{folder}/broken.h" "$@"\n')
    script.chmod(0o755)
    return {"EASEL_CXX": str(script), "XDG_CACHE_HOME": str(folder / "cache")}


def test_a_plugin_is_timed_by_pass(easel):
    command = ("bench", easel.write("k.cu", CODE, PASSES), "--backend", easel.backend, "--frames", 12)
    report = json.loads(easel.run(*command, "--json"))
    assert (report["version"], report["size"]) == (1, [64, 32])
    assert is_figure(report["device_us"], 12)
    assert is_figure(report["wall_us"], 12)
    assert [(p["name"], p["once"]) for p in report["passes"]] == [("seed", True), ("grow", False), ("show", False)]
    assert [is_figure(p["time_us"], n) for p, n in zip(report["passes"], (1, 12, 12), strict=True)] == [True] * 3
    (launch,) = report["passes"][1]["launches"]
    assert (launch["grid"], launch["block"]) == ([4, 8, 1], [16, 4, 1])
    if easel.backend == "cuda":
        assert launch["registers"] > 0
        assert 0 < launch["occupancy"] <= 1
    else:
        assert launch["registers"] is launch["occupancy"] is None

    text = easel.run(*command)
    assert re.search(r"seed \(once\) +[\d.]+ us\n", text)
    assert re.search(r"grow +[\d.]+ us \([\d.]+ to [\d.]+, n=12\)\n +grow: grid 4x8\S*, block 16x4", text)


def test_a_plugin_that_writes_out_of_bounds_gets_no_timings(cpu):
    plugin = cpu.write("k.cu", "__global__ void k(float* out) { out[1] = 1; }", "size = [1, 1]")
    assert cpu.run("bench", plugin, "--backend", "cpu", status=1) == ""
    assert "past the end" in cpu.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "needs a PLUGIN to time, or --suite"),
        ("wave --suite", "excludes"),
        ("wave --only cpu", "requires --suite"),
        ("wave --frames 1000001", "1000000 at most"),
        ("--suite --only kernel", '"kernels"'),
        ("--suite --size 64x64", "fixed settings"),
        ("--suite --backend opencl", "CUDA C++"),
    ],
)
def test_wrong_usage_is_refused(cpu, flags, message):
    assert cpu.run("bench", *flags.split(), status=2) == ""
    assert message in cpu.stderr


def test_rows_that_cannot_run_say_why(cpu):
    flags = "--only frames --only kernels --only start --only window"
    rows = suite(cpu, flags, **NO_GPU)
    assert {row["status"] for row in rows.values()} == {"skipped"}
    assert "needs CUDA" in rows["kernels.nbody"]["reason"]
    assert "no display" in rows["start.first_frame"]["reason"]
    assert rows["frames.floor"]["target"] == {"rule": "within", "value": 1.07}
    text = cpu.run("bench", "--suite", *flags.split(), **NO_GPU)
    assert re.findall(r"^skipped +(\S+):", text, re.MULTILINE) == list(rows)
    assert f"\n{len(rows)} skipped (" in text
    manual = (ROOT / "docs/benchmarks.md").read_text()
    assert [name for name in rows if f"{name.split('.')[1]}`" not in manual] == []


def test_a_demand_for_cuda_never_falls_back(cpu):
    rows = suite(cpu, "--only frames --only reload --backend cuda", status=1, **NO_GPU)
    assert all(row["status"] == "failed" and "--backend cuda cannot work" in row["reason"] for row in rows.values())


def test_the_kernels_and_their_baselines_are_right_on_the_cpu(cpu):
    rows = suite(cpu, "--only kernels --backend cpu")
    for name in ("grid_stride", "ripple", "mandelbrot", "mandelbrot_zoom", "nbody", "heat", "jacobi"):
        assert_checked(rows[f"kernels.{name}"])
        assert rows[f"kernels.{name}"]["target"] is None


def test_the_cpu_rows_are_judged_by_their_medians(cpu):
    rows = suite(cpu, "--only cpu")
    assert list(rows) == ["cpu.wave", "cpu.ripple"]
    for row in rows.values():
        assert_checked(row)
        assert "llvmpipe" in row["note"]
        assert is_figure(row["ours"], 7)
        assert row["speedup"] == pytest.approx(row["baseline"]["median"] / row["ours"]["median"])
        assert row["status"] == ("met" if row["speedup"] >= 1 else "missed")


def test_a_steady_frame_allocates_nothing(cpu):
    rows = suite(cpu, "--only memory --backend cpu")
    assert rows["memory.host_allocations"]["ours"]["median"] == 0
    assert_checked(rows["memory.host_growth"])
    assert rows["memory.device_growth"]["status"] == "skipped"


def test_waits_and_exports_are_measured(cpu, display):
    rows = suite(cpu, "--only start --only window --only export --backend cpu", DISPLAY=display)
    for name in ("start.first_frame", "window.update", "export.png"):
        assert_checked(rows[name])


def test_wrong_pixels_fail_the_suite_and_keep_their_timings(cpu):
    rows = suite(cpu, "--only cpu", status=1, **with_broken_compiler(cpu.folder))
    row = rows["cpu.wave"]
    assert row["status"] == "wrong"
    assert is_figure(row["ours"], 7)
    assert re.search(r"the worst, at \(\d+, \d+\), is [\d.]+, not [\d.]+", row["ours"]["check"]["detail"])
    assert row["baseline"]["check"]["passed"]


def test_a_group_over_its_time_limit_leaves_the_others(cpu):
    rows = suite(cpu, "--only reload --only window --backend cpu --timeout 0.001", status=1, **NO_GPU)
    assert "time limit of 0.001 s" in rows["reload.wave"]["reason"]
    assert "window.update" in rows


def test_a_group_that_is_killed_leaves_the_others(cpu):
    command = [BIN / "easel", "bench", "--suite", "--only", "reload", "--only", "window", "--backend", "cpu"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env={**os.environ, **NO_GPU}) as process:
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        while not (child := children.read_text()):
            assert process.poll() is None
        os.kill(int(child), signal.SIGKILL)
        text = process.communicate(timeout=60)[0]
    assert process.returncode == 1
    assert re.search(r"failed +reload.wave: .*\n +its process was killed by a signal \(Killed\)\nskipped +window", text)
