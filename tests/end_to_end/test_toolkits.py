"""`easel info --arch` under the NVRTC releases that scripts/setup-nvrtc installs. No GPU is needed."""

import json
import os
import shutil

import pytest
from driver import ROOT, USER_CACHE, cached, write_script

# The oldest and the newest GPU that each knows.
RELEASES = {"12.0": ("sm_50", "sm_90"), "12.6": ("sm_50", "sm_90"), "13.5": ("sm_75", "sm_121")}
GALLERY = sorted(path.stem for path in (ROOT / "assets/gallery").glob("*.cu") if "\ncall = " not in path.read_text())
FLAT = "__device__ float pixel(float level) { return level; }"


def libraries(release):
    found = next((USER_CACHE / "easel-tools/nvrtc").glob(f"{release}.*/lib"), None)
    return found or pytest.skip(f"scripts/setup-nvrtc has not installed NVRTC {release}")


def toolkit(cpu, release):
    """Variables that name a toolkit of only lib64, and an nvcc that fails, so that NVRTC must do all the work."""
    home = cpu.folder / "toolkit"
    if not home.exists():
        home.mkdir()
        (home / "lib64").symlink_to(libraries(release))
        # Its date is in the cache's keys.
        os.utime(write_script(cpu.folder / "other/bin/nvcc", "echo 'error: nvcc was run'; exit 1"), (0, 0))
    return {"CUDA_HOME": str(home), "CUDA_PATH": str(cpu.folder / "other"), "LD_LIBRARY_PATH": ""}


def info(cpu, release, plugin, flags="--arch sm_86", status=0, **environment):
    variables = {**toolkit(cpu, release), **environment}
    return cpu.run("info", plugin, "--backend", "cuda", *flags.split(), status=status, **variables)


@pytest.mark.parametrize(("release", "gpu"), [(release, gpu) for release, gpus in RELEASES.items() for gpu in gpus])
def test_the_gallery_compiles_without_a_word(cpu, release, gpu):
    assert len(GALLERY) > 10
    # Each release compiles every demo, for one of its two GPUs.
    for name in GALLERY[(RELEASES[release].index(gpu) + list(RELEASES).index(release)) % 2 :: 2]:
        assert f"{gpu}, with NVRTC {release}\n" in info(cpu, release, name, f"--arch {gpu}"), name
        assert cpu.stderr == "", name


MACROS = """
#include <easel/kernel.h>
#include <math.h>
using namespace easel;
__device__ float twice(float x) { return 2 * x; }
#define WAVE(name, function) __device__ float name(float x) { return twice(function(x)); }
WAVE(sine, sinf)
#define KERNEL(name) __global__ void name(float* out, int width, float gain, int steps) { \\
    out[blockIdx.x * blockDim.x + threadIdx.x] = gain * sine(length(float2{1, 2} * steps)); }
KERNEL(paint)
"""


@pytest.mark.parametrize("flags", ["", "--debug"])
@pytest.mark.parametrize("release", RELEASES)
def test_functions_that_a_macro_defines_keep_their_arguments(cpu, release, flags):
    found = json.loads(info(cpu, release, cpu.write("a.cu", MACROS), f"--arch sm_86 --json {flags}"))
    assert [(param["name"], param["type"]) for param in found["params"]] == [("gain", "float"), ("steps", "int")]
    assert "LLVM" not in cpu.stderr and "debug" not in cpu.stderr


@pytest.mark.parametrize(
    "code",
    [
        "#define K(n) __global__ void n(float* out, float gain) { out[threadIdx.x] = gain; }\nK(paint)",
        "#define K(n) __global__ void n(float* out, float gain)\nK(paint) { out[threadIdx.x] = gain; }",
        "#define K(n) __device__ float n(float2 uv, float gain) { return uv.x * gain; }\nK(pixel)",
    ],
    ids=["kernel", "signature", "pixel"],
)
@pytest.mark.parametrize("release", RELEASES)
def test_a_macros_function_that_calls_nothing_keeps_its_arguments(cpu, release, code):
    found = json.loads(info(cpu, release, cpu.write("a.cu", code), "--arch sm_86 --json"))
    assert [(param["name"], param["type"]) for param in found["params"]] == [("gain", "float")]


def test_an_nvcc_of_another_toolkit_is_named_with_the_reason(cpu):
    nvcc = cached("CUDAToolkit_NVCC_EXECUTABLE")
    if cached("EASEL_HAS_CUDA") != "ON":
        pytest.skip("there is no nvcc")
    plugin = cpu.write("a.cu", f"#include <vector>\n{FLAT}")
    said = info(cpu, "12.6", plugin, CUDA_PATH=os.path.dirname(os.path.dirname(nvcc)))
    assert "nvcc, of another toolkit, as NVRTC 12.6 could not compile it" in said and '"vector"' in said


