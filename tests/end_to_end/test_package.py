"""Uses Easel as other projects do: installed, as a .deb, and through FetchContent. tests/package is such a project."""

import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from driver import BIN, BUILD, ROOT, USER_CACHE, cached, channels, read_picture
from isolation import outside, run

NO_TOOLKIT = "-DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON"


def has_cuda():
    return cached("EASEL_HAS_CUDA") == "ON"


def toolkit_options():
    if not has_cuda():
        pytest.skip("this build has no CUDA")
    nvcc = Path(cached("CUDAToolkit_NVCC_EXECUTABLE"))
    return [f"-DCUDAToolkit_ROOT={nvcc.parent.parent}", f"-DCMAKE_CUDA_COMPILER={nvcc}"]


def files_under(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and not path.name.startswith("."))
    return {path.relative_to(folder): path.read_bytes() for path in paths}


@cache
def expected_of_cuda(success):
    """All that a program may print: `success` on a GPU, and elsewhere the reason that `easel` itself gives."""
    said = subprocess.run([BIN / "easel", "info", "gradient", "--backend", "cuda"], capture_output=True, text=True)
    if said.returncode == 0:
        return success + "\n"
    reason = re.search(r"((there is no NVIDIA driver|the NVIDIA driver|no CUDA-capable).*)\. --backend", said.stderr)
    assert reason, said.stderr
    return f"easel::Error: CUDA cannot be used: {reason[1]}\n"


