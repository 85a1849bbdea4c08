"""Runs clang-tidy on the named files, on all cores, with the options that each kind of file needs.

Files that the build compiles as one unit are checked as one, and a unit that passed is checked again only when a file
that it reads has changed.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
STUBS = BUILD / "tidy"
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "easel-tools/tidy"
TIDY = "clang-tidy-22"


def build_commands() -> dict[Path, list[str]]:
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    return {Path(entry["file"]): shlex.split(entry["command"]) for entry in entries}


def units_by_member(commands: dict[Path, list[str]]) -> dict[Path, Path]:
    """For each file that a unity source includes, that source."""
    return {
        Path(member): unit
        for unit in commands
        if unit.parent.name == "Unity"
        for member in re.findall(r'^#include "(.*)"$', unit.read_text(), re.MULTILINE)
    }


def preprocessor_options(command: list[str]) -> list[str]:
    options = []
    for before, word in zip(command, command[1:], strict=False):
        # nanobind's name for a package has a hyphen, which is taken for a subtraction.
        if word.startswith("-DNB_BACKEND_PYPI"):
            continue
        if word.startswith(("-I", "-D", "-isystem")) or before == "-isystem":
            options.append(word.replace("-isystem=", "-isystem"))
    return options


def options_for(file: Path, commands: dict[Path, list[str]]) -> list[str] | None:
    """None for a file that this build leaves out."""
    if file.name in ("curand.cu", "flock.cu", "launcher.cu"):
        # These need the toolkit, as the suite's own kernels do.
        file = ROOT / "apps/bench/launches.cu"
    if file.is_relative_to(ROOT / "src/runtime"):
        return []
    if file not in commands:
        if "plugins" in file.parts or "assets" in file.parts:
            # A plugin is read as the CPU back end reads it, which checks that runtime too.
            prelude = ROOT / "src/runtime/cpu/prelude.h"
            # This one is appended to a gallery plugin before it is compiled.
            before = ["-include", f"{ROOT}/assets/gallery/ripple.cu"] if file.name == "ripple_by_thread.cu" else []
            return [
                "-xc++",
                f"-I{ROOT}/include",
                f"-I{prelude.parent}/include",
                "-include",
                str(prelude),
                "-D__shared__=thread_local",
                *before,
            ]
        return None
    options = preprocessor_options(commands[file])
    if file.suffix != ".cu":
        # A template is then read only if the unit uses it, which saves a fifth of the time.
        return [*options, "-fdelayed-template-parsing", "-Wno-delayed-template-parsing-in-cxx20"]
    toolkit = next(Path(word).resolve().parent.parent for word in commands[file] if word.endswith("nvcc"))
    cuda = ["-xcuda", "--cuda-host-only", f"--cuda-path={toolkit}", "-Wno-unknown-cuda-version", "-nocudalib"]
    return [*cuda, f"-isystem{STUBS}", f"-isystem{toolkit}/include/cccl", *options]


def write_stubs() -> None:
    # Clang's CUDA wrapper still includes this header, which CUDA 13 dropped.
    # The wrapper also leaves out the surface functions, so the stand-in declares them.
    names = ("surf2Dread", "surf2Dwrite", "surf3Dread", "surf3Dwrite")
    declarations = "".join(f"template <class... A> __attribute__((device)) void {name}(A...);\n" for name in names)
    STUBS.mkdir(exist_ok=True)
    (STUBS / "texture_fetch_functions.h").write_text(declarations)


def digest(text: str) -> str:
    """The same in every checkout."""
    return hashlib.sha256(text.replace(f"{ROOT}/", "").encode()).hexdigest()


@cache
def file_digest(name: str) -> str:
    path = ROOT / name
    return digest(path.read_text("latin-1")) if path.is_file() else ""


@cache
def tidy_version() -> str:
    return subprocess.check_output([TIDY, "--version"], text=True)


def passes(command: list[str]) -> bool:
    record = PASSED / digest(shlex.join([tidy_version(), *command]))
    if record.is_file() and all(file_digest(name) == known for name, known in json.loads(record.read_text()).items()):
        return True
    with tempfile.NamedTemporaryFile("r") as rule:
        result = subprocess.run([*command, f"-Wp,-MD,{rule.name}"], capture_output=True, text=True, check=False)
        if result.returncode != 0:
            print(result.stdout or result.stderr, flush=True)
            return False
        read = shlex.split(Path(rule.name).read_text().replace("\\\n", ""))[1:]
    settings = [str(path) for path in (ROOT / ".clang-tidy", *ROOT.glob("*/**/.clang-tidy"))]
    names = [name.removeprefix(f"{ROOT}/") for name in read + settings]
    draft = record.with_suffix(f".{os.getpid()}")
    draft.write_text(json.dumps({name: file_digest(name) for name in names}))
    draft.replace(record)
    return True


def main() -> int:
    commands = build_commands()
    units = units_by_member(commands)
    files = [Path(name).resolve() for name in sys.argv[1:]]
    write_stubs()
    PASSED.mkdir(parents=True, exist_ok=True)

    def check(unit: Path) -> bool:
        options = options_for(unit, commands)
        if options is None:
            print(f"{unit}: not part of this build, so not checked")
            return True
        # The CPU runtime, which plugins are read with, defines CUDA's own names and enums.
        exceptions = [] if unit in commands else ["--checks=-readability-identifier-naming,-performance-enum-size"]
        return passes([TIDY, "--quiet", *exceptions, str(unit), "--", "-std=c++20", *options])

    sizes: dict[Path, int] = {}
    for file in files:
        unit = units.get(file, file)
        sizes[unit] = sizes.get(unit, 0) + file.stat().st_size
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failed = list(pool.map(check, sorted(sizes, key=lambda unit: -sizes[unit]))).count(False)
    print(f"clang-tidy: {len(files)} files in {len(sizes)} units, {failed} with findings")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
