"""The launch tuner. Which block wins is a matter of timing, so no test depends on that."""

import json
import re

import numpy as np

INDEX = "const int i = (blockIdx.y * blockDim.y + threadIdx.y) * width + blockIdx.x * blockDim.x + threadIdx.x;"


def trials(easel):
    return tuple(map(int, re.search(r"(\d+) other blocks tried, (\d+) rejected", easel.stderr).groups()))


def test_tuning_leaves_buffers_and_variables_as_they_were(easel):
    code = f"""
        __device__ int launches;
        __global__ void grow(int* screen, int width) {{ {INDEX} screen[i] += i; if (i == 0) ++launches; }}
        __global__ void look(int* seen) {{ *seen = launches > 2; }}"""
    settings = """
        size = [64, 32]
        buffers.seen = { size = [1] }
        passes = [{ kernel = "grow" }, { kernel = "look", target = "seen", grid = [1], block = [1] }]"""
    plugin = easel.write("a.cu", code, settings)
    assert (easel.render(plugin, "--tune --frames 2").ravel() == 2 * np.arange(2048)).all()
    assert '"look" was not tuned: its launch is given' in easel.stderr
    assert easel.render(plugin, "--tune --frames 2 --buffer seen").tolist() == [0]


def test_the_winner_is_used_by_later_runs_where_it_divides_the_target(easel):
    plugin = easel.write("a.cu", f"__global__ void walk(float* out, int width) {{ {INDEX} out[i] = i; }}")
    easel.render(plugin, "--tune --size 256x128")
    tried, rejected = trials(easel)
    assert tried > 20 and rejected == 0
    winner = re.search(r'"walk" (?:keeps|now has) (\d+x\d+)', easel.stderr)[1]
    info = easel.run("info", plugin, "--backend", easel.backend, "--size", "256x128", "--json")
    assert "{}x{}".format(*json.loads(info)["passes"][0]["kernels"][0]["block"]) == winner
    assert (easel.render(plugin, "--size 15x7").ravel() == np.arange(105)).all()


def test_a_block_that_changes_the_output_is_rejected(easel):
    code = f"__global__ void tell(int* out, int width) {{ {INDEX} out[i] = 1000 * blockDim.x + blockDim.y; }}"
    assert (easel.render(easel.write("a.cu", code), "--tune --size 64x64") == 16016).all()
    tried, rejected = trials(easel)
    assert tried == rejected > 10 and '"tell" keeps 16x16' in easel.stderr


def test_kernels_that_another_block_could_take_out_of_bounds_are_left_alone(easel):
    code = f"""
        __global__ void tiled(int* screen, int width) {{
            __shared__ int tile[16][16];
            {INDEX}
            tile[threadIdx.y][threadIdx.x] = i;
            __syncthreads();
            screen[i] = tile[threadIdx.y][threadIdx.x];
        }}
        __global__ void assuming(int* screen, int width) {{
            screen[(blockIdx.y * 16 + threadIdx.y) * width + blockIdx.x * 16 + threadIdx.x] *= 2;
        }}"""
    plugin = easel.write("a.cu", code, 'passes = [{ kernel = "tiled" }, { kernel = "assuming" }]')
    assert (easel.render(plugin, "--tune --size 64x64").ravel() == 2 * np.arange(4096)).all()
    assert '"tiled" was not tuned: its threads work together' in easel.stderr
    assert '"assuming" was not tuned: it never reads the size of its block' in easel.stderr
