"""What CUDA will not compile runs on the CPU with a warning, and what it will compile gets none."""

import pytest

REFUSED = {
    "atomicMax(out, 7)": "atomicMax for float",
    "atomicMin_block((double*)cell, 1)": "atomicMin_block for double",
    "atomicAdd((size_t*)cell, 1)": "atomicAdd for unsigned long",
    "atomicAdd((long long*)cell, 1)": "atomicAdd for long long",
    "atomicSub((unsigned long long*)cell, 1)": "atomicSub for unsigned long long",
    "atomicInc((int*)cell, 1)": "atomicInc for int",
    "atomicCAS((float*)cell, 0, 1)": "atomicCAS for float",
    "__shfl_down_sync(1, float2{}, 1)": "__shfl_down_sync for float2",
    "__reduce_add_sync(1, 0.5f)": "__reduce_add_sync for float",
    "*cell = __ldg((float3*)cell).x": "__ldg for float3",
}
WRONG_TYPES = f"""__device__ void helper(float* out, float* cell) {{ {"; ".join(REFUSED)}; }}
__global__ void k(float* out) {{ helper(out, out + 2); }}"""

# Neither array is too large alone, and their sum is one float too much.
TOO_MUCH_SHARED = """__shared__ float outer[8192];
template <int Count> __device__ float* inner() { __shared__ float values[Count]; return values; }
__global__ void k(float* out, int one) {
    outer[one] = 3;
    inner<4097>()[one] = 4;
    __syncthreads();
    *out = outer[one * one] + inner<4097>()[one * one];
}"""
FLAGS = "--size 8x1 --block 1 --grid 1"


def test_the_cpu_warns_of_types_that_cuda_lacks(cpu):
    assert cpu.render(cpu.write("a.cu", WRONG_TYPES), FLAGS)[0, 0] == 7
    for call in REFUSED.values():
        assert f'a.cu:2: "k" runs on the CPU, but a GPU will refuse it, as it calls {call}, which' in cpu.stderr
    assert cpu.stderr.count("will refuse") == len(REFUSED) and "a loop around atomicCAS" in cpu.stderr


def test_the_cpu_warns_of_too_much_static_shared_memory_also_from_the_cache(cpu):
    cpu.write("a.cu", TOO_MUCH_SHARED)
    for _ in range(2):
        assert cpu.render("a.cu", FLAGS)[0, 0] == 7
        assert 'a.cu:3: "k" runs on the CPU, but a GPU will refuse it, as it has 49156 bytes' in cpu.stderr
        assert "extern __shared__" in cpu.stderr


@pytest.mark.gpu
def test_a_gpu_does_refuse_them(cuda):
    assert "shared" in cuda.refuses(cuda.write("a.cu", TOO_MUCH_SHARED), FLAGS)
    for call in REFUSED:
        code = f"__global__ void k(float* out) {{ float* cell = out; {call}; }}"
        assert call.split("= ")[-1].split("(")[0] in cuda.refuses(cuda.write("b.cu", code), FLAGS)


def test_what_cuda_takes_gets_no_warning(easel):
    code = """#include <cooperative_groups.h>
        __device__ float atomicMax(float* address, float value) {
            return __int_as_float(atomicMax((int*)address, __float_as_int(value)));
        }
        enum Side { left, right };
        __global__ void other(float* out) { __shared__ float all[12288]; all[threadIdx.x] = 1; *out = all[(int)*out]; }
        __global__ void k(float* out, int one) {
            __shared__ float all[12288];
            extern __shared__ float more[];
            all[one] = more[one] = 3;
            __syncthreads();
            atomicMax(out, all[one * one] + more[one * one]);
            atomicMax(out, 2);
            atomicAdd(out + 1, __shfl_sync(1, right, 0) + __ldg((float2*)out + 3).x);
            atomicAdd((unsigned long long*)out + 1, 1);
            atomicCAS((unsigned short*)(out + 4), 0, 0);
            out[5] = cooperative_groups::tiled_partition<1>(cooperative_groups::this_thread_block()).shfl(float2{5}, 0).x;
        }"""
    plugin = easel.write("a.cu", code, 'passes = [{ kernel = "k", shared_bytes = 8 }]')
    assert easel.render(plugin, FLAGS)[0, [0, 1, 5]].tolist() == [6, 1, 5]
    assert "refuse" not in easel.stderr
