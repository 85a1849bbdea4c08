"""NVIDIA's own wheels, as a CUDA Toolkit for a machine that has no other."""

import importlib.util
import os


def offer_toolkit() -> None:
    """The library takes it last. The wheels of CUDA 13 share one folder."""
    package = importlib.util.find_spec("nvidia")
    for folder in (package and package.submodule_search_locations) or ():
        if os.path.exists(os.path.join(folder, "cu13/lib/libnvrtc.so.13")):
            os.environ.setdefault("EASEL_FALLBACK_TOOLKIT", os.path.join(folder, "cu13"))
