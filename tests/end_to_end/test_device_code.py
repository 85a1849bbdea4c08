"""CUDA's features give the same answers on the CPU as on a GPU, and those are the answers worked out here."""

import shutil
import subprocess

import numpy as np
import pytest
from driver import BIN


def test_barriers_dynamic_shared_memory_and_atomics(easel):
    settings = """
        size = [192, 1]
        buffers.totals = { format = "r32f", size = [3] }
        passes = [{ block = 96, shared_bytes = "96 * 4" }]
    """
    code = """
        __global__ void scan(int* out, float* totals) {
            extern __shared__ int sums[];
            const int t = threadIdx.x;
            sums[t] = t + blockIdx.x;
            for (int step = 1; step < blockDim.x; step *= 2) {
                __syncthreads();
                const int earlier = t >= step ? sums[t - step] : 0;
                __syncthreads();
                sums[t] += earlier;
            }
            out[blockIdx.x * blockDim.x + t] = sums[t] + 100000 * __syncthreads_count(t % 3 == 0);
            atomicAdd(&totals[0], 0.5f);
            atomicMax(reinterpret_cast<int*>(&totals[1]), __float_as_int(t));
            if (t >= 10) return;
            __syncthreads();
            atomicAdd(&totals[2], 1.0f);
        }"""
    plugin = easel.write("a.cu", code, settings)
    expected = np.cumsum(np.arange(96) + np.arange(2)[:, None], axis=1).ravel() + 3200000
    assert np.array_equal(easel.render(plugin)[0], expected)
    assert easel.render(plugin, "--buffer totals").tolist() == [96, 95, 20]