class Consumer:
    def __init__(self, folder):
        self.folder = folder
        self.build = folder / "build"
        shutil.copytree(ROOT / "tests/package", folder / "source")

    def launchers(self):
        """With these, ccache finds what an earlier run compiled in another folder."""
        if not shutil.which("ccache"):
            return []
        store = os.environ.get("CCACHE_DIR", USER_CACHE / "ccache")
        launcher = f"env;CCACHE_DIR={store};CCACHE_BASEDIR={self.folder.parent};ccache"
        return [f"-DCMAKE_{language}_COMPILER_LAUNCHER={launcher}" for language in ("CXX", "CUDA")]

    def configure(self, *options, status=0):
        """Returns CMake's output on one line, as it wraps messages."""
        command = ["cmake", "-S", "source", "-B", "build", "-G", "Ninja", *self.launchers(), *options]
        return " ".join(outside(*command, cwd=self.folder, status=status).split())

    def find(self, prefix, *options, status=0):
        toolkit = toolkit_options() if has_cuda() else []
        return self.configure(f"-DCMAKE_PREFIX_PATH={prefix}", *toolkit, *options, status=status)

    def make(self, *targets):
        return outside("ninja", f"-j{len(os.sched_getaffinity(0))}", *targets, cwd=self.build)

    def check(self, with_cuda):
        self.make()
        said = outside("build/consumer", cwd=self.folder)
        assert said == (expected_of_cuda("made a stream") if with_cuda else "built without CUDA\n")
        assert (self.build / "has_cuda").read_text() == ("ON" if with_cuda else "OFF")
        np.testing.assert_array_equal(read_picture(self.folder / "ramp.png"), 10 * np.arange(24).reshape(2, 3, 4))

    def check_viewer(self):
        self.make("viewing")
        outside("env", f"XDG_CACHE_HOME={self.folder / 'cache'}", "build/viewing", cwd=self.folder)
        y, x = np.mgrid[:512, :512]
        np.testing.assert_array_equal(read_picture(self.folder / "viewed.png"), channels(x // 2, y // 2, 0, 255))


def check_program(easel, folder, hide=()):
    def call(*arguments):
        return outside("env", f"XDG_CACHE_HOME={folder / 'cache'}", easel, *arguments, cwd=folder, hide=hide)

    listed = {line.split()[0] for line in call("list").splitlines()}
    assert {"gradient", "wave"} <= listed
    call("render", "gradient", "--backend", "cpu", "-o", "gradient.npy")
    y, x = np.mgrid[:512, :512]
    np.testing.assert_array_equal(np.load(folder / "gradient.npy"), channels(x // 2, y // 2, 0, 255))


@pytest.fixture(scope="module", autouse=True)
def build_tree():
    if not (BUILD / "CMakeCache.txt").is_file():
        pytest.skip("the programs are not in a build tree")


@pytest.fixture
def consumer(tmp_path):
    return Consumer(tmp_path)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed in one place, then moved to another."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    """Of a repository that holds the working tree as it is now."""
    if not (ROOT / ".git").exists():
        pytest.skip("the source is not a git checkout")
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for arguments in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Snapshot"]):
        run(*git, *arguments, cwd=folder)
    return f"file://{folder}"


@pytest.fixture(scope="module")
def fetched(url, tmp_path_factory):
    """The one build of Easel here: unoptimized, and as if there were no CUDA Toolkit."""
    project = Consumer(tmp_path_factory.mktemp("fetched"))
    said = project.configure(f"-DEASEL_URL={url}", NO_TOOLKIT, f"-DEASEL_WERROR={cached('EASEL_WERROR')}")
    assert "No CUDA Toolkit 12 or later was found" in said
    project.make()
    assert not (project.build / "_deps/easel-build/bin/easel").exists(), "the program was built unasked"
    project.make("easel")
    return project


def test_installed_program_lists_and_renders_its_gallery(prefix, tmp_path):
    check_program(prefix / "bin/easel", tmp_path)


def test_building_the_program_builds_all_that_is_installed(prefix):
    if cached("CMAKE_GENERATOR") != "Ninja":
        pytest.skip("the build does not use Ninja")
    commands = run("ninja", "-C", BUILD, "-t", "commands", "easel")
    libraries = {path.name for path in prefix.glob("lib*/**/*.a")}
    assert "libeasel_core.a" in libraries
    assert libraries <= set(re.findall(r" qc \S*/(\S+\.a) ", commands))


def test_headers_gallery_and_manual_are_installed_whole(prefix):
    copies = {"include/easel": "include/easel", "assets/gallery": "share/easel/gallery", "docs": "share/doc/easel/docs"}
    for source, copy in copies.items():
        assert files_under(prefix / copy) == files_under(ROOT / source)
    assert (prefix / "share/doc/easel/LICENSE").read_text() == (ROOT / "LICENSE").read_text()


def test_no_installed_text_names_the_source_the_build_or_the_first_prefix(prefix):
    trees = "|".join(re.escape(str(tree)) for tree in (ROOT, BUILD, prefix.with_name("first")))
    for name, contents in files_under(prefix).items():
        assert b"\0" in contents or not re.search(rf"(?<![\w./])({trees})\b", contents.decode()), name


def test_cpp_project_finds_the_package_without_what_only_the_viewer_needs(prefix, consumer):
    unwanted = ("CLI11", "tomlplusplus", "Boost", "nlohmann_json")
    said = consumer.find(prefix, *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in unwanted))
    assert "easel::Viewer and easel::Plugin cannot be linked" in said and "libtomlplusplus-dev" in said
    consumer.check(has_cuda())


def test_cuda_project_compiles_its_own_kernel_against_the_package(prefix, consumer):
    consumer.find(prefix, "-DOWN_KERNEL=before", *toolkit_options())
    consumer.make("own_kernel")
    assert outside("build/own_kernel", cwd=consumer.folder) == expected_of_cuda("the product is 42")


def test_package_names_everything_that_is_missing(prefix, consumer):
    said = consumer.find(prefix, "-DCMAKE_DISABLE_FIND_PACKAGE_PNG=ON", NO_TOOLKIT, status=1)
    assert "PNG::PNG was not found. On Debian or Ubuntu, install: libpng-dev" in said
    assert ("This Easel needs CUDA Toolkit" in said) == has_cuda()


def package_names(field):
    return set(re.findall(r"(?:^|[,|])\s*([a-z0-9][a-z0-9.+-]+)", field))


def with_dependencies(packages):
    """Adds the installed packages that those need, however indirectly."""
    rows = run("dpkg-query", "-W", "-f", "${Package}\t${Depends}\n").splitlines()
    needs = dict(row.split("\t") for row in rows)
    while more := set().union(*(package_names(needs.get(name, "")) for name in packages)) - packages:
        packages = packages | more
    return packages


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="dpkg-dev is not installed")
def test_deb_works_and_depends_on_what_running_and_linking_need(consumer, tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path / "cpack", cwd=tmp_path)
    (deb,) = (tmp_path / "cpack").glob("easel_*.deb")
    run("dpkg-deb", "--extract", deb, tmp_path / "root")
    check_program(tmp_path / "root/usr/bin/easel", tmp_path)
    consumer.find(tmp_path / "root/usr")
    consumer.check(has_cuda())
    consumer.check_viewer()

    depends = run("dpkg-deb", "--field", deb, "Depends").strip()
    run("dpkg-checkbuilddeps", "-I", "-d", depends, os.devnull)
    names = package_names(depends)
    assert {"g++", "libc6", "libglfw3"} <= names
    assert "libcli11-dev" not in names
    link = consumer.make("-t", "commands", "viewing").splitlines()[-1].split()
    libraries = [word for word in link if word.startswith("/usr/lib/") and "/libcu" not in word]
    found = run("dpkg-query", "--search", *libraries).splitlines()
    owners = {line.split(":")[0] for line in found if not line.startswith("diversion by")}
    assert "libpng-dev" in owners
    assert owners <= with_dependencies(names)


def test_fetched_library_works_without_a_toolkit(fetched):
    fetched.check(with_cuda=False)
    fetched.check_viewer()


def test_fetched_program_renders_without_a_toolkit_and_says_why_cuda_cannot(fetched, tmp_path):
    easel = shutil.copy(fetched.build / "_deps/easel-build/bin/easel", tmp_path)
    check_program(easel, tmp_path, hide=[fetched.folder])
    said = outside(easel, "render", "wave", "--backend", "cuda", "-o", "wave.png", cwd=tmp_path, status=1)
    assert "built without the CUDA Toolkit" in said


def test_turning_cuda_off_gives_the_same_build_as_having_no_toolkit(fetched):
    before = fetched.make("-t", "commands", "consumer", "easel")
    said = fetched.configure("-DEASEL_CUDA=OFF", NO_TOOLKIT.replace("=ON", "=OFF"))
    assert "No CUDA Toolkit" not in said
    assert fetched.make("-t", "commands", "consumer", "easel") == before


def test_fetched_easel_installs_only_when_asked_and_then_needs_no_toolkit(fetched, consumer, tmp_path):
    prefix = tmp_path / "prefix"
    run("cmake", "--install", fetched.build, "--prefix", prefix)
    assert not prefix.exists()
    fetched.configure("-DEASEL_INSTALL=ON")
    fetched.make()
    run("cmake", "--install", fetched.build, "--prefix", prefix)
    consumer.configure(f"-DCMAKE_PREFIX_PATH={prefix}", NO_TOOLKIT)
    consumer.check(with_cuda=False)


def test_fetching_with_cuda_suits_a_cpp_project_and_leaves_its_choice_of_gpus(url, consumer):
    """Only the project's own files are compiled, as a second build of Easel would take too long."""
    consumer.configure(f"-DEASEL_URL={url}", *toolkit_options())
    consumer.make("CMakeFiles/consumer.dir/consumer.cpp.o")
    assert (consumer.build / "has_cuda").read_text() == "ON"
    assert cached("CMAKE_CUDA_ARCHITECTURES", consumer.build) != "all-major"
    consumer.configure("-DOWN_KERNEL=after")
    consumer.make("CMakeFiles/own_kernel.dir/own_kernel.cu.o")
