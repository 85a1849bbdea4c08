"""Going on from a saved state, with the same bits as a run that never stopped."""

import signal
import subprocess

import numpy as np
import pytest
import tomllib
from driver import BIN, ROOT
from python_package import easel as package
from window import eventually

# Everything that a frame can take from the one before: both sides of a swapped buffer, as the edge is never written;
# a buffer that a pass sets up; variables of each kind; `sample`; and the time.
CODE = """
    __device__ unsigned counter;
    __device__ float weights[3] = {1, 2, 3};
    __device__ float table[2] = {0.5f, 0.25f};
    namespace hidden { static __device__ float drift; }
    __global__ void seed(float* u, float level) { u[threadIdx.x] = level * threadIdx.x; }
    __global__ void tick(float* u, int sample) {
        static int calls = 5;
        weights[counter++ % 3] += table[++calls % 2];
        hidden::drift += 0.125f * sample + 0.5f;
    }
    __global__ void step(float* u, const float* old, float time, float gain) {
        const int i = threadIdx.x;
        if (i > 0) u[i] = gain * (old[i - 1] + old[i]) + weights[i % 3] * time + hidden::drift;
    }
    __global__ void edge(float* u) { u[0] += counter; }
    __device__ float show(int2 at, const float* u) { return u[at.x]; }"""
SETTINGS = """
    size = [8, 1]
    params = { level = 1.0, gain = 0.4, n = 8 }
    buffers.u = { size = ["n"], partial = true }
    measures.total = "sum(u)"
    passes = [
        { kernel = "seed", target = "u", when = ["level"], block = [8], grid = [1] },
        { kernel = "tick", target = "u", block = [1], grid = [1] },
        { kernel = "step", target = "u", args = { old = "u.previous" }, block = [8], grid = [1] },
        { kernel = "edge", target = "u", block = [1], grid = [1] },
        { kernel = "show" },
    ]"""


def header_of(path):
    return tomllib.loads(bytes(np.load(path)["easel.state"]).decode())


def test_a_run_in_parts_has_the_bits_the_table_and_the_frames_of_a_whole_one(easel):
    plugin = easel.write("a.cu", CODE, SETTINGS)
    clock = "--fps 7 --time 0.3 --set gain=0.45"
    whole = easel.render(plugin, f"{clock} --frames 9 -o whole.csv -o whole_%d.npy --every 2")
    parts = "-o parts.csv -o part_%d.npy --every 2 --save-state s.npz"
    easel.render(plugin, f"{clock} --frames 3 {parts}")
    state = np.load(easel.folder / "s.npz")
    assert state["u"].shape == state["u.previous"].shape == (8,) and state["variable.counter"].view("u4") == 3
    assert "variable.table" not in state
    easel.render(plugin, f"--state s.npz --frames 2 {parts}")
    assert easel.render(plugin, f"--state s.npz --frames 4 {parts}").tobytes() == whole.tobytes()
    assert "warning" not in easel.stderr
    assert (easel.folder / "parts.csv").read_text() == (easel.folder / "whole.csv").read_text()
    for number in range(5):
        assert (np.load(easel.folder / f"part_{number}.npy") == np.load(easel.folder / f"whole_{number}.npy")).all()

    # A parameter that is changed on the way has its usual effect: here, the pass that sets up runs again.
    reseeded = easel.render(plugin, "--state s.npz --set level=0 --set gain=0 --buffer u")
    assert reseeded[1] != whole[0, 1] and reseeded[1] == reseeded[4]


def test_the_package_saves_loads_and_measures(easel):
    plugin = package.Plugin(easel.folder / easel.write("a.cu", CODE, SETTINGS), backend=easel.backend, quiet=True)
    assert np.isnan(plugin.measures["total"])
    with pytest.raises(package.Error, match="no frame has run yet"):
        plugin.save_state(easel.folder / "s.npz")
    plugin.step(3)
    plugin.save_state(easel.folder / "s.npz")
    plugin.step(4)
    later = plugin.read("u")
    plugin.params["gain"] = 0
    assert plugin.load_state(easel.folder / "s.npz") == [] and plugin.frames == 3
    assert plugin.measures == {"total": plugin.read("u").astype(float).sum()}
    plugin.step(4)
    assert plugin.read("u").tobytes() == later.tobytes() == easel.render("a.cu", "--frames 7 --buffer u").tobytes()
    assert plugin.measures == {"total": later.astype(float).sum()}


def test_a_launchers_device_variables_are_saved_and_its_own_memory_is_refused(easel):
    code = """
        __device__ float level;
        __constant__ float rate;
        __global__ void paint(float* out) { *out = level = level * rate + 1; }
        void set_up() { const float value = 1.5f; cudaMemcpyToSymbol(rate, &value, sizeof value); }
        void launch(float* out) { %s paint<<<1, 1>>>(out); }"""
    flags = "--size 1x1 --init set_up --call launch"
    easel.render(easel.write("a.cu", code % ""), f"{flags} --frames 2 --save-state s.npz")
    assert easel.render("a.cu", f"{flags} --state s.npz --frames 2").item() == 8.125
    easel.write("b.cu", code % "static float* own; if (!own) cudaMalloc(&own, 4);")
    assert 'host code keeps the variable "own"' in easel.refuses("b.cu", f"{flags} --save-state t.npz")
    assert not (easel.folder / "t.npz").exists()


def test_addresses_are_refused(easel):
    easel.write("a.cu", "__device__ float* kept;\n__global__ void k(float* out) { if (!kept) kept = out; *kept += 1; }")
    assert 'the variable "kept" holds an address' in easel.refuses("a.cu", "--size 1x1 --block 1 --save-state s.npz")


