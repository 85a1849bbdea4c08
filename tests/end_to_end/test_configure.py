"""How the build chooses nvcc. Scripts in front of the real one play older and pickier ones."""

import os
import shutil
import subprocess

import pytest
from driver import ROOT, cached, write_script

NVCC = cached("CUDAToolkit_NVCC_EXECUTABLE")
pytestmark = pytest.mark.skipif(cached("EASEL_HAS_CUDA") != "ON", reason="this build has no CUDA")

PROJECT = f"""
cmake_minimum_required(VERSION 3.22)
project(Trial LANGUAGES CXX)
option(EASEL_CUDA "" ON)
include("{ROOT}/cmake/Cuda.cmake")
"""


def picky_nvcc(path, gcc):
    """It takes only the host compiler `gcc`."""
    refusal = "echo 'error: #error -- unsupported GNU version!' >&2; exit 1"
    return write_script(path, f'case "$*" in *{gcc}*) ;; *.cu*) {refusal};; esac\nexec {NVCC} "$@"')


def build(folder, options="", **environment):
    """Runs scripts/build on a project that does nothing but look for CUDA, and returns what it said."""
    if not (folder / "scripts").exists():
        shutil.copytree(ROOT / "scripts", folder / "scripts")
        (folder / "CMakeLists.txt").write_text(PROJECT)
    hints = {"CUDA_HOME", "CUDA_PATH", "CUDACXX", "CUDAToolkit_ROOT", "CUDAHOSTCXX"}
    inherited = {name: value for name, value in os.environ.items() if name not in hints}
    environment = {**inherited, "CUDAARCHS": "75", "CMAKE_ARGS": options, **environment}
    result = subprocess.run([folder / "scripts/build"], env=environment, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stderr
    return result.stderr


def test_an_old_nvcc_is_passed_over_and_a_picky_one_gets_a_gcc_that_it_takes(tmp_path):
    old = write_script(tmp_path / "old/nvcc", "echo 'Cuda compilation tools, release 11.5, V11.5.119'")
    picky = picky_nvcc(tmp_path / "new/nvcc", "g++-19")
    gcc = write_script(tmp_path / "new/g++-19", f'exec {cached("CMAKE_CUDA_HOST_COMPILER") or "g++"} "$@"')
    # An earlier build may have cached the old one.
    said = build(
        tmp_path, f"-DCUDAToolkit_NVCC_EXECUTABLE={old}", PATH=f"{old.parent}:{picky.parent}:{os.environ['PATH']}"
    )
    assert f"{old} was passed over: it is CUDA 11.5" in said
    names = ("EASEL_HAS_CUDA", "CMAKE_CUDA_COMPILER", "CMAKE_CUDA_HOST_COMPILER")
    assert [cached(name, tmp_path / "build") for name in names] == ["ON", str(picky), str(gcc)]


def test_a_host_compiler_that_is_named_and_fails_is_blamed(tmp_path):
    said = build(tmp_path, f"-DCMAKE_CUDA_COMPILER={NVCC}", CUDAHOSTCXX="/nowhere/g++")
    assert "it fails with /nowhere/g++, which CUDAHOSTCXX" in said


def test_the_runtime_is_that_of_nvcc_though_another_is_nearer(tmp_path):
    (tmp_path / "other/lib").mkdir(parents=True)
    for name in ("libcudart.so", "libcudart_static.a"):
        (tmp_path / "other/lib" / name).touch()
    build(tmp_path, f"-DCMAKE_CUDA_COMPILER={NVCC} -DCMAKE_PREFIX_PATH={tmp_path / 'other'}")
    assert os.path.samefile(
        cached("CUDA_cudart_static_LIBRARY", tmp_path / "build"), cached("CUDA_cudart_static_LIBRARY")
    )


def test_an_nvcc_that_takes_no_gcc_here_leaves_a_cpu_build_until_it_is_replaced(tmp_path):
    nvcc = picky_nvcc(tmp_path / "toolkit/nvcc", "g++-3")
    said = build(tmp_path, f"-DCMAKE_CUDA_COMPILER={nvcc}")
    assert "unsupported GNU version" in said and "install an older one" in said
    assert cached("EASEL_HAS_CUDA", tmp_path / "build") == "OFF"
    write_script(nvcc, f'exec {NVCC} "$@"')
    assert "No CUDA Toolkit" not in build(tmp_path)
    assert cached("EASEL_HAS_CUDA", tmp_path / "build") == "ON"
