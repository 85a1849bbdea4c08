"""Maths functions and intrinsics give the answers that a GPU gave, which are in the table of maths_cases.py."""

import re
from dataclasses import replace

import numpy as np
import pytest
from maths_cases import CASES, beyond, evaluate, read_table


def agree(case, found, expected):
    if expected.dtype.kind != "f":
        return found == expected
    most = np.finfo(expected.dtype).max
    with np.errstate(all="ignore"):
        unit = np.spacing(np.minimum(np.abs(expected), most * 0.75))
        # Infinity counts as one step beyond the largest number.
        gap = np.abs(found.clip(-most, most) - expected.clip(-most, most)) + unit * (
            np.isinf(found) ^ np.isinf(expected)
        )
    close = gap <= np.maximum(case.ulps * unit, case.absolute)
    same = np.where(found == expected, np.signbit(found) == np.signbit(expected), close)
    return same | np.isnan(found) & np.isnan(expected)


def differences(case, found, expected):
    if found.dtype != expected.dtype:
        yield f"{case.expression} is {found.dtype}, not {expected.dtype}"
        return
    wrong = np.flatnonzero(~(agree(case, found, expected) | case.excused()))
    for row in wrong[:: -(-len(wrong) // 4) or 1]:
        values = ", ".join(f"{name} = {column[row]!s}" for name, column in case.variables.items())
        yield f"{case.expression} is {found[row]!s}, not {expected[row]!s}, for {values} (one of {len(wrong)})"


def check(chosen, answers):
    table = read_table()
    assert {case.key for case in CASES} == set(table), "the table is stale: run maths_cases.py on a GPU"
    pairs = zip(chosen, answers, strict=True)
    report = [line for case, found in pairs for line in differences(case, found, table[case.key])]
    assert not report, "\n".join(report)


def test_a_kernel_gives_a_gpus_answers(easel):
    check(CASES, evaluate(easel, CASES))


def test_a_pixel_function_gives_a_gpus_answers(easel):
    """Easel has its own versions of some functions for these."""
    own = r"(__)?(sin|cos|sincos|exp|exp2|log|log2|pow|fmin|fmax)f?\(x"
    chosen = [case for case in CASES if re.match(own, case.expression)]
    if easel.backend == "cpu":
        sines = r"(sin|cos|sincos)f?\("
        chosen = [replace(c, unless=beyond(2.0**45)) if re.match(sines, c.expression) else c for c in chosen]
    check(chosen, evaluate(easel, chosen, as_pixels=True))


@pytest.mark.parametrize("fast_math", ["false", "true"])
def test_operations_that_round_once_do_so_in_vector_loops(easel, fast_math):
    x, y, z = values = np.random.default_rng(5).uniform(1, 2, (3, 301)).astype(np.float32)
    np.save(easel.folder / "values.npy", values)
    code = """__device__ float4 pixel(int at, int width, const float* values) {
        const float x = values[at], y = values[width + at], z = values[2 * width + at];
        return {__fmul_rn(x, y) - z, __fsub_rn(__fadd_rn(x * y, z), z), __fmul_rn(__fmul_rn(x, 0.1f), 10),
                (float)(__dmul_rn(x + 0x1p-50, y) - __dmul_rn(x, y))};
    }"""
    found = easel.render(
        easel.write("a.cu", code, f"fast_math = {fast_math}"), "--input values=values.npy --size 301x1"
    )
    wide, tenth = x.astype(float), np.float32(0.1)
    assert np.array_equal(found[0].T, [x * y - z, x * y + z - z, x * tenth * 10, (wide + 2**-50) * y - wide * y])
