"""Puts a wheel's libraries and their licences inside it. scripts/build-wheel runs this, on Debian or Ubuntu.

python3 scripts/repair_wheel.py WHEEL FOLDER
"""

import importlib.metadata
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# A graphics driver loads the system's own copies of these, and a process must have only one of each. A server may have
# none, so the wheel has spares, which the loader comes to last.
SHARED_WITH_DRIVERS = ("libEGL.so.1", "libX11.so.6")
SYSTEM_FOLDERS = (f"/usr/lib/{platform.machine()}-linux-gnu", "/usr/lib64", "/usr/lib")
ON_EVERY_SYSTEM = re.compile(r"lib(c|m|dl|pthread|rt)\.so")
# What is compiled or linked into the programs.
BUILT_IN = (
    *("libimgui-dev", "libstb-dev", "libboost-dev", "nlohmann-json3-dev", "libcli11-dev", "opencl-clhpp-headers"),
    *("python3-glad", "fonts-inter"),
)


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def libraries_of(file: Path) -> dict[str, Path]:
    """All that the loader would load for it, by their names."""
    return {name: Path(path) for name, path in re.findall(r"(\S+) => (/.*) \(0x", run("ldd", file))}


def add_spares(tree: Path) -> list[Path]:
    """Returns where they came from."""
    carried = tree / "kernel_easel.libs"
    spares = carried / "spare"
    spares.mkdir()
    programs = [*(tree / "kernel_easel").glob("*.so"), *(tree / "kernel_easel/bin").iterdir()]
    needed = libraries_of(programs[0])
    found = {name: needed[name] for name in SHARED_WITH_DRIVERS}
    for file in list(found.values()):
        found |= {name: path for name, path in libraries_of(file).items() if not ON_EVERY_SYSTEM.match(name)}
    for name, file in found.items():
        shutil.copy(file, spares / name)
        run("patchelf", "--set-rpath", "$ORIGIN", spares / name)
    # A search path that starts with the system's folders would also change which CUDA driver a program finds. So GLFW
    # has it, and loads these for them all.
    glfw = next(carried.glob("libglfw*"))
    for file in programs:
        run("patchelf", "--remove-needed", "libEGL.so.1", file)
    run("patchelf", "--add-needed", "libEGL.so.1", "--remove-rpath", glfw)
    run("patchelf", "--set-rpath", ":".join(["$ORIGIN", *SYSTEM_FOLDERS, "$ORIGIN/spare"]), glfw)
    return list(found.values())


def replace_jbig(tree: Path) -> None:
    """libtiff does not load without libjbig, which is under the GPL. Easel refuses JBIG, so none of it is called."""
    carried = tree / "kernel_easel.libs"
    for library in list(carried.glob("libjbig*")):
        names = re.findall(r"\bjbg\w+", run("nm", "--dynamic", "--undefined-only", next(carried.glob("libtiff*"))))
        code = "".join(f"void {name}(void) {{ __builtin_trap(); }}\n" for name in names)
        command = ["cc", "-shared", "-fPIC", "-xc", "-", f"-Wl,-soname,{library.name}", "-o", str(library)]
        subprocess.run(command, input=code, text=True, check=True)


def add_licences(tree: Path, libraries: list[Path]) -> None:
    folder = next(tree.glob("*.dist-info")) / "licenses"
    owners = run("dpkg-query", "--search", *(f"*/{library.resolve().name}" for library in libraries))
    packages = {line.split(":")[0] for line in owners.splitlines() if not line.startswith("diversion")}
    for package in packages | set(BUILT_IN):
        text = Path("/usr/share/doc", package, "copyright").read_text(errors="replace")
        (folder / f"{package}.txt").write_text(text)
        for name in re.findall(r"/usr/share/common-licenses/([\w.-]*\w)", text):
            shutil.copy(f"/usr/share/common-licenses/{name}", folder / f"{name}.txt")
    nanobind = next(file for file in importlib.metadata.files("nanobind") or () if file.name == "LICENSE")
    (folder / "nanobind.txt").write_text(nanobind.read_text())


def unpack(wheel: Path, folder: Path) -> Path:
    run(sys.executable, "-m", "wheel", "unpack", wheel, "-d", folder)
    return next(folder.iterdir())


def main(wheel: Path, destination: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        system = libraries_of(unpack(wheel, scratch / "plain") / "kernel_easel/bin/easel")
        exclusions = [f"--exclude={library}" for library in SHARED_WITH_DRIVERS]
        run(sys.executable, "-m", "auditwheel", "repair", "-z", "0", *exclusions, wheel, "-w", scratch / "repaired")
        tree = unpack(next((scratch / "repaired").iterdir()), scratch / "tree")

        replace_jbig(tree)

        # auditwheel changes all but the start of each library's name.
        stems = {re.split("[-.]", file.name)[0] for file in (tree / "kernel_easel.libs").iterdir()} - {"libjbig"}
        carried = [path for library, path in system.items() if re.split("[-.]", library)[0] in stems]
        add_licences(tree, carried + add_spares(tree))
        (scratch / "packed").mkdir()
        run(sys.executable, "-m", "wheel", "pack", tree, "-d", scratch / "packed")
        destination.mkdir(parents=True, exist_ok=True)
        packed = next((scratch / "packed").iterdir())
        print(shutil.move(packed, destination / packed.name))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
