"""Every maths function and intrinsic of the CPU back end, the edge values to try, and a GPU's answers to them.

After a change to the expressions or the values, run this file on a GPU of compute capability 8.0 or later. It writes
the table anew, which `xzcat maths_answers.txt.xz` shows.
"""

import itertools
import lzma
import re
import subprocess
import tempfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from driver import Easel
from numpy import inf, nan

TABLE = Path(__file__).with_name("maths_answers.txt.xz")


def reals(dtype):
    """The values for expressions of one variable, of two, of three and of four."""
    info = np.finfo(dtype)
    least, tiny, most, step = map(float, (info.smallest_subnormal, info.tiny, info.max, info.eps))
    far, near = (1e30, 1e-30) if dtype == np.float32 else (1e300, 1e-300)
    ends = [0, least, tiny - least, tiny, near, 1e-7, far, 1 / tiny, most, inf]
    halves = [0.25, 0.5 - step / 4, 0.5, 0.75, 1 - step / 2, 1, 1 + step, 1.5, 2, 2.5, 3, 0.5 / step + 0.5]
    integers = [1 / step + 1, 2 / step + 2, 2**31 - 128, 2**31 - 0.5, 2**31, 2**32 - 256, 2**32, 2**44, 2**63, 2**64]
    half_floats = [2**-25, 3 * 2**-25, 2**-14, 1 + 2**-11, 1 + 2**-11 + 2**-40, 65519, 65520]
    ordinary = [0.1, np.pi / 2, np.pi, 5.3, 9.7, 13.1, 26.5, 37.4, 88.7, 103, 127.5, 149, 709.7, 744, 1000.25]
    one = [sign * float(value) for value in ends + halves + integers + half_floats + ordinary for sign in (1, -1)]
    two = [0, -0.0, least, -tiny, near, 1 / 3, -0.5, 1, -1, 2, 2.5, -3, far, 1 / tiny, most, -most, inf, -inf, nan]
    three = [-0.0, least, 1 / 3, -1, 3, far, -inf, nan]
    return [np.array(values, dtype) for values in ([*one, nan], two, three, [0, near, -far, inf, nan])]


def integers(dtype):
    top = 1 << 8 * np.dtype(dtype).itemsize - 1
    three = [0, 1, -1, top - 1, top, 0x89ABCDEF, 0x3571]
    two = [*three, 2, -3, 5, 31, 32, 33, -150, 1 << 23, (1 << 24) + 1]
    one = [*two, 127, 255, (1 << 24) + 3, top - 64, top - 65, top + 1, top + 128, top + 129, top >> 16, top >> 31]
    return [np.array([value % (2 * top) for value in values], np.uint64).astype(dtype) for values in (one, two, three)]


# The name of a variable gives its type and its values.
VARIABLES = {
    **dict.fromkeys("xyzw", ("float", reals(np.float32))),
    **dict.fromkeys("abcd", ("double", reals(np.float64))),
    **dict.fromkeys("ijk", ("int", integers(np.int32))),
    **dict.fromkeys("uvs", ("unsigned", integers(np.uint32))),
    **dict.fromkeys("mn", ("long long", integers(np.int64))),
    **dict.fromkeys("pq", ("unsigned long long", integers(np.uint64))),
    "order": ("int", [np.array([-1, 0, 1, 2, 5], np.int32)] * 2),
    "lane": ("int", [np.arange(32, dtype=np.int32)] * 2),
}


