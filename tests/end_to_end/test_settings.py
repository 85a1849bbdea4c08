import pytest

PIXEL = "__device__ float pixel(float speed, int steps) { return speed + steps; }"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('titel = "x"', 'a.cu:2: unknown key "titel"; did you mean "title"?'),
        ("flip = 1", 'a.cu:2: "flip" is 1; it must be true or false'),
        ("flip = true\nsize = [1,", "a.cu:3: "),
        ('colormap = "virids"', 'did you mean "viridis"?'),
        ('format = "rgb"', 'a.cu:2: "rgb" is not a format'),
        ("version = 2\nnovelty = 1", "version 2, and this easel reads up to 1"),
        (
            "[params]\nspeed = { default = 12, min = 0, max = 10 }",
            'a.cu:3: parameter "speed" is 12; its range is 0 to 10',
        ),
        ("[params]\nspeed = { default = 1, mn = 0 }", 'a.cu:3: unknown key "mn"; did you mean "min"?'),
        ("[params]\nsteps = 2.5", "it must be a whole number"),
        (
            "[params]\nsped = 1",
            'a.cu:3: parameter "sped" is not used by any argument or expression; did you mean "speed"?',
        ),
        ("[params]\nspeed = [1, 2]", "takes 1 numbers, but is given 2"),
        ("[params]\nspeed = { default = 1, log = true }", "needs a min above 0"),
        ("[params]\nscreen = 1", 'the name "screen" is taken'),
        ('[passes]\nkernel = "pixel"', "[[passes]], with two brackets"),
        ('[[passes]]\nkernel = "pixel; int x"', "cannot be the name of a kernel"),
        ("[[passes]]\nargs = { steps = 0.5 }", "cannot hold 0.5"),
        ('[[passes]]\nargs = { speed = "tme" }', 'a.cu:3: unknown name "tme"; did you mean "time"?'),
        ('size = "screen.size"', 'the size of "screen" depends on itself'),
    ],
)
def test_a_wrong_setting_gives_its_file_line_and_fix(cpu, settings, message):
    assert message in cpu.refuses(cpu.write("a.cu", PIXEL, settings))


def test_parameters_take_their_arguments_types(easel):
    settings = """
        [params]
        mode = { default = "b", choices = ["a", "b", "c"] }
        on = true
        shift = 2
        big = 4000000000
    """
    code = """enum Mode { a, b, c };
        __device__ double3 pixel(Mode mode, bool on, float2 shift, unsigned big) {
            return {mode + 10.0 * on, shift.x + 10.0 * shift.y, 1.0 * big};
        }"""
    plugin = easel.write("a.cu", code, settings)
    assert easel.render(plugin, "--size 1x1").ravel().tolist() == [11, 22, 4e9]
    flags = "--size 1x1 --set mode=c --set on=false --set shift=0.5,3 --set big=7"
    assert easel.render(plugin, flags).ravel().tolist() == [2, 30.5, 7]
    assert "its range is 0 to 4294967295" in easel.refuses(plugin, "--set big=-1", status=2)


def test_built_ins_bind_under_their_other_names(easel):
    code = """__device__ float4 pixel(float image_width, unsigned imgH, double iTime, long ticks, float dt,
                                      float2 resolution, size_t pitch, int count) {
        return {image_width * 100 + imgH, float(iTime + ticks + dt), resolution.x - resolution.y, 1.f * pitch + count};
    }"""
    got = easel.render(easel.write("a.cu", code), "--size 5x3 --fps 4 --frames 3 --time 10")
    assert got[0, 0].tolist() == [503, 10.5 + 2 + 0.25, 2, 80 + 15]
    assert "nothing sets" not in easel.stderr
