"""Arrays of PyTorch, CuPy, JAX and Warp. Each test needs its library, and most run on the host as well as on a GPU."""

import os
import subprocess
import sys

import numpy as np
import pytest
from driver import ROOT
from numpy.testing import assert_array_equal
from python_package import DOUBLING, ENVIRONMENT, counting, easel, finish, levels, start

pytestmark = pytest.mark.usefixtures("python_viewer")
gpu = pytest.mark.gpu
# A fifth of a second, or so. A test runs its other kernels once beforehand, as loading one may wait for the GPU.
SLOW_CYCLES = 400_000_000


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=gpu)])
def device(request):
    return request.param


def test_torch_types_strides_and_gradients(torch, device):
    values = torch.from_numpy(counting(3, 5, 7)).to(device)
    planes = counting(3, 5, 7)
    for name in ["uint8", "int16", "int32", "int64", "float16", "bfloat16", "float32", "float64"]:
        typed = values.to(getattr(torch, name))
        assert_array_equal(easel.imshow(typed, range=(0, 255)).picture()[..., :3], planes.transpose(1, 2, 0), name)
        assert_array_equal(levels(typed[1, 1:, ::2].T), planes[1, 1:, ::2].T, name)
        assert levels(typed[1, 2:3, 3:4]).tolist() == [[52]]
    for dtype in (torch.complex64, torch.complex128):
        numbers = (values[0] * (0.6 - 0.8j)).to(dtype)
        assert_array_equal(levels(numbers.conj()), planes[0])
        assert_array_equal(levels(numbers.conj().imag, range=(0, 204)), planes[0])
    assert_array_equal(levels(values[0] > 9, range=None), 255 * (planes[0] > 9))
    assert_array_equal(levels(torch.nn.Parameter(values[0]) + 1), planes[0] + 1)
    assert_array_equal(levels(values[0, :1].expand(6, 7)), np.broadcast_to(planes[0, :1], (6, 7)))
    easel.plot("loss", torch.nn.Parameter(values).mean())


def test_torch_batches_with_axes_in_any_order(torch, device):
    values = counting(3, 5, 4, 5, 6, 7)
    mixed = torch.from_numpy(values).to(device).permute(2, 0, 3, 1, 5, 4)
    expected = values.transpose(2, 0, 3, 1, 5, 4)
    assert_array_equal(levels(mixed, axes="adznhw"), expected[0, 1, 2, 0])
    tiles = levels(mixed[:, :, :, :4], axes="adznhw", tile=True)
    assert_array_equal(tiles, np.block([[*expected[0, 1, 2, :2]], [*expected[0, 1, 2, 2:4]]]))


def test_torch_tensors_that_cannot_be_read_say_why(torch):
    plain = torch.ones(4, 4)
    for tensor, words in [
        (plain.to_sparse(), "to_dense"),
        (plain.to("meta"), "on meta"),
        (plain.to(torch.float8_e4m3fn), "its type is float8_e4m3fn"),
    ]:
        with pytest.raises(easel.Error, match=words):
            easel.imshow(tensor)


def test_a_plugin_shares_memory_with_torch_both_ways(torch, device):
    matrix = torch.from_numpy(counting(5, 7)).to(device).requires_grad_()
    plugin = easel.Plugin(source=DOUBLING, backend=device, inputs={"matrix": matrix})
    plugin.step()
    screen = torch.from_dlpack(plugin.buffers["screen"])
    assert screen.device == matrix.device and torch.equal(screen, 2 * matrix)
    assert screen.data_ptr() == torch.from_dlpack(plugin.buffers["screen"]).data_ptr()
    assert_array_equal(levels(plugin.buffers["screen"]), 2 * counting(5, 7))
    del plugin
    assert torch.equal(screen, 2 * matrix)


def test_a_data_loaders_workers_do_no_harm(torch, device):
    process = start(f"""
        import torch
        easel.imshow(torch.zeros(5, 5, device="{device}"))
        for epoch in range(2):
            for batch in torch.utils.data.DataLoader(torch.arange(8.0).view(8, 1, 1), batch_size=4, num_workers=2):
                view = easel.imshow(batch.to("{device}"), axes="nhw", tile=True, range=(0, 255))
        print(view.picture()[..., 0].tolist())""")
    assert finish(process)[0] == "[[4, 5], [6, 7]]\n"


@gpu
@pytest.mark.parametrize("setting", ["expandable_segments:True", "backend:cudaMallocAsync"])
def test_torchs_other_allocators(torch, setting):
    code = """
        import torch
        for side in (5, 3000, 6000):
            ramp = (torch.arange(side, device="cuda") % 251).float().repeat(side, 1)
            print(easel.imshow(ramp, range=(0, 255)).picture()[-1, -1, 0])"""
    assert finish(start(code, PYTORCH_CUDA_ALLOC_CONF=setting))[0].split() == ["4", "238", "226"]


