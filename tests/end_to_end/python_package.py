"""The built Python package, and arrays of the kinds that other libraries make."""

import ctypes
import io
import os
import subprocess
import sys
import textwrap

import numpy as np
import pytest
from driver import BIN, read_picture
from serve_client import Address
from serve_client import Viewer as Client
from window import PATIENCE

if not (BIN / "kernel_easel").is_dir():
    pytest.skip("the Python package is not built; scripts/test builds it", allow_module_level=True)
sys.path.append(str(BIN))
import kernel_easel as easel  # noqa: E402

ENVIRONMENT = {"PYTHONPATH": os.pathsep.join([str(BIN), *filter(None, [os.environ.get("PYTHONPATH")])])}
DLPACK_BFLOAT = 4
DOUBLING = """/* easel
size = [7, 5]
format = "r32f"
*/
__device__ float pixel(int at, const float* matrix) { return 2 * matrix[at]; }
"""


def connect(viewer, size=(64, 48)):
    return Client(Address(viewer.address), size)


def grey_of(client):
    return read_picture(io.BytesIO(client.picture))[..., 0] if client.is_lossless() else None


def levels(array, **options):
    """The red of each pixel, with values from 0 to 255 shown as themselves."""
    return easel.imshow(array, **{"range": (0, 255), **options}).picture()[..., 0]


def counting(*shape, dtype=np.float32):
    return (np.arange(np.prod(shape)) % 251).astype(dtype).reshape(shape)


def script(code):
    return [sys.executable, "-u", "-c", "import numpy as np, kernel_easel as easel\n" + textwrap.dedent(code)]


def start(code, **environment):
    """A user's script, with no display unless one is given."""
    inherited = {name: value for name, value in os.environ.items() if not name.endswith("DISPLAY")}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(script(code), env=inherited | ENVIRONMENT | environment, text=True, **pipes)


def finish(process, status=0):
    try:
        output, errors = process.communicate(timeout=2 * PATIENCE)
    finally:
        process.kill()
    assert process.returncode == status, errors
    return output, errors


class OnlyDlpack:
    """A producer that is not NumPy. With `code` or `first_stride`, it gives that in place of its array's own."""

    def __init__(self, array, code=None, first_stride=None):
        self.array = array
        self.code = code
        self.first_stride = first_stride

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()

    def __dlpack__(self, **request):
        capsule = self.array.__dlpack__(**request)
        contents = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        tensor = contents(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
        # A DLTensor has the pointer, the device, the number of axes, the type, the shape and the strides.
        if self.code is not None:
            ctypes.c_uint8.from_address(tensor + 20).value = self.code
        if self.first_stride is not None:
            ctypes.POINTER(ctypes.c_int64).from_address(tensor + 32)[0] = self.first_stride
        return capsule


def as_bfloat16(array):
    return OnlyDlpack((array.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16), DLPACK_BFLOAT)