def test_with_no_gcc_to_expand_macros_the_file_goes_to_nvcc(cpu):
    info(cpu, "12.0", cpu.write("a.cu", MACROS), status=1, EASEL_CXX="/nowhere")
    assert "nvcc was run" in cpu.stderr


def test_with_no_gcc_an_edit_to_a_header_that_a_macro_names_is_seen(cpu):
    code = '#define HEADER "gain.h"\n#include HEADER\n__device__ float pixel(GAIN gain) { return gain; }'
    for kind in ("float", "int"):
        cpu.write("gain.h", f"#define GAIN {kind}")
        found = json.loads(info(cpu, "12.0", cpu.write("a.cu", code), "--arch sm_86 --json", EASEL_CXX="/nowhere"))
        assert found["params"][0]["type"] == kind


@pytest.mark.parametrize("release", RELEASES)
def test_a_mistake_is_reported_at_its_line(cpu, release):
    info(cpu, release, cpu.write("a.cu", "\n\n__device__ float pixel() { return 1 +; }"), status=1)
    assert "a.cu:3" in cpu.stderr and "expected an expression" in cpu.stderr


def test_the_code_is_compiled_for_the_gpu_that_is_named(cpu):
    plugin = cpu.write("a.cu", f"#if __CUDA_ARCH__ != 860\nnot for this GPU\n#endif\n{FLAT}")
    info(cpu, "12.6", plugin, "--arch sm_86")
    info(cpu, "12.6", plugin, "--arch sm_80", status=1)


def test_a_gpu_newer_than_the_toolkit_gets_ptx_and_an_older_one_is_refused(cpu):
    assert "as PTX for sm_90" in info(cpu, "12.0", cpu.write("a.cu", FLAT), "--arch sm_120")
    info(cpu, "12.0", "a.cu", "--arch sm_61", status=1, CUDA_HOME=str(libraries("13.5").parent))
    assert "6.1 is older than CUDA 13.5 supports" in cpu.stderr


@pytest.mark.parametrize(("gpu", "status"), [("sm_75", 1), ("sm_86", 0)])
def test_shared_memory_is_held_to_the_limit_of_that_gpu(cpu, gpu, status):
    code = "__global__ void k(float* out) { extern __shared__ float s[]; out[threadIdx.x] = s[threadIdx.x]; }"
    plugin = cpu.write("a.cu", code, '[[passes]]\nkernel = "k"\nblock = 32\ngrid = 1\nshared_bytes = 80000')
    info(cpu, "12.6", plugin, f"--arch {gpu}", status)
    assert ("65536" in cpu.stderr.replace(",", "")) == bool(status)


def test_launch_bounds_hold_without_a_gpu(cpu):
    code = "__global__ void __launch_bounds__(64) k(float* out) { out[threadIdx.x] = 1; }"
    info(cpu, "12.6", cpu.write("a.cu", code, '[[passes]]\nkernel = "k"\nblock = 128\ngrid = 1'), status=1)
    assert "128" in cpu.stderr and "64" in cpu.stderr


def test_a_cuda_home_without_nvrtc_is_refused_though_another_toolkit_is_there(cpu):
    cpu.run(
        "info", "wave", "--arch", "sm_86", status=1, CUDA_HOME=str(cpu.folder), CUDA_PATH=str(libraries("12.6").parent)
    )
    assert f"CUDA_HOME is {cpu.folder}, which has no libnvrtc" in cpu.stderr


def test_a_toolkit_without_its_builtins_library_says_so(cpu):
    (cpu.folder / "lib").mkdir()
    shutil.copy(libraries("12.6") / "libnvrtc.so.12", cpu.folder / "lib")
    info(cpu, "12.6", cpu.write("a.cu", FLAT), status=1, CUDA_HOME=str(cpu.folder))
    assert "lacks libnvrtc-builtins.so.12.6" in cpu.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("wave --arch 86", "must be one of sm_50"),
        ("wave --arch sm_86 --backend cpu", "needs --backend cuda"),
        ("wave --arch sm_86 --device 1", "--device"),
        ("plasma --arch sm_86", "this plugin is OpenCL C"),
    ],
)
def test_wrong_usage_of_arch_is_refused(cpu, arguments, message):
    cpu.run("info", *arguments.split(), status=2)
    assert message in cpu.stderr