def test_warp_shuffles_votes_and_tiles(easel):
    code = """#include <cooperative_groups.h>
        __global__ void k(int* out) {
            const int t = threadIdx.x;
            const auto tile = cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block());
            int* row = out + t;
            row[0] = __shfl_sync(~0u, t, 5, 16);
            row[64] = __shfl_up_sync(~0u, t, 3);
            row[128] = __shfl_down_sync(~0u, 1.0 * t, 3, 8);
            row[192] = __shfl_xor_sync(~0u, t, 17);
            row[256] = __popc(__ballot_sync(~0u, t < 40)) + 100 * __all_sync(~0u, t < 40) + 1000 * __any_sync(~0u, t == 63);
            if (t % 2) row[320] = __shfl_sync(0xAAAAAAAA, t, 1); else row[320] = __shfl_sync(0x55555555, -t, 2);
            row[384] = tile.shfl(t, 7) + 100 * tile.ballot(t % 4 == 0);
        }"""
    t = np.arange(64)
    expected = [
        t // 16 * 16 + 5,
        np.where(t % 32 >= 3, t - 3, t),
        np.where(t % 8 < 5, t + 3, t),
        t ^ 17,
        np.where(t < 32, 132, 1008),
        np.where(t % 2, t // 32 * 32 + 1, -(t // 32 * 32 + 2)),
        t // 8 * 8 + 7 + 1700,
    ]
    assert np.array_equal(easel.render(easel.write("a.cu", code), "--size 64x7 --block 64 --grid 1"), expected)


@pytest.mark.parametrize(
    ("wrap", "mode"), [("clamp", "edge"), ("repeat", "wrap"), ("mirror", "symmetric"), ("border", "constant")]
)
def test_textures_follow_cudas_sampling_rules(easel, wrap, mode):
    texels = np.array([[1, 2, 4, 8], [16, 32, 64, 128]], np.float32)
    np.save(easel.folder / "t.npy", texels)
    settings = f"""
        size = [96, 1]
        inputs.soft = {{ file = "t.npy", wrap = "{wrap}", coordinates = "unit", filter = "linear" }}
        inputs.hard = {{ file = "t.npy", wrap = "{wrap}", coordinates = "unit", format = "r8" }}
    """
    np.save(easel.folder / "bytes.npy", texels.astype(np.uint8))
    code = """__device__ float2 pixel(int at, cudaTextureObject_t soft, cudaTextureObject_t hard) {
        const float u = (at + 0.5f) / 32 - 1;
        return {tex2D<float>(soft, u, 0.375f), 255 * tex2D<float>(hard, u, 0.75f)};
    }"""
    got = easel.render(easel.write("a.cu", code, settings), "--input hard=bytes.npy")[0]
    x = (np.arange(96) + 0.5) / 8 - 4
    padded = np.pad(texels, ((0, 0), (8, 8)), mode)
    np.testing.assert_allclose(
        got[:, 0], np.interp(x, np.arange(20) - 7.5, 0.75 * padded[0] + 0.25 * padded[1]), atol=1e-4
    )
    np.testing.assert_allclose(got[:, 1], padded[1][np.floor(x).astype(int) + 8], atol=1e-4)


def test_a_one_dimensional_texture_fades_into_its_border(easel):
    np.save(easel.folder / "t.npy", np.array([2.0, 4.0]))
    settings = 'inputs.t = { file = "t.npy", wrap = "border", filter = "linear" }'
    plugin = easel.write(
        "a.cu", "__device__ float pixel(int at, cudaTextureObject_t t) { return tex1D<float>(t, at / 2.f); }", settings
    )
    assert easel.render(plugin, "--size 6x1").tolist() == [[1, 2, 3, 4, 2, 0]]


def test_maths_intrinsics(easel):
    cases = {
        "rsqrtf(4 * one)": 0.5,
        "__saturatef(3 * one)": 1,
        "__float2int_rn(2.5f * one)": 2,
        "__float2int_rd(-0.5f * one)": -1,
        "__float2uint_rz(-7 * one)": 0,
        "__expf(one) * __sinf(one)": np.e * np.sin(1),
        "sinpif(one / 6)": 0.5,
        "norm3df(2, 3, 6 * one)": 7,
        "min(2.5f, 1.0 * one) + max(3u, 2)": 4,
        "__clz(255 * one) + __ffs(8) + __brev(1u << 30)": 30,
        "__umulhi(1u << 31, 6 * one) + __mul24(-3, 4)+ 20": 11,
        "__byte_perm(0x44332211, 0, 0x4412)": 0x2233,
        "__half2float(__float2half(one / 3))": float(np.float16(1 / 3)),
        "cuCabsf(cuCmulf(make_cuComplex(3, 4), make_cuComplex(0, one)))": 5,
    }
    lines = "".join(f"out[{i}] = {text};\n" for i, text in enumerate(cases))
    code = "#include <cuda_fp16.h>\n#include <cuComplex.h>\n__global__ void k(float* out, float one) {" + lines + "}"
    got = easel.render(easel.write("a.cu", code), f"--size {len(cases)}x1 --block 1 --grid 1")[0]
    np.testing.assert_allclose(got, list(cases.values()), rtol=1e-5)


def test_the_kernel_header(easel):
    code = """#include <easel/kernel.h>
        using namespace easel;
        __global__ void k(float4* out, int2 size) {
            grid_stride(size, [&](int2 at) {
                Random random = Random::seeded(at.x, at.y);
                float4 value{random.uniform(), random.normal(), length(random.direction()), fractal_noise({at.x / 64.0f, 0, 0})};
                const float3 a{1, 2, 3};
                const float3 known[] = {cross(a, {0, 0, 1}) * 2 - 1, hsv(1.0f / 6, 1, 0.5f), clamp(mix(a, -a, 0.25f), 0.6f, 1.2f),
                                        colormap::magma(1), {1.0f * wrapped_index({-1, 0}, size), 1.0f * clamped_index({300, 1}, size), 1.0f * to_rgba8(a / 4).y}};
                if (at.y == 0 && at.x < 5) value = with_w(known[at.x], 0);
                out[at.y * size.x + at.x] = value;
            });
        }"""
    got = easel.render(easel.write("a.cu", code), "--size 256x201 --grid 3x2")
    known = [[3, -3, -1], [0.5, 0.5, 0], [0.6, 1, 1.2], [0.987, 0.991, 0.75], [255, 511, 128]]
    np.testing.assert_allclose(got[0, :5, :3], known, atol=0.015)
    uniform, normal, radius, noise = np.moveaxis(got[1:], -1, 0)
    assert np.abs(np.histogram(uniform, 10, (0, 1))[0] / uniform.size - 0.1).max() < 0.006
    assert abs(normal.mean()) < 0.02 and abs(normal.std() - 1) < 0.02
    np.testing.assert_allclose(radius, 1, atol=1e-5)
    assert 0 < noise.min() < noise.max() - 0.1 < 0.9 and np.abs(np.diff(noise[0])).max() < 0.08


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("#include <mma.h>\n__global__ void k(int* o) { using namespace nvcuda; }", "mma.h"),
        ('__global__ void k(int* o) { asm("mov.u32 %0, %%laneid;" : "=r"(*o)); }', "inline PTX"),
        ("__global__ void k(int* o) { *o = __activemask(); }", "__activemask"),
    ],
)
def test_the_cpu_refuses_by_name_what_it_cannot_run(cpu, code, message):
    said = cpu.refuses(cpu.write("a.cu", code))
    assert message in said and "--backend cuda" in said


STRAY = """__global__ void k(float* out, int offset) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = 1;
    out[i + offset] = 2;
}"""


