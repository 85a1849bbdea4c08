"""Holds the code to the table of modules in docs/architecture.md."""

import re

from driver import ROOT

ROW = re.compile(r"^\| `(\w+)` \|.*\|(.*)\|$", re.MULTILINE)


def allowed_modules():
    text = (ROOT / "docs/architecture.md").read_text()
    direct = {
        name: set(re.findall(r"\w+", uses)) for name, uses in ROW.findall(text.split("## Modules")[1].split("\n## ")[0])
    }

    def closure(name):
        return {name}.union(*map(closure, direct[name]))

    return {name: closure(name) for name in direct}


def modules_reached(path, seen):
    """The modules whose headers a file includes, with the outside libraries that belong to one module alone."""
    owners = {"cuda_runtime_api.h": "cu", "glad/gl.h": "gl", "imgui.h": "gui", "CL/opencl.hpp": "cl"}
    for name in re.findall(r'^#include ["<](.+)[">]', path.read_text(), re.MULTILINE):
        if name.startswith("easel/") and name not in seen:
            seen.add(name)
            yield from modules_reached(ROOT / "include" / name, seen)
        elif name in owners:
            yield owners[name]
        elif (ROOT / "src" / name).is_file():
            yield name.split("/")[0]


def test_every_module_includes_only_what_it_may_use():
    allowed = allowed_modules()
    assert set(allowed) == {folder.name for folder in (ROOT / "src").iterdir() if folder.is_dir()}
    for module, may_use in allowed.items():
        for path in (ROOT / "src" / module).rglob("*.*"):
            assert set(modules_reached(path, set())) <= may_use, path
