"""Runs clang-tidy on the named files, on all cores, with the options that each kind of file needs."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"


def build_commands() -> dict[Path, list[str]]:
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    return {Path(entry["file"]): shlex.split(entry["command"]) for entry in entries}


def preprocessor_options(command: list[str]) -> list[str]:
    options = []
    for before, word in zip(command, command[1:], strict=False):
        if word.startswith(("-I", "-D", "-isystem")) or before == "-isystem":
            options.append(word.replace("-isystem=", "-isystem"))
    return options


def options_for(file: Path, commands: dict[Path, list[str]], stand_ins: Path) -> list[str] | None:
    """None for a file that this build leaves out."""
    if file not in commands:
        if "plugins" in file.parts or "assets" in file.parts:
            # A plugin is read as the CPU back end reads it, which checks that runtime too.
            prelude = ROOT / "assets/runtime/cpu/prelude.h"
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
        return options
    toolkit = next(Path(word).resolve().parent.parent for word in commands[file] if word.endswith("nvcc"))
    cuda = ["-xcuda", "--cuda-host-only", f"--cuda-path={toolkit}", "-Wno-unknown-cuda-version", "-nocudalib"]
    return [*cuda, f"-isystem{stand_ins}", f"-isystem{toolkit}/include/cccl", *options]


def main() -> int:
    commands = build_commands()
    files = sorted((Path(name).resolve() for name in sys.argv[1:]), key=lambda file: -file.stat().st_size)
    with tempfile.TemporaryDirectory() as stand_ins, ThreadPoolExecutor(os.cpu_count()) as pool:
        # Clang's CUDA wrapper still includes this header, which CUDA 13 dropped.
        # The wrapper also leaves out the surface functions, so the stand-in declares them.
        names = ("surf2Dread", "surf2Dwrite", "surf3Dread", "surf3Dwrite")
        declarations = "".join(f"template <class... A> __attribute__((device)) void {name}(A...);\n" for name in names)
        (Path(stand_ins) / "texture_fetch_functions.h").write_text(declarations)

        def passes(file: Path) -> bool:
            options = options_for(file, commands, Path(stand_ins))
            if options is None:
                print(f"{file}: not part of this build, so not checked")
                return True
            # The CPU runtime, which plugins are read with, defines CUDA's own names and enums.
            exceptions = [] if file in commands else ["--checks=-readability-identifier-naming,-performance-enum-size"]
            command = ["clang-tidy-19", "--quiet", *exceptions, str(file), "--", "-std=c++20", *options]
            result = subprocess.run(command, capture_output=True, text=True, check=False)
            if result.returncode != 0:
                print(result.stdout or result.stderr, flush=True)
            return result.returncode == 0

        failed = list(pool.map(passes, files)).count(False)
    print(f"clang-tidy: {len(files)} files, {failed} with findings")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