@gpu
@pytest.mark.parametrize("is_named", [False, True])
def test_a_slow_kernel_on_a_side_stream_is_followed_and_not_waited_for(torch, is_named):
    picture = torch.zeros(512, 512, device="cuda")
    levels(picture)
    picture.fill_(0)
    torch.cuda._sleep(1)
    torch.cuda.synchronize()
    side = torch.cuda.Stream()
    with torch.cuda.stream(side):
        torch.cuda._sleep(SLOW_CYCLES)
        picture.fill_(100)
        view = None if is_named else easel.imshow(picture, range=(0, 255))
        assert torch.cuda.current_stream() == side
    view = view or easel.imshow(picture, range=(0, 255), stream=side)
    assert not side.query()
    with torch.cuda.stream(side):
        picture.fill_(200)
    assert (view.picture()[..., 0] == 100).all()
    assert torch.cuda.current_stream() == torch.cuda.default_stream() and torch.cuda.current_device() == 0


@gpu
@pytest.mark.parametrize("protocol", ["dlpack", "interface"])
def test_an_unknown_producer_on_a_side_stream_is_followed_and_may_overwrite_at_once(torch, protocol):
    picture = torch.zeros(2048, 2048, device="cuda")
    side = torch.cuda.Stream()
    members = {"__dlpack__": picture.__dlpack__, "__dlpack_device__": picture.__dlpack_device__}
    if protocol == "interface":
        members = {"__cuda_array_interface__": {**picture.__cuda_array_interface__, "stream": side.cuda_stream}}
    torch.cuda.synchronize()
    with torch.cuda.stream(side):
        torch.cuda._sleep(SLOW_CYCLES)
        picture.fill_(100)
        view = easel.imshow(type("Producer", (), members)(), range=(0, 255))
        picture.fill_(200)
    assert (view.picture()[..., 0] == 100).all()


@gpu
def test_a_plugin_waits_for_the_stream_that_writes_its_input(torch):
    matrix = torch.zeros(5, 7, device="cuda")
    plugin = easel.Plugin(source=DOUBLING, inputs={"matrix": matrix})
    plugin.step()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(SLOW_CYCLES)
        matrix.fill_(4)
        plugin.step()
    assert (plugin.read() == 8).all()


@gpu
def test_cupy_on_a_stream_of_its_own():
    cupy = pytest.importorskip("cupy")
    code = 'extern "C" __global__ void rest() { for (long long t = clock64(); clock64() < t + %d;) {} }'
    rest = cupy.RawKernel(code % SLOW_CYCLES, "rest")
    values = cupy.asarray(counting(50, 70))
    assert_array_equal(levels(values[::-1, ::2]), counting(50, 70)[::-1, ::2])
    for name in ["uint8", "float16", "float64", "complex128"]:
        assert_array_equal(levels(values.astype(name)[:, ::-1]), counting(50, 70)[:, ::-1], name)
    values.fill(1)
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True) as side:
        rest((1,), (1,), ())
        values.fill(100)
        view = easel.imshow(values[::-1, ::2], range=(0, 255))
        assert not side.done
        values.fill(200)
    assert (view.picture()[..., 0] == 100).all()
    plugin = easel.Plugin(source=DOUBLING, inputs={"matrix": cupy.asarray(counting(5, 7))})
    plugin.step()
    for take in (cupy.asarray, cupy.from_dlpack):
        assert_array_equal(take(plugin.buffers["screen"]).get(), 2 * counting(5, 7))


def test_a_jax_array_can_be_donated_as_soon_as_it_is_shown(device):
    pytest.importorskip("jax")
    code = """
        import jax
        step = jax.jit(lambda state: state + 1, donate_argnums=0)
        state = jax.numpy.zeros((2, 5), jax.numpy.bfloat16)
        for _ in range(20):
            view = easel.imshow(state, range=(0, 255))
            state = step(state)
        print(view.picture()[0, 0, 0])"""
    assert finish(start(code, JAX_PLATFORMS=device, XLA_PYTHON_CLIENT_PREALLOCATE="false"))[0] == "19\n"


def test_warp_vectors_are_channels(device):
    warp = pytest.importorskip("warp")
    colors = counting(5, 7, 3)
    shown = easel.imshow(warp.array(colors, dtype=warp.vec3, device=device), range=(0, 255))
    assert_array_equal(shown.picture()[..., :3], colors)


@gpu
def test_warp_on_a_stream_of_its_own(torch):
    warp = pytest.importorskip("warp")
    values = warp.zeros((50, 70), dtype=float, device="cuda")
    levels(values)
    values.fill_(1)
    torch.cuda._sleep(1)
    torch.cuda.synchronize()
    side = torch.cuda.Stream()
    with warp.ScopedStream(warp.stream_from_torch(side)), torch.cuda.stream(side):
        torch.cuda._sleep(SLOW_CYCLES)
        values.fill_(100)
        view = easel.imshow(values, range=(0, 255))
        assert not side.query()
        values.fill_(200)
    assert (view.picture()[..., 0] == 100).all()


@pytest.mark.parametrize("name, library", [("train", "torch"), pytest.param("waves", "cupy", marks=gpu)])
def test_the_examples_run(name, library):
    pytest.importorskip(library)
    environment = os.environ | ENVIRONMENT | {"EASEL_FRAMES": "20", "DISPLAY": ""}
    result = subprocess.run(
        [sys.executable, ROOT / f"python/examples/{name}.py"], env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0 and "Warning" not in result.stderr, result.stderr
