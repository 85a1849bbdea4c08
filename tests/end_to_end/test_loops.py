"""Repeated passes, which CUDA runs as graphs that are patched from frame to frame."""

import numpy as np
import pytest

MIXER = """
    __constant__ unsigned salt;
    __device__ unsigned mix(int at, const unsigned* last, unsigned by) { return last[(at + 1) % 7] * 31u + by + salt; }
    __global__ void add(unsigned* screen, int frame) { screen[blockIdx.x * blockDim.x + threadIdx.x] ^= frame + 1; }"""


def settings(kernels, repeat, by, salt):
    return f"""
        size = [7, 1]
        format = "r32u"
        params.rounds = {repeat}
        [[passes]]
        kernel = {kernels}
        repeat = "rounds"
        args = {{ last = "screen.previous", by = "{by}", salt = "{salt}" }}"""


def mixed(frames, repeat, term, flips):
    values = np.zeros(7, np.uint32)
    for frame in range(frames):
        for iteration in range(repeat):
            values = np.roll(values, -1) * np.uint32(31) + np.uint32(term(frame, iteration))
            if flips:
                values ^= np.uint32(frame + 1)
    return values.tolist()


@pytest.mark.parametrize(
    ("kernels", "repeat", "by", "salt", "term"),
    [
        ('"mix"', 200, "frame", "rounds", lambda frame, _: frame + 200),
        ('"mix"', 67, "frame", "frame", lambda frame, _: 2 * frame),
        ('"mix"', 2100, "iteration", "frame", lambda frame, iteration: frame + iteration),
        ('"mix"', 40, "frame", "iteration", lambda frame, iteration: frame + iteration),
        ('["mix", "add"]', 45, "iteration", "rounds", lambda _, iteration: iteration + 45),
    ],
    ids=["equal chunks", "odd count", "every chunk differs", "constant changes each round", "list"],
)
def test_a_loop_equals_its_launches_in_turn(easel, kernels, repeat, by, salt, term):
    plugin = easel.write("a.cu", MIXER, settings(kernels, repeat, by, salt))
    assert easel.render(plugin, "--frames 3").ravel().tolist() == mixed(3, repeat, term, "add" in kernels)
