"""Headers are found, watched and left out by rule."""

import pytest

KERNEL = "__global__ void k(float* out) { out[0] = LEVEL; }\n"


@pytest.mark.parametrize("variable", ["CPATH", "CPLUS_INCLUDE_PATH"])
def test_an_edit_to_a_header_from_the_environment_is_seen(easel, monkeypatch, variable):
    monkeypatch.setenv(variable, "far")
    easel.write("a.cu", "/* here */ #include <level.h>\n" + KERNEL)
    easel.write("far/level.h", '#include "inner.h"')
    for level in (1, 2):
        easel.write("far/inner.h", f"#define LEVEL {level}")
        assert easel.render("a.cu", "--size 1x1").item() == level


def test_missing_headers_that_only_host_code_needs_are_left_out(easel):
    code = """#include <torch/extension.h>
        #include "mex.h"
        #include <curand.h>
        using namespace torch;
        #ifdef VERBOSE
        void say(const mxArray* array);
        #endif
        #define LEVEL 3
    """
    host = 'void launch(Tensor t, curandStatus_t) { k<<<1, 1>>>(t.data_ptr<float>()); mexPrintf("done"); }'
    assert easel.render(easel.write("a.cu", code + KERNEL + host), "--size 1x1").item() == 3
    assert "mex.h, torch/extension.h" in easel.stderr


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("", "LEVEL"),
        ("#ifndef LEVEL\n#define LEVEL 1\n#endif\n", "whether LEVEL is defined"),
        ("#if QUALITY > 1\nconst int LEVEL = 2;\n#else\nconst int LEVEL = 1;\n#endif\n", "whether QUALITY is defined"),
    ],
)
def test_a_missing_header_that_the_kernels_may_need_is_an_error(cpu, code, words):
    said = cpu.refuses(cpu.write("a.cu", "#include <config.h>\n" + code + KERNEL))
    assert "config.h: No such file" in said.splitlines()[0] and words in said


@pytest.mark.parametrize("host_code", ["", "int main() { k<<<1, 1>>>(nullptr); }"])
def test_headers_that_toolkits_have_dropped_are_empty(easel, host_code):
    code = "#include <surface_functions.h>\n#include <texture_fetch_functions.h>\n#define LEVEL 4\n"
    assert easel.render(easel.write("a.cu", code + KERNEL + host_code), "--size 1x1").item() == 4
    assert "left out" not in easel.stderr


def test_hundreds_of_parameters_arrive_in_order(easel):
    count = 400
    arguments = ", ".join(f"int p{i}" for i in range(count))
    total = " + ".join(f"{i} * p{i}" for i in range(count))
    settings = "[params]\n" + "\n".join(f"p{i} = {i}" for i in range(count))
    plugin = easel.write("a.cu", f"__device__ int pixel({arguments}) {{ return {total}; }}", settings)
    assert easel.render(plugin, "--size 1x1").item() == sum(i * i for i in range(count))