def test_opencl_goes_on_too(opencl):
    settings = 'size = [2, 1]\npasses = [{ kernel = "grow", args = { old = "screen.previous" } }]'
    opencl.write("a.cl", "float grow(int at, global const float* old) { return 2 * old[at] + at; }", settings)
    opencl.render("a.cl", "--frames 2 --save-state s.npz")
    assert list(opencl.render("a.cl", "--state s.npz --frames 3")[0]) == [0, 31]


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_the_same_command_takes_up_a_job_that_was_stopped(easel, how):
    plugin, state = easel.write("a.cu", CODE, SETTINGS), easel.folder / "s.npz"
    flags = "--samples 3 --every 50 -o m.csv --save-state s.npz --save-state-every 0.001 --resume"
    command = [BIN / "easel", "render", plugin, "--backend", easel.backend, "--frames", "100000000", *flags.split()]
    job = subprocess.Popen(command, cwd=easel.folder, stderr=subprocess.PIPE, text=True)
    eventually(lambda: state.exists() and header_of(state)["frame"] > 60, "a state")
    job.send_signal(how)
    said = job.communicate()[1]
    assert how == signal.SIGKILL or (job.returncode == 1 and "s.npz has the state after" in said)

    frames = header_of(state)["frame"] + 70
    resumed = easel.render(plugin, f"--frames {frames} {flags}")
    assert "resuming from s.npz" in easel.stderr
    assert resumed.tobytes() == easel.render(plugin, f"--frames {frames} --samples 3 --every 50 -o whole.csv").tobytes()
    assert (easel.folder / "m.csv").read_text() == (easel.folder / "whole.csv").read_text()
    easel.render(plugin, f"--frames {frames} {flags}")
    assert "nothing is left to do" in easel.stderr


@pytest.mark.parametrize("added", ["", "  ", ",,", "-,s,K", "# the inlet opens here"])
def test_a_line_that_was_added_to_a_table_costs_no_rows(cpu, added):
    plugin, table = cpu.write("a.cu", CODE, SETTINGS), cpu.folder / "m.csv"
    cpu.render(plugin, "--frames 9 -o m.csv")
    whole = table.read_text().replace("\n2,", f"\n{added}\n2,")
    cpu.render(plugin, "--frames 5 --save-state s.npz")
    table.write_text(whole[: whole.index("\n7,") + 4])
    cpu.render(plugin, "--frames 9 -o m.csv --save-state s.npz --resume")
    assert table.read_text() == whole


def test_a_longer_run_is_not_lost_to_a_forgotten_flag(cpu):
    plugin = cpu.write("a.cu", CODE, SETTINGS)
    for frames in (4, 9, 2):
        cpu.render(plugin, f"--frames {frames} --save-state s.npz")
    assert "s.npz held a.cu after 9 frames, and that is kept as s-earlier.npz" in cpu.stderr
    assert {path.name: header_of(path)["frame"] for path in cpu.folder.glob("*.npz")} == {
        "s.npz": 1,
        "s-earlier.npz": 8,
    }


def test_a_state_that_does_not_fit_says_what_differs(cpu):
    plugin = cpu.write("a.cu", CODE, SETTINGS)
    cpu.render(plugin, "--save-state s.npz")
    arrays = dict(np.load(cpu.folder / "s.npz"))
    whole = (cpu.folder / "s.npz").read_bytes()
    (cpu.folder / "cut.npz").write_bytes(whole[: len(whole) // 2])
    (cpu.folder / "flipped.npz").write_bytes(whole.replace(arrays["u"].tobytes(), arrays["u"][::-1].tobytes()))
    newer = bytes(arrays["easel.state"]).replace(b"easel_state = 1", b"easel_state = 2")
    for name, changes in {
        "wide": {"u": arrays["u"].astype(float)},
        "more": {"v": arrays["u"]},
        "newer": {"easel.state": np.frombuffer(newer, "u1")},
    }.items():
        np.savez(cpu.folder / name, **(arrays | changes))
    np.savez(cpu.folder / "data", u=arrays["u"])
    for flags, said in {
        "--state s.npz --size 4x1": "its screen is 8x1, and the plugin's is 4x1",
        "--state s.npz --set n=16": 'its "u" is 8, and the changed parameters would make that 16',
        "--state wide.npz": "float64",
        "--state more.npz": 'it has the buffer "v", which the plugin lacks',
        "--state newer.npz": "is a state of version 2",
        "--state data.npz": "is not a saved state",
        "--state cut.npz": "cut.npz",
        "--state flipped.npz": "damaged",
        "--save-state data.npz": "exists and is not a saved state",
        "--save-state s.bin": "must end in .npz",
    }.items():
        assert said in cpu.refuses(plugin, flags), flags
    assert "one unbroken run" in cpu.refuses(plugin, "--state s.npz --independent", status=2)
    assert "lacks the plugin's buffer" in cpu.refuses("life", "--state s.npz") or "which the plugin lacks" in cpu.stderr

    np.savez_compressed(cpu.folder / "edited", **(arrays | {"u": np.full(8, 1e6, "f4")}))
    assert cpu.render(plugin, "--state edited.npz -D OTHER")[0, 4] > 7e5
    assert "differs in its code" in cpu.stderr


def test_a_state_of_version_1_goes_on(easel):
    resumed = easel.render(easel.write("a.cu", CODE, SETTINGS), f"--state {ROOT}/tests/data/state-1.npz --frames 4")
    np.testing.assert_allclose(resumed, easel.render("a.cu", "--fps 7 --set gain=0.45 --frames 7"), rtol=1e-6)