@dataclass
class Case:
    """An answer must have the GPU's type, and be within `ulps` units in the last place of it, or within `absolute`.

    NaN must be NaN, of any kind, and zeros must have the same sign. `unless` takes the variables, in
    the order of VARIABLES, and picks the values for which the manual lists a difference.
    """

    expression: str
    ulps: int = 0
    absolute: float = 0
    unless: Callable | None = None

    @cached_property
    def variables(self):
        """Every combination of their values, repeated to fill whole warps."""
        words = re.findall(r"(?<![\w.])\w+", self.expression)
        names = [name for name in VARIABLES if name in words]
        grids = np.meshgrid(*(VARIABLES[name][1][len(names) - 1] for name in names), indexing="ij")
        return {name: np.resize(grid, -(-grid.size // 32) * 32) for name, grid in zip(names, grids, strict=False)}

    @cached_property
    def bits(self):
        columns = [values.view(f"u{values.itemsize}") for values in self.variables.values()]
        bits = np.zeros((len(columns[0]) if columns else 32, 4), np.uint64)
        for place, column in enumerate(columns):
            bits[:, place] = column
        return bits

    @property
    def key(self):
        """Changes with the values, so that a stale table is noticed."""
        return f"{self.expression}\t{zlib.crc32(self.bits.tobytes()):08x}"

    def code(self, number):
        lines = [
            f"const auto {name} = read<{VARIABLES[name][0]}>(&question.variables[{place}]);"
            for place, name in enumerate(self.variables)
        ]
        return f"case {number}: {{ {' '.join(lines)} return described(({self.expression})); }}\n"

    def excused(self):
        with np.errstate(all="ignore"):
            return self.unless(*self.variables.values()) if self.unless else False


def cases(names, arguments, *bounds, **more):
    return [Case(f"{name}({arguments})", *bounds, **more) for name in names.split()]


def library(names, arguments, ulps=0, absolute=(0, 0), unless=None):
    """The float and double forms, as in sinf(x) and sin(a)."""
    doubled = re.sub(r"\b[xyz]\b", lambda found: "abc"["xyz".index(found[0])], arguments)
    singles = cases(" ".join(name + "f" for name in names.split()), arguments, ulps, absolute[0], unless)
    return singles + cases(names, doubled, ulps, absolute[1], unless)


def every(template, *choices, **more):
    return [Case(template.format(*chosen), **more) for chosen in itertools.product(*(text.split() for text in choices))]


def atomics(names, *arguments, **more):
    return [
        Case(f"after(cell, {name}(holding(cell, {old}), {rest}))", **more)
        for name in names.split()
        for old, rest in (text.split(", ", 1) for text in arguments)
    ]


def both_zero(x, y):
    return (x == 0) & (y == 0)


def beyond(bound):
    return lambda x: np.isfinite(x) & (np.abs(x) > bound)


def bessel_gaps(x, order):
    return (order < 0) | (order > 1) & ((np.abs(x) < 1e-20) | (x == -inf))


def subnormal_sum(x, y):
    return np.any([(value != 0) & (np.abs(value) < 2.0**-126) for value in (x, y, x + y)], axis=0)


# The tolerances are about those that CUDA gives for its own functions.
BESSEL = (2.2e-6, 5e-12)
CASES = [
    # C's library.
    *library("sqrt fabs floor ceil trunc round rint nearbyint logb ilogb", "x"),
    *library("lrint llrint lround llround", "x", unless=lambda x: ~(np.abs(x) < 2.0**63)),
    *library("fmod remainder copysign nextafter fdim", "x, y"),
    *library("fmin fmax", "x, y", unless=both_zero),
    *library("fma", "x, y, z"),
    *library("ldexp scalbn scalbln", "x, i"),
    *library("sin cos exp exp2 exp10 expm1 log log2 log10 log1p cbrt asin acos atan tanh erf", "x", 2),
    *library("tan sinh cosh asinh acosh atanh erfc tgamma", "x", 4),
    *library("lgamma", "x", 4, (2e-7, 5e-16)),
    *library("j0 j1 y0 y1", "x", 9, BESSEL),
    *library("jn yn", "order, x", 9, BESSEL, bessel_gaps),
    *library("pow atan2 hypot", "x, y", 4),
    *map(Case, ["frexpf(x, &whole)", "frexpf(x, &whole), whole", "frexp(a, &whole)", "frexp(a, &whole), whole"]),
    *map(Case, ["modff(x, &first)", "modff(x, &first), first", "modf(a, &one)", "modf(a, &one), one"]),
    *map(Case, ["remquof(x, y, &whole)", "remquof(x, y, &whole), whole % 8"]),
    *map(Case, ["remquo(a, b, &whole)", "remquo(a, b, &whole), whole % 8", 'nanf("")', 'nan("")']),
    *every("{}({}) ? 1 : 0", "isnan isinf isfinite signbit", "x a"),
    *cases("abs", "i"),
    *cases("abs labs llabs", "m"),
    # What CUDA adds to it.
    *library("rsqrt sinpi cospi", "x", 2),
    *cases("rcbrtf normcdff", "x", 5),
    *cases("rhypotf", "x, y", 2),
    *cases("norm3df rnorm3df", "x, y, z", 3),
    *cases("norm4df", "x, y, z, w", 3),
    *cases("fdividef", "x, y"),
    *(
        Case(f"{name}(x, &first, &second), {result}", 2)
        for name in ("sincosf", "sincos", "sincospif")
        for result in ("first", "second")
    ),
    *(Case(f"sincos(a, &one, &other), {result}", 2) for result in ("one", "other")),
    *map(Case, ["sinpif(1)", "cospif(0.5f)", "sinpi(-2.0)", "cospi(1.5)"]),
    # Overloads.
    *cases("abs sqrt floor round", "x"),
    *cases("sin cos exp exp2 exp10 log log2 rsqrt sinpi cospi", "x", 2),
    *cases("j0 j1 y0 y1", "x", 9, BESSEL[0]),
    *cases("jn yn", "order, x", 9, BESSEL[0], bessel_gaps),
    *cases("pow", "x, y", 4),
    Case("float(pow(x, order))", 4),
    *cases("pow", "a, order", 4),
    *cases("powf", "x, 2", 4),
    *cases("fmin fmax", "x, y", unless=both_zero),
    *every("{}({})", "min max", "x,y a,b x,a a,x", unless=both_zero),
    *every("{}({})", "min max", "i,j u,v i,u u,i m,n p,q m,p p,m long(m),long(n) size_t(p),long(m)"),
    *cases("umin umax", "u, v"),
    # The fast approximations.
    *cases("__sinf __cosf", "x", 0, 2**-21, beyond(4)),
    *(Case(f"__sincosf(x, &first, &second), {result}", 0, 2**-21, beyond(4)) for result in ("first", "second")),
    Case("__tanf(x)", 0, 2**-19, beyond(1)),
    Case("__tanhf(x)", 0, 2**-11),
    *cases("__expf __exp10f", "x", 128),
    *cases("__logf __log2f __log10f", "x", 3, 2**-21),
    Case("__powf(x, y)", 128),
    Case("__fdividef(x, y)", 2, unless=lambda _, y: beyond(2.0**126)(y)),
    # Operations that are rounded once, also next to one that a compiler would like to fuse them with.
    *cases("__fadd_rn __fsub_rn __fmul_rn __fdiv_rn", "x, y"),
    *cases("__frcp_rn __fsqrt_rn __frsqrt_rn __saturatef", "x"),
    *cases("__fmaf_rn", "x, y, z"),
    *cases("__dadd_rn __dmul_rn", "a, b"),
    *cases("__fma_rn", "a, b, c"),
    *map(Case, ["__fadd_rn(__fmul_rn(x, y), z)", "__fmul_rn(x, y) + z", "__fadd_rn(x * y, z)", "__fsub_rn(z, x * y)"]),
    *map(Case, ["__dadd_rn(__dmul_rn(a, b), c)", "c - __dmul_rn(a, b)", "__dadd_rn(c, a * b)"]),
    Case("__fdiv_rn(x, 2) + y"),
    # Conversions.
    *every("__float2{}_{}(x)", "int uint", "rn rz rd ru"),
    *every("__double2{}_{}(a)", "int uint", "rn rz rd ru"),
    *cases("__int2float_rn __int_as_float", "i"),
    *cases("__uint2float_rn __uint_as_float", "u"),
    *cases("__float_as_int __float_as_uint", "x"),
    *cases("__double2float_rn __double_as_longlong __double2hiint __double2loint", "a"),
    *cases("__longlong_as_double", "m"),
    *cases("__hiloint2double", "i, j"),
    *every("__half_as_ushort({})", "__float2half(x) __float2half_rn(x) __half(x) __half(i)"),
    Case("__half_as_ushort(__half(a))", unless=np.isnan),
    Case("__half2float(__float2half(x))"),
    # Integers.
    *cases("__popc __clz __ffs __brev", "u"),
    *cases("__popcll __clzll __ffsll", "p"),
    *cases("__mul24 __mulhi", "i, j"),
    *cases("__umul24 __umulhi", "u, v"),
    *cases("__sad", "i, j, u"),
    *cases("__usad __byte_perm", "u, v, s"),
    *(Case(shift, unless=lambda _, count: count >= 32) for shift in ("u << v", "u >> v", "i >> v")),
    Case("p << v", unless=lambda count, _: count >= 64),
    Case("__ldg(&question.variables[0]) + p"),
    # Atomic functions.
    *atomics("atomicAdd atomicAdd_block atomicAdd_system", "i, j"),
    *atomics("atomicAdd", "u, v", "p, q", "a, b"),
    *atomics("atomicAdd", "x, y", unless=subnormal_sum),
    *atomics("atomicSub", "i, j", "u, v"),
    *atomics("atomicMin atomicMax", "i, j", "u, v", "m, n", "p, q"),
    *atomics("atomicAnd atomicOr atomicXor atomicExch", "i, j", "p, q"),
    *atomics("atomicInc atomicDec", "u, v"),
    *atomics("atomicCAS", "i, j, k", "p, q, 7"),
    *map(Case, ["atomicExch(holding(cell, x), 1)", "atomicCAS(holding(cell, u), v, 7)"]),
    # Warps.
    *every("__shfl{}_sync(~0u, lane, i, {})", "_up _down _xor", "1 8 32"),
    *every("__shfl_sync(~0u, lane, i, {})", "1 8 32"),
    *every("__shfl_xor_sync(~0u, {}, 1)", "x a m"),
    *every("__{}_sync(~0u, u >> lane)", "ballot any all"),
    *every("__reduce_{}_sync(~0u, {})", "add min max", "i^lane u^lane"),
    Case("__reduce_add_sync(~0u, short(i^lane))"),
    # The headers.
    *(
        Case(f"cuCabs{f}(make_cu{kind}Complex({z}))", 3)
        for f, kind, z in [("f", "Float", "x, y"), ("", "Double", "a, b")]
    ),
    *(
        Case(f"cuC{part}{f}(cuC{name}{f}(make_cu{kind}Complex({left}), make_cu{kind}Complex({right})))", 4)
        for f, kind, left, right in [("f", "Float", "x, 0.75", "y, y / 8"), ("", "Double", "a, 0.75", "b, b / 8")]
        for name in ("add", "sub", "mul", "div")
        for part in ("real", "imag")
    ),
    *map(Case, ["cuConjf(make_cuComplex(1, x)).y", "cuConj(make_cuDoubleComplex(1, a)).y"]),
    *every("CUDART_{}", "INF_F NAN_F PI_F PIO2_F PIO4_F SQRT_TWO_F SQRT_HALF_F LN2_F MAX_NORMAL_F INF PI"),
]


def evaluate(easel, chosen, as_pixels=False):
    """Returns an array of answers for each case, from one plugin."""
    numbered = [np.insert(case.bits, 0, number, axis=1) for number, case in enumerate(chosen)]
    questions = np.vstack(numbered)
    np.save(easel.folder / "questions.npy", questions.view(np.uint32))
    easel.write("expressions.h", "".join(case.code(number) for number, case in enumerate(chosen)))
    settings = f"""
        size = [32, {len(questions) // 32}]
        inputs.questions = {{ file = "questions.npy", format = "r32u" }}
        {'defines = ["AS_PIXELS"]' if as_pixels else f"passes = [{{ block = 32, grid = {len(questions) // 32} }}]"}
    """
    out = easel.render(easel.write("maths.cu", Path(__file__).with_suffix(".cu").read_text(), settings))
    parts = np.split(out.reshape(-1, 4), np.cumsum([len(rows) for rows in numbered])[:-1])
    return [typed(part[:, :2].copy().view(np.uint64).ravel(), f"{chr(part[0, 2])}{part[0, 3]}") for part in parts]


def typed(bits, dtype):
    return np.array(bits, np.uint64).astype("u" + dtype[1:]).view(dtype)


def read_table():
    lines = [line.rsplit("\t", 2) for line in lzma.decompress(TABLE.read_bytes()).decode().splitlines()[2:]]
    return {key: typed([int(word, 16) for word in words.split()], dtype) for key, dtype, words in lines}


def write_table(easel):
    card = subprocess.check_output(
        ["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"], text=True
    )
    release = re.search(r"V([\d.]+)", subprocess.check_output(["nvcc", "--version"], text=True))[1]
    lines = [
        f"# {card.splitlines()[0].replace(', ', ', driver ')}, CUDA {release}",
        "# An expression, a checksum of its variables' values, the type of its answers, and their bits.",
    ]
    for case, answers in zip(CASES, evaluate(easel, CASES), strict=True):
        words = " ".join(f"{bits:x}" for bits in answers.view(f"u{answers.itemsize}"))
        lines.append(f"{case.key}\t{answers.dtype.kind}{answers.itemsize}\t{words}")
    TABLE.write_bytes(lzma.compress("\n".join([*lines, ""]).encode(), preset=9 | lzma.PRESET_EXTREME))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write_table(Easel(Path(folder), "cuda"))
