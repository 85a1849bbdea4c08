import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from driver import Easel, write_script
from window import eventually


def shows(window, color):
    window.wait_for(lambda picture: tuple(picture[300, 400]) == color, f"the colour {color}")


@pytest.mark.window
def test_each_kind_of_file_reloads_and_an_error_keeps_the_last_good_version(easel, open_window):
    settings = 'source = "my kernel.cu"\ninputs.data.file = "data.npy"\nparams.gain = %d'
    code = """#include "sub/level.h"
        __device__ uchar3 pixel(const float* data, int gain) {
            return make_uchar3(%s, LEVEL, *data * gain);
        }"""
    easel.write("a.toml", settings % 1)
    easel.write("my kernel.cu", code % 10)
    easel.write("sub/level.h", "#define LEVEL 20")
    np.save(easel.folder / "data.npy", np.array([30.0]))
    window = open_window(easel, "a.toml")
    shows(window, (10, 20, 30))

    easel.write("draft", code % 11)
    os.replace(easel.folder / "draft", easel.folder / "my kernel.cu")
    shows(window, (11, 20, 30))
    easel.write("sub/level.h", "#define LEVEL 21")
    shows(window, (11, 21, 30))
    np.save(easel.folder / "data.npy", np.array([31.0]))
    shows(window, (11, 21, 31))
    easel.write("a.toml", settings % 2)
    shows(window, (11, 21, 62))

    easel.write("my kernel.cu", code % "1 +")
    eventually(window.shows_error, "the error in the panel")
    eventually(lambda: "my kernel.cu:3" in window.log.read_text(), "the error's line")
    shows(window, (11, 21, 62))
    for red in range(12, 18):
        easel.write("my kernel.cu", code % red)
    shows(window, (17, 21, 62))
    assert not window.shows_error()
    window.close()


STATE_SETTINGS = """
    size = [960, 720]
    params.level = { default = 0, min = 0, max = 200 }
    buffers.age = { format = "r32i", size = [%d] }
    passes = [{ kernel = "start", target = "age", once = true }, { kernel = "grow", target = "age" }, { kernel = "show" }]
"""
STATE_CODE = """
    __device__ int start() { return %d; }
    __global__ void grow(int* age, int frame) { if (frame == 2) age[threadIdx.x] += 50; }
    __device__ uchar3 show(const int* age, int level) { return make_uchar3(*age, level, %d); }"""


@pytest.mark.window
def test_a_plugin_that_starts_broken_waits_for_a_save_and_then_takes_its_flags(cpu, open_window):
    code = "__device__ unsigned char pixel(int level) { return level%s }"
    plugin = cpu.write("a.cu", code % "", "params.level = 1")
    window = open_window(cpu, plugin, "--set", "level=77", "--set", "gone=1", loads=False)
    eventually(window.shows_error, "the error")
    cpu.write(plugin, code % ";", "params.level = 1")
    window.wait_for(lambda picture: picture[5, 5, 0] == 77, "the flag's value")
    assert "a.cu:4" in window.log.read_text()
    eventually(lambda: 'no parameter "gone"' in window.log.read_text(), "the flag that was left out")
    window.close()


@pytest.mark.window
def test_parameters_time_and_buffers_survive_a_reload(easel, open_window):
    def save(start, blue, size=1):
        return easel.write("a.cu", STATE_CODE % (start, blue), STATE_SETTINGS % size)

    window = open_window(easel, save(start=5, blue=1))
    shows(window, (55, 0, 1))
    x, y = window.sliders()[0]
    window.drag((x, y), (318, y))
    shows(window, (55, 200, 1))
    # Were the clock to start again, frame 2 would add another 50; were `start` to run again, the 50 would go.
    save(start=5, blue=2)
    shows(window, (55, 200, 2))
    save(start=6, blue=2)
    shows(window, (6, 200, 2))
    window.click(window.buttons()[2])
    shows(window, (56, 200, 2))
    save(start=6, blue=3, size=2)
    shows(window, (6, 200, 3))
    window.close()


def test_the_cache_is_shared_safely_and_survives_damage(easel, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    easel.write("level.h", "#define LEVEL 1")
    plugin = easel.write("a.cu", '#include "level.h"\n__device__ int pixel() { return LEVEL + MORE; }')

    def value(index=0, more=0):
        return Easel(tmp_path, easel.backend).render(plugin, f"--size 1x1 -D MORE={more}", f"{index}.npy").item()

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(value, range(3))) == [1, 1, 1]
    entries = list((tmp_path / "cache/easel/kernels").iterdir())
    assert len(entries) == 2
    inodes = [entry.stat().st_ino for entry in entries]
    assert value() == 1 and [entry.stat().st_ino for entry in entries] == inodes

    entries[0].write_bytes(entries[0].read_bytes()[:-100] + bytes(100 * [7]))
    entries[1].write_bytes(b"")
    assert value() == 1
    assert value(more=10) == 11
    easel.write("level.h", "#define LEVEL 2")
    assert value() == 2


def test_a_header_on_cpath_is_checked_by_its_contents_and_a_save_during_the_compile_is_not_cached(cpu, monkeypatch):
    header = cpu.folder / cpu.write("elsewhere/level.h", "#define LEVEL 1")
    plugin = cpu.write("a.cu", "#include <level.h>\n__device__ int pixel() { return LEVEL; }")
    runs, next_header = cpu.folder / "runs", cpu.folder / "next.h"
    # The save lands after the preprocessor has read the header for the build, which is the compile with -O3.
    save = f'case "$*" in *-O3*-shared*) [ ! -e "{next_header}" ] || mv "{next_header}" "{header}";; esac'
    compiler = write_script(cpu.folder / "g++", f'echo >> "{runs}"\n{save}\nexec g++ "$@"')
    monkeypatch.setenv("EASEL_CXX", str(compiler))
    monkeypatch.setenv("CPATH", str(header.parent))

    def value():
        runs.write_text("")
        return cpu.render(plugin, "--size 1x1").item(), "compiled" if runs.read_text() else "cached"

    assert value() == (1, "compiled")
    header.write_text("#define LEVEL 1")
    assert value() == (1, "cached")
    header.write_text("#define LEVEL 2")
    next_header.write_text("#define LEVEL 3")
    assert value() == (2, "compiled")
    assert value() == (3, "compiled")
