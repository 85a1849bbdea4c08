"""Runs the built program as a user would."""

import os
import re
import shutil
import subprocess
import textwrap
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("EASEL_BIN", ROOT / "build/bin"))

BUILD = BIN.resolve().parent
# Read before the tests make it a private one.
USER_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")


def channels(*planes):
    return np.stack(np.broadcast_arrays(*planes), axis=-1)


def cached(name, build=BUILD):
    """A value from CMake's cache, or nothing."""
    file = build / "CMakeCache.txt"
    found = file.is_file() and re.search(rf"^{name}:\w+=(.*)$", file.read_text(), re.MULTILINE)
    return found[1] if found else ""


def read_picture(path):
    return np.asarray(Image.open(path)).astype(int)


def write_script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def wrapped(folder, program, first):
    """A PATH on which `program` runs the shell commands `first`, and then the real one."""
    write_script(folder / "wrappers" / program, f'{first}\nexec {shutil.which(program)} "$@"')
    return f"{folder / 'wrappers'}:{os.environ['PATH']}"


class Easel:
    def __init__(self, folder, backend):
        self.folder = folder
        self.backend = backend
        self.stderr = ""

    def write(self, name, code, settings=None):
        """Settings take lines 2 onwards."""
        header = "" if settings is None else f"/* easel\n{textwrap.dedent(settings).strip()}\n*/\n"
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(header + textwrap.dedent(code))
        return name

    def run(self, *arguments, status=0, **environment):
        result = subprocess.run(
            [BIN / "easel", *map(str, arguments)],
            cwd=self.folder,
            env={**os.environ, **environment},
            capture_output=True,
            text=True,
            errors="replace",
            timeout=120,
        )
        self.stderr = result.stderr
        assert result.returncode == status, result.stderr
        return result.stdout

    def render(self, plugin, flags="", output="out.npy"):
        self.run("render", plugin, "--backend", self.backend, "-o", output, *flags.split())
        return np.load(self.folder / output) if output.endswith(".npy") else read_picture(self.folder / output)

    def refuses(self, plugin, flags="", status=1):
        """Returns the message."""
        self.run("render", plugin, "--backend", self.backend, "-o", "refused.npy", *flags.split(), status=status)
        assert not (self.folder / "refused.npy").exists()
        return self.stderr
