"""easel/shader.h against the formulas of the GLSL specification, worked out in NumPy."""

import re

import numpy as np
from driver import ROOT, channels
from numpy.testing import assert_allclose

SAMPLES = 37


def operands():
    """Vectors a, b and c in -3..3. Some rows hold zeros, halves, ties and whole multiples."""
    values = np.random.default_rng(3).uniform(-3, 3, (SAMPLES, 3, 4)).astype(np.float32)
    values[0] = [[0, -2.5, 1.5, -2], [2, -1, 1.5, 0.5], [1, 2, -1, 0.25]]
    values[1] = [[2.5, -0.5, 0.5, 3], [-2, 2, 1, 3], [-1, 0.5, 2, 1]]
    return values


def dot(x, y):
    return (x * y).sum()


def unit(x):
    return x / np.linalg.norm(x)


def hermite(low, high, x):
    t = np.clip((x - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def refracted(direction, normal, ratio):
    """Snell's law shortens the part along the surface, and the rest keeps the length at 1."""
    along = ratio * (direction - dot(direction, normal) * normal)
    return 0 * along if dot(along, along) > 1 else along - np.sqrt(1 - dot(along, along)) * normal


def function_cases(a, b, c):
    """Each expression and its value. The operands are numbers, or vectors of one size."""
    cases = {
        f"{name}(a)": getattr(np, name)(a) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "exp", "exp2")
    }
    cases |= {
        f"{name}(a)": getattr(np, name)(a) for name in ("abs", "sign", "floor", "ceil", "trunc", "radians", "degrees")
    }
    cases |= {f"{name}(abs(a) + 1)": getattr(np, name)(abs(a) + 1) for name in ("log", "log2", "sqrt")}
    cases |= {f"a{name}(a / 4)": getattr(np, f"arc{name}")(a / 4) for name in ("sin", "cos", "tan", "sinh", "tanh")}
    return cases | {
        "acosh(abs(a) + 2)": np.arccosh(abs(a) + 2),
        "atan(a, b)": np.arctan2(a, b),
        "pow(abs(b), c)": abs(b) ** c,
        "pow(abs(a), 2.)": a * a,
        "pow(2., a)": 2**a,
        "inversesqrt(abs(b))": abs(b) ** -0.5,
        "round(a)": np.trunc(a + np.copysign(0.5, a)),
        "roundEven(a)": np.rint(a),
        "fract(a)": a % 1,
        "mod(a, b)": a % b,
        "mod(a, 2.)": a % 2,
        "mod(a, pi)": a % np.pi,
        "min(a, b)": np.minimum(a, b),
        "max(a, b)": np.maximum(a, b),
        "min(a, .5)": np.minimum(a, 0.5),
        "max(a, 0)": np.maximum(a, 0),
        "clamp(a, -1., .5)": np.clip(a, -1, 0.5),
        "clamp(a, 0, .5)": np.clip(a, 0, 0.5),
        "clamp(a, b, b + 1)": np.clip(a, b, b + 1),
        "mix(a, b, c)": a * (1 - c) + b * c,
        "mix(a, b, .25)": 0.75 * a + 0.25 * b,
        "mix(a, b, .25f)": 0.75 * a + 0.25 * b,
        "step(b, a)": a >= b,
        "step(.5, a)": a >= 0.5,
        "smoothstep(-1., 2, a)": hermite(-1, 2, a),
        "smoothstep(b, b + 2, a)": hermite(b, b + 2, a),
        "fma(a, b, c)": a * b + c,
        "ldexp(a, 3)": 8 * a,
        "modf(a, b)": np.modf(a)[0],
        "(modf(a, b), b)": np.modf(a)[1],
        "uintBitsToFloat(floatBitsToUint(a))": a,
        "intBitsToFloat(floatBitsToInt(b) + (1 << 23))": 2 * b,
        "length(a)": np.linalg.norm(a),
        "distance(a, b)": np.linalg.norm(a - b),
        "dot(a, b)": dot(a, b),
        "normalize(b)": unit(b),
        "faceforward(a, b, c)": a if dot(b, c) < 0 else -a,
        "reflect(a, normalize(b))": a - 2 * dot(a, unit(b)) * unit(b),
        "refract(normalize(c), normalize(b), 1.3)": refracted(unit(c), unit(b), 1.3),
    }


def matrices(a, b, c):
    """The code's m, n and q, as NumPy indexes them: the row first."""
    return (
        np.column_stack([a[:3], b[:3], c[:3]]) + 9 * np.eye(3),
        np.column_stack([b[1:], c[1:], a[1:]]),
        a.reshape(2, 2).T + 7 * np.eye(2),
    )


def syntax_cases(a, b, c):
    m, n, q = matrices(a, b, c)
    i = np.trunc(5 * a).astype(int)
    u = i % 2**32
    return {
        # Constructors and swizzles.
        "vec4(2)": [2, 2, 2, 2],
        "vec4(a.x, 1., 2, true)": [a[0], 1, 2, 1],
        "vec4(a.wy, vec2(b))": [a[3], a[1], b[0], b[1]],
        "vec4(1, a.bgr)": [1, a[2], a[1], a[0]],
        "vec3(a.a, b)": [a[3], b[0], b[1]],
        "vec4(ivec2(5 * a.xy), float2{b.r, b[2]})": [i[0], i[1], b[0], b[2]],
        "vec2(a).xyyx + a.abgr": a[[0, 1, 1, 0]] + a[::-1],
        "vec4(pi, a.zy, pi) * pi": np.pi * np.array([np.pi, a[2], a[1], np.pi]),
        "vec4(1, 2, a.xw) + vec4(b.yx, 3, 4)": [1 + b[1], 2 + b[0], a[0] + 3, a[3] + 4],
        "vec2(a).yyx": a[[1, 1, 0]],
        "vec3(a).zx": a[[2, 0]],
        "(a.wx = b.yz, a)": [b[2], a[1], a[2], b[1]],
        "(a.zy = b.zy, a)": [a[0], b[1], b[2], a[3]],
        "(a.xyz = a.zxy, a)": a[[2, 0, 1, 3]],
        "(a.xz += a.zx, a.yw *= .5, a[1] -= 1, a)": [a[0] + a[2], a[1] / 2 - 1, a[0] + a[2], a[3] / 2],
        "(a = b, a.xy /= 2, ++a, a--)": b / [2, 2, 1, 1] + 1,
        # Numbers of every kind, swizzles and CUDA's vectors, mixed.
        "-a.xy * 2 + 1. / b.zw - c.x": -a[:2] * 2 + 1 / b[2:] - c[0],
        "mix(a.zx, b.zx, c.x)": a[[2, 0]] * (1 - c[0]) + b[[2, 0]] * c[0],
        "mix(0, 3, c.x)": 3 * c[0],
        "mix(vec2(1e9), b.xy, 1.f)": b[:2],
        "clamp(a.wz, 0.f, 1.f)": np.clip(a[[3, 2]], 0, 1),
        "clamp(a.xy, -abs(b.xy), abs(b.xy))": np.clip(a[:2], -abs(b[:2]), abs(b[:2])),
        "(b = c + 1, clamp(a.xy, c.xy, b.xy) + clamp(vec2(a), c.zw, b.zw))": np.clip(a[:2], c[:2], c[:2] + 1)
        + np.clip(a[:2], c[2:], c[2:] + 1),
        "mix(a.zx, b.zx, pi) + min(0, a.xy) + step(a.xy, 1)": (a + (b - a) * np.pi)[[2, 0]]
        + np.minimum(a[:2], 0)
        + (a[:2] <= 1),
        "clamp(i.x, .5, 2.5)": np.clip(i[0], 0.5, 2.5),
        "cross(a.xyz, as<float3>(vec3(b)))": np.cross(a[:3], b[:3]),
        "as<float4>(a) * b - as<float4>(c)": a * b - c,
        "hsv(0, 1, 1) + a.xyz": a[:3] + [1, 0, 0],
        "ink * twist": [-2, 1],
        "frexp(a, i)": np.frexp(a)[0],
        "(frexp(a, i), i)": np.frexp(a)[1],
        # Whole numbers and truth values.
        "i / 2": np.trunc(i / 2),
        "abs(i) % 3 * sign(i)": np.fmod(i, 3),
        "clamp(i, -2, 5) + min(i, 1) + max(i, ivec4(0, 1, 2, 3))": np.clip(i, -2, 5)
        + np.minimum(i, 1)
        + np.maximum(i, range(4)),
        "i >> 1u": i >> 1,
        "(uvec4(i) * 2654435761u ^ ~uvec4(i) << 3) >> 20 & 0xFF0 | 1": (u * 2654435761 ^ ~u << 3) >> 20 & 0xFF0 | 1,
        "(i &= 29, i |= 2, i ^= 5, i <<= 3, i >>= 1, i %= 7, i)": ((i & 29 | 2) ^ 5) * 4 % 7,
        "floatBitsToInt(b) >> 23 & 255": np.frexp(b)[1] + 126,
        "lessThan(a, b)": a < b,
        "lessThanEqual(a, b)": a <= b,
        "greaterThan(a, b)": a > b,
        "greaterThanEqual(a, b)": a >= b,
        "equal(a, b)": a == b,
        "not(notEqual(a, b))": a == b,
        "bvec2(any(lessThan(a, b)), all(lessThan(a.xy, b.xy)))": [(a < b).any(), (a < b)[:2].all()],
        "bvec3(a == a, a != vec4(a.xyz, 9), a.xy == b.xy)": [1, 1, 0],
        "isnan(sqrt(b))": b < 0,
        "isinf(1 / a)": a == 0,
        "mix(sqrt(b), c, lessThan(b, vec4(0)))": np.where(b < 0, c, np.sqrt(abs(b))),
        # Matrices.
        "m * c.wzy": m @ c[:0:-1],
        "c.wzy * m": c[:0:-1] @ m,
        "q * as<float2>(vec2(b))": q @ b[:2],
        "(b.xz *= q, b.xz)": b[[0, 2]] @ q,
        "(m * n)[1]": (m @ n)[:, 1],
        "(m *= n, m /= 2, m += n, m -= 1., m[2])": (m @ n / 2 + n - 1)[:, 2],
        "(2 * -m + n / m)[0][0]": -2 * m[0, 0] + n[0, 0] / m[0, 0],
        "mat2(1, 2., 3.f, 4)[1]": [3, 4],
        "mat3(1, 2, 3, 4, 5, 6, 7, 8, 9)[1]": [4, 5, 6],
        "mat2(m) * b.xy": m[:2, :2] @ b[:2],
        "mat3(q) * b.xyz": [*q @ b[:2], b[2]],
        "(m[1].zx = b.xy, m[1][1] = 5, m[1])": [b[1], 5, b[0]],
        "transpose(m) * b.xyz": m.T @ b[:3],
        "transpose(q) * b.xy": q.T @ b[:2],
        "inverse(m) * b.yzw": np.linalg.solve(m, b[1:]),
        "inverse(q) * b.xy": np.linalg.solve(q, b[:2]),
        "vec2(determinant(m), determinant(q))": [np.linalg.det(m), np.linalg.det(q)],
        "outerProduct(a.xyz, b.xyz)[2]": a[:3] * b[2],
        "outerProduct(a.xy, b.xy)[0]": a[:2] * b[0],
        "matrixCompMult(m, n)[1]": (m * n)[:, 1],
        "bvec2(m == m, m == n)": [1, 0],
    }


# The type of a, b and c, and the cases for it.
GROUPS = {
    "vec4": lambda a, b, c: function_cases(a, b, c) | syntax_cases(a, b, c),
    "float3": lambda a, b, c: function_cases(a[:3], b[:3], c[:3]),
    "float": lambda a, b, c: function_cases(a[0], b[0], c[0]),
}

PRELUDE = """
#include <easel/shader.h>
#include <easel/kernel.h>
using namespace easel;

__device__ const vec2 ink(1, 2.);
__device__ const mat2 twist(0, -1, 1, 0);

template <class T>
__device__ void store(vec4* out, const T& value) {
    if constexpr (requires { vec4(value, 0, 0, 0); }) *out = vec4(value, 0, 0, 0);
    else if constexpr (requires { vec4(value, 0, 0); }) *out = vec4(value, 0, 0);
    else if constexpr (requires { vec4(value, 0); }) *out = vec4(value, 0);
    else *out = vec4(value);
}

template <class T>
__device__ T as(T converted) { return converted; }

__device__ void load(vec4 from, vec4& to) { to = from; }
__device__ void load(vec4 from, float3& to) { to = vec3(from); }
__device__ void load(vec4 from, float& to) { to = from.x; }
"""


def cuda_code(cases):
    """Each case has its own copy of the operands, and its own row of the picture."""
    code = PRELUDE + "__global__ void evaluate(vec4* out, const vec4* operands, int width) {\n"
    code += "const int x = blockIdx.x * blockDim.x + threadIdx.x;\nconst vec4* given = operands + 3 * x;\n"
    code += """const ivec4 i0(5 * given[0]);
        const mat3 m0 = mat3(given[0].xyz, given[1].xyz, given[2].xyz) + mat3(9);
        const mat3 n(given[1].yzw, given[2].yzw, given[0].yzw);
        const mat2 q = mat2(given[0]) + mat2(7.);
    """
    for kind in GROUPS:
        code += f"{{ {kind} a0, b0, c; load(given[0], a0); load(given[1], b0); load(given[2], c);\n"
        for row, (group, expression) in enumerate(cases):
            if group == kind:
                copies = "".join(f"auto {v} = {v}0; " for v in "abim" if re.search(rf"\b{v}\b", expression))
                code += f"{{ {copies}store(out + {row} * width + x, {expression}); }}\n"
        code += "}\n"
    return code + "}\n"


def compare(program, plugin, code_for, cases_for):
    """`cases_for` gives each case's value for one sample of the operands."""
    values = operands()
    np.save(program.folder / "operands.npy", values)
    expected = [cases_for(*sample) for sample in values.astype(float)]
    settings = f"""
        size = [{SAMPLES}, {len(expected[0])}]
        inputs.operands = {{ file = "operands.npy", format = "rgba32f" }}
        passes = [{{ kernel = "evaluate", block = {SAMPLES}, grid = 1 }}]
    """
    picture = program.render(program.write(plugin, code_for(list(expected[0])), settings))
    for found, case in zip(picture, expected[0], strict=True):
        wanted = np.array([np.atleast_1d(sample[case]) for sample in expected], float)
        wanted = np.pad(wanted, [(0, 0), (0, 4 - wanted.shape[1])])
        assert_allclose(found, wanted, rtol=2e-5, atol=2e-5, equal_nan=False, err_msg=str(case))


def test_functions_operators_and_swizzles_have_glsls_values(easel):
    def cases(*sample):
        return {(kind, text): value for kind, group in GROUPS.items() for text, value in group(*sample).items()}

    compare(easel, "cases.cu", cuda_code, cases)


def opencl_cases(a, b, c):
    m, n, q = matrices(a, b, c)
    return {
        "mod(a, b)": a % b,
        "mod(a + 1, 2.f)": (a + 1) % 2,
        "mod(a.x, b.x), 0, 0, 0": a[0] % b[0],
        "inversesqrt(fabs(b))": abs(b) ** -0.5,
        "reflect(a, normalize(b))": a - 2 * dot(a, unit(b)) * unit(b),
        "faceforward(a, b, c)": a if dot(b, c) < 0 else -a,
        "refract(normalize(c.xyz), normalize(b.xyz), 1.3f), 0": refracted(unit(c[:3]), unit(b[:3]), 1.3),
        "mat3_apply(mat3_product(m, n), c.wzy), mat3_determinant(m)": [*m @ n @ c[:0:-1], np.linalg.det(m)],
        "mat3_apply(mat3_transpose(m), b.xyz), mat2_determinant(q)": [*b[:3] @ m, np.linalg.det(q)],
        "mat3_apply(mat3_inverse(m), b.yzw), 0": np.linalg.solve(m, b[1:]),
        "mat2_apply(mat2_product(q, mat2_transpose(q)), b.xy), 0, 0": q @ q.T @ b[:2],
        "mat2_apply(mat2_inverse(q), b.xy), 0, 0": np.linalg.solve(q, b[:2]),
    }


def opencl_code(cases):
    code = """#include <easel/shader.h>
        kernel void evaluate(global vec4* out, global const vec4* operands, int width) {
            const int x = get_global_id(0);
            const vec4 a = operands[3 * x], b = operands[3 * x + 1], c = operands[3 * x + 2];
            const mat3 m = mat3_from_columns(a.xyz + vec3(9, 0, 0), b.xyz + vec3(0, 9, 0), c.xyz + vec3(0, 0, 9));
            const mat3 n = mat3_from_columns(b.yzw, c.yzw, a.yzw);
            const mat2 q = mat2_from_columns(a.xy + vec2(7, 0), a.zw + vec2(0, 7));
    """
    return code + "".join(f"out[{row} * width + x] = vec4({case});\n" for row, case in enumerate(cases)) + "}\n"


def test_the_opencl_part_has_glsls_values(opencl):
    compare(opencl, "cases.cl", opencl_code, opencl_cases)


def test_the_manuals_shader_draws_turning_dots_with_y_upwards(easel):
    code = re.search(r"```cpp\n(.*?)```", (ROOT / "docs/shadertoy.md").read_text(), re.DOTALL)[1]
    picture = easel.render(easel.write("dots.cu", code), "--size 61x37 --time 2", "dots.png")
    assert "warning" not in easel.stderr
    y, x = np.mgrid[36:-1:-1, :61] + 0.5
    # A row vector times the matrix of a rotation turns the other way.
    p = (2 * x - 61 + 1j * (2 * y - 37)) / 37 * np.exp(-0.6j)
    dots = 1 - hermite(0.1, 0.2, np.hypot(p.real % 0.5 - 0.25, p.imag % 0.5 - 0.25))
    expected = channels(0.1 + 0.9 * y / 37, 0.5, 1 - 0.9 * y / 37) * dots[..., None]
    assert_allclose(picture[..., :3], 255 * expected, atol=0.6)