@pytest.mark.parametrize("offset", [1, -1])
def test_debug_reports_a_stray_write_with_its_line(cpu, offset):
    said = cpu.refuses(cpu.write("a.cu", STRAY), f"--size 9x3 --debug --set offset={offset}")
    assert 'a.cu:4: the pass "k" was stopped by a write outside a buffer' in said
    assert (cpu.render("a.cu", "--size 9x3 --debug --set offset=0") == 2).all()


@pytest.mark.skipif(not shutil.which("gdb"), reason="gdb is not installed")
def test_gdb_stops_on_a_kernels_line(cpu):
    script = ["set breakpoint pending on", "break a.cu:4", "run", "print offset * 6"]
    command = ["gdb", "-nx", "-batch"] + [word for line in script for word in ("-ex", line)]
    flags = ["--backend", "cpu", "--debug", "--size", "9x3", "--set", "offset=7", "-o", "a.npy"]
    command += ["--args", BIN / "easel", "render", cpu.write("a.cu", STRAY), *flags]
    said = subprocess.run(command, cwd=cpu.folder, capture_output=True, text=True, timeout=120).stdout
    assert "a.cu:4" in said and "$1 = 42" in said


@pytest.mark.gpu
@pytest.mark.stray
def test_compute_sanitizer_names_the_line(cuda):
    flags = ["--backend", "cuda", "--size", "9x3", "--set", "offset=30000", "-o", "a.npy"]
    command = ["compute-sanitizer", BIN / "easel", "render", cuda.write("a.cu", STRAY), *flags]
    said = subprocess.run(command, cwd=cuda.folder, capture_output=True, text=True, timeout=120).stdout
    assert "Invalid __global__ write" in said and "a.cu:4" in said


def test_common_maths_functions_are_within_cudas_bounds(easel):
    special = [0, -0.0, 1, -1, 2, -2, 3, -3, 0.5, -0.5, 1e-42, 3e38, -3e38, np.inf, -np.inf, np.nan]
    random = np.random.default_rng(3)
    wide = random.choice([-1, 1], (2, 4001)) * 2 ** random.uniform(-30, [[44], [8]], (2, 4001))
    pairs = np.hstack([np.reshape(np.meshgrid(special, special), (2, -1)), wide, random.uniform(-25, 25, (2, 4000))])
    np.save(easel.folder / "pairs.npy", pairs.astype(np.float32))
    plugin = easel.write(
        "maths.cu",
        """
        __device__ float pixel(int2 at, int width, const float* pairs) {
            const float x = pairs[at.x], y = pairs[width + at.x];
            const float all[] = {sinf(x), cosf(x), sin(x), expf(x), exp2f(x), logf(x), log2f(x), powf(x, y),
                                 fminf(x, y), fmaxf(x, y)};
            return all[at.y];
        }""",
    )
    found = easel.render(plugin, f"--input pairs=pairs.npy --size {pairs.shape[1]}x10")
    x, y = pairs.astype(np.float32).astype(float)
    with np.errstate(all="ignore"):
        exact = [f(x) for f in (np.sin, np.cos, np.sin, np.exp, np.exp2, np.log, np.log2)]
        exact = np.array([*exact, x**y, np.fmin(x, y), np.fmax(x, y)])
        rounded = exact.astype(np.float32)
        ulps = np.where(found == rounded, 0, np.abs(found - rounded) / np.spacing(np.abs(rounded)))
    assert np.array_equal(np.isnan(found), np.isnan(exact))
    if easel.backend == "cpu":
        ulps[:3, np.abs(x) > 2**45] = 0
    ulps[np.isnan(exact)] = 0
    assert (ulps.max(axis=1) <= [2, 2, 2, 2, 2, 1, 1, 4, 0, 0]).all(), ulps.max(axis=1)
    assert np.signbit(found[0, :2]).tolist() == [False, True] and found[1, 0] == 1


@pytest.mark.parametrize("size", [(301, 7), (2051, 1031)])
def test_a_pixel_function_has_its_side_effects_once_for_each_element(easel, size):
    plugin = easel.write(
        "effects.cu",
        """
        __device__ uchar4 pixel(int at, unsigned* visits, unsigned* total) {
            visits[at] += 1;
            if (at % 3 == 0) atomicAdd(total, 1);
            return make_uchar4(at, at >> 8, at >> 16, visits[at]);
        }""",
        "[buffers]\nvisits = {}\ntotal = { size = [1] }",
    )
    flags = f"--size {size[0]}x{size[1]} --frames 2"
    count = size[0] * size[1]
    assert np.array_equal(easel.render(plugin, flags).view("<u4").ravel(), np.arange(count) + (2 << 24))
    assert easel.render(plugin, flags + " --buffer total").item() == 2 * len(range(0, count, 3))
