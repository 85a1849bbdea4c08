"""The wheel, in a new environment on a machine with no checkout, no toolkit and no compiler."""

import json
import re
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from driver import BUILD, ROOT, USER_CACHE, cached
from isolation import can_hide, outside, run

HAS_CUDA = cached("EASEL_HAS_CUDA") == "ON"
KERNEL = """#include <cuda_fp16.h>
#include <cuda/std/complex>
#include <curand_kernel.h>
__device__ float pixel(int at) {
    curandState state;
    curand_init(at, 0, 0, &state);
    return __half2float(__float2half(cuda::std::complex<float>(curand_uniform(&state)).real()));
}"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    if cached("EASEL_PYTHON_PACKAGE") != "ON" or not shutil.which("dpkg-query"):
        pytest.skip("the wheel needs a build tree with the Python package, on Debian or Ubuntu")
    folder = tmp_path_factory.mktemp("dist")
    # With this build's options, ccache has everything.
    options = [f"CMAKE_ARGS=-DEASEL_WERROR={cached('EASEL_WERROR')}", f"CUDAARCHS={cached('CMAKE_CUDA_ARCHITECTURES')}"]
    run("env", f"XDG_CACHE_HOME={USER_CACHE}", *options, ROOT / "scripts/build-wheel", folder)
    (built,) = folder.iterdir()
    return built


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """Runs a program of the new environment."""
    folder = tmp_path_factory.mktemp("user")
    python = folder / "env/bin/python"
    run(sys.executable, "-m", "venv", "--without-pip", folder / "env")
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", "--no-cache-dir"]
    run(*pip, f"{wheel}[cuda]" if HAS_CUDA else wheel)
    toolkits = {path.resolve() for path in Path("/usr/local").glob("cuda*")}
    environment = ["env", "-i", f"PATH={folder}/env/bin", f"HOME={folder}"]
    (folder / "a.cu").write_text(KERNEL)
    return lambda *command: outside(*environment, *command, cwd=folder, hide=toolkits)


def test_it_shows_an_array_with_the_libraries_that_it_carries(installed):
    code = """if True:
        import json, kernel_easel as easel
        picture = easel.imshow([[0, 1, 5]]).picture()
        print(json.dumps([picture[0, :, 0].tolist(), open("/proc/self/maps").read()]))"""
    levels, maps = json.loads(installed("python", "-c", code).splitlines()[-1])
    assert levels == [0, 51, 255]
    folders = {name: Path(folder).name for folder, name in re.findall(r"(/\S+)/(lib[a-zA-Z]+)\S*\.so", maps)}
    assert {folders[name] for name in ("libpng", "libglfw", "libOpenEXR", "libdw")} == {"kernel_easel.libs"}
    assert "spare" not in folders.values(), "the system has them, and its drivers would load those too"
    assert str(BUILD) not in maps


def test_its_command_compiles_for_a_gpu_with_nvidias_wheels(installed):
    assert "mandelbrot" in installed("easel", "list")
    if not (HAS_CUDA and can_hide()):
        pytest.skip("this needs a build with CUDA, and a way to hide its toolkit")
    assert "on sm_90, with NVRTC 13" in installed("easel", "info", "a.cu", "--arch", "sm_90")


def test_it_has_its_types_its_widget_and_a_licence_for_each_library(wheel):
    assert re.fullmatch(r"kernel_easel-[\d.]+-cp310-abi3-manylinux_.*\.whl", wheel.name)
    names = [Path(name) for name in zipfile.ZipFile(wheel).namelist()]
    assert {"py.typed", "_native.pyi", "widget.js", "easel-bench"} <= {name.name for name in names}
    licences = " ".join(name.name for name in names if name.parent.name == "licenses")
    libraries = {re.split("[-._]", name.name)[0].lower() for name in names if "kernel_easel.libs" in name.parts[0]}
    # These come from the packages of OpenEXR, of libglvnd and of OpenSSL. libjbig, which is under the GPL, is emptied.
    others = {"libiex", "libilmthread", "libgldispatch", "libcrypto", "libjbig", "kernel"}
    [jbig] = [name for name in names if name.name.startswith("libjbig")]
    assert b"JBIG-KIT" not in zipfile.ZipFile(wheel).read(str(jbig)) and "libssl" in licences
    assert {name for name in libraries if name not in licences} <= others
