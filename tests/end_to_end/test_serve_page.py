"""The page of `easel serve`, in headless Chromium and Firefox."""

import json

import numpy as np
from window import eventually

LEVEL = "params.level = { default = 0.2, min = 0, max = 1 }"
FLAT = "__device__ float pixel(float level) { return level; }"


def is_grey(level, tolerance=0):
    return lambda picture: (abs(picture[-80:-60, 20:40] - level) <= tolerance).all()


def test_a_slider_moves_the_pixels_and_a_paused_picture_is_exact(cpu, serve, open_any_page):
    code = "__device__ float3 pixel(int2 at, float level) { return {level, at.x % 2 * 1.0f, at.y % 256 / 255.0f}; }"
    page = open_any_page(serve(cpu, cpu.write("a.cu", code, LEVEL)))
    page.click("#play")
    page.wait_for(lambda picture: (picture[..., 0] == 51).all(), "the default")
    page.drag(page.point(".slider", 0.22), page.point(".slider", 1.2))
    y, x = np.mgrid[:600, :400]
    expected = np.stack([np.full_like(x, 255), x % 2 * 255, y % 256], axis=-1)
    page.wait_for(lambda picture: (picture == expected).all(), "exactly the slider's picture")
    page.expect("#stream", "lossless")
    page.expect("#kernels", "ms at 400×600")

    page.hover((320 + 101, 255))
    page.expect("#value-at", "101, 255")
    assert page.text("#value-numbers") == "1, 1, 1"

    page.click("[data-param=level] span", "right")
    page.wait_for(lambda picture: picture[0, 0, 0] == 51, "the default again")
    page.resize((800, 500))
    page.expect("#kernels", "ms at 480×500")


def test_every_kind_of_control_reaches_the_kernel(cpu, serve, open_any_page):
    settings = """
        size = [1, 1]
        [params]
        on = false
        mode = { choices = ["one", "two", "three"] }
        tint = { default = [1, 1, 1], color = true, group = "Look" }
        spot = { default = [0, 0], min = -1, max = 1 }
        scale = { default = 1, min = 0.01, max = 100, log = true }
        free = 7
        kick = { trigger = true }
    """
    code = """
        __device__ float pixel(bool on, int mode, float3 tint, float2 spot, float scale, int free, bool kick) {
            if (kick) printf("got %d %d %.1f %.1f,%.1f %.0f %d\\n", on, mode, tint.y, spot.x, spot.y, scale, free);
            return 0;
        }
    """
    page = open_any_page(serve(cpu, cpu.write("a.cu", code, settings)))
    page.resize((720, 900))
    page.click("[data-param=on] input")
    page.click("#tab-controls")
    page.read("[data-param=mode] select", "focus()")
    page.key("End", "End")
    page.click(".hex")
    page.key("a", "KeyA", holding="Control")
    page.type("#FF3300")
    page.key("Enter", "Enter")
    page.drag(page.point(".pad"), page.point(".pad", 0.75, 1.5))
    page.drag(page.point("[data-param=scale] .slider"), page.point("[data-param=scale] .slider", 1.1))
    page.type_into("[data-param=free] .number", "many")
    page.expect("#notice", 'free: "many" is not a number')
    page.type_into("[data-param=free] .number", "-12.2")
    page.click("[data-param=kick] button")
    page.click("#tab-log")
    page.expect("#log", "got 1 2 0.2 0.5,-1.0 100 -12")
    assert page.text("#log").count("got") == 1
    page.click("#tab-profile")
    page.expect("#profile", "blocks of")


def test_the_pointer_pans_and_zooms_and_keys_drive_the_transport(cpu, serve, open_any_page):
    code = "__device__ float4 pixel(float4 view) { return view; }"
    page = open_any_page(serve(cpu, cpu.write("a.cu", code, "view = [0, 0, 400, 600]")))

    def view_is(*corners):
        def matches():
            numbers = page.text("#value-numbers").split(", ")
            return len(numbers) == 4 and np.allclose(list(map(float, numbers)), corners, atol=0.6)

        eventually(matches, f"the view {corners}")

    page.expect("#kernels", "400×600")
    page.drag((420, 100), (460, 130))
    view_is(-40, -30, 360, 570)
    page.click("#home")
    page.wheel((520, 300), -100)
    view_is(40, 60, 360, 540)
    page.click("#undo")
    page.drag((420, 100), (520, 400), holding="Shift")
    view_is(100, 100, 200, 400)

    page.key(" ", "Space")
    page.expect("#play", "Play")
    page.click("#reset")
    eventually(lambda: page.text("#frame") == "0, paused", "the first frame")
    page.key(".", "Period")
    eventually(lambda: page.text("#frame") == "1, paused", "the second frame")
    page.type_into("#time .number", "2.5")
    eventually(lambda: page.read("#time .number", "value") == "2.50 s", "the typed time")


def test_held_keys_reach_a_plugin_that_reads_them(cpu, serve, open_any_page):
    code = "__device__ float pixel(unsigned keys, bool on) { return on && keys == (1 << 22 | 1 << 30) ? 1 : 0.2f; }"
    page = open_any_page(serve(cpu, cpu.write("a.cu", code, "[params]\non = false")))
    page.wait_for(is_grey(51, 1), "no keys")
    page.click("[data-param=on] input")
    page.key("w", "KeyW", ["keyDown"])
    page.key(" ", "Space", ["keyDown"])
    page.wait_for(is_grey(255), "W and Space")
    page.key("w", "KeyW", ["keyUp"])
    page.wait_for(is_grey(51, 1), "W released")
    assert page.text("#play") == "Pause"


def test_a_plugins_text_stays_text(cpu, serve, open_any_page):
    markup = "</script><img src=x onerror='window.ran=1'><b>&amp;\"{nonce}"
    quoted = json.dumps(markup)
    settings = f"""
        title = {quoted}
        description = {quoted}
        params.level = {{ choices = [{quoted}], help = {quoted}, group = {quoted} }}
    """
    code = (
        f'__device__ float pixel(int2 at, int level) {{ if (at.x + at.y == 0) printf("%s\\n", {quoted}); return 1; }}'
    )
    page = open_any_page(serve(cpu, cpu.write("a.cu", code, settings)))
    for selector in ("#title", "#description", "summary"):
        page.expect(selector, markup)
    assert page.read("[data-param] option", "text") == markup
    assert page.read("[data-param]", "title").startswith(markup)
    assert page.evaluate("document.title").startswith(markup)
    page.click("#tab-log")
    page.expect("#log", markup)
    cpu.write("a.cu", f"#error {markup}\n{code}", settings)
    page.expect("#problem-text", markup)
    assert page.evaluate("[window.ran, document.querySelectorAll('img, b').length]") == [None, 0]


def test_the_panels_font_draws_the_signs_that_were_written(cpu, serve, open_any_page):
    # Left to itself, Inter draws the first of these as the second.
    settings = 'params.level = { default = 0.2, group = "1->2" }\nparams.other = { default = 0.2, group = "1→2" }'
    page = open_any_page(serve(cpu, cpu.write("a.cu", FLAT.replace("level)", "level, float other)"), settings)))
    page.expect("summary", "1->2")
    written, replaced = page.evaluate("""[...document.querySelectorAll("summary")].slice(0, 2).map((group) => {
        const range = new Range();
        range.selectNodeContents(group);
        return range.getBoundingClientRect().width;
    })""")
    assert written > replaced


def test_the_page_outlasts_compile_errors_and_a_fault(cpu, serve, open_any_page):
    server = serve(cpu, cpu.write("a.cu", FLAT.replace("return level", "return levle"), LEVEL))
    page = open_any_page(server)
    page.expect("#problem", "levle")
    cpu.write("a.cu", FLAT, LEVEL)
    page.wait_for(is_grey(51, 1), "the first version that compiles")
    page.type_into("[data-param=level] .number", "0.6")
    page.wait_for(is_grey(153, 1), "the typed value")

    cpu.write("a.cu", FLAT.replace("return", "__trap(); return"), LEVEL)
    page.expect("#problem", 'the pass "pixel" was stopped by')
    assert len(page.sockets()) > 1 and page.text("#link") == ""
    page.expect("#play", "Play")
    cpu.write("a.cu", FLAT.replace("return", "return 1 -"), LEVEL)
    page.wait_for(is_grey(102, 1), "the new code with the old value")
    eventually(lambda: page.text("#problem") == "", "the fault's message gone")

    page.click("#record")
    page.expect("#record", "Stop")
    assert server.stop() == 0
    page.expect("#link", "The server does not answer")
    eventually(lambda: page.text("#record") == "Record", "the recording's end")
    serve(cpu, "a.cu", "--port", str(server.port))
    page.expect("#link", "each run has a new one")


def test_fingers_pan_pinch_and_slide_on_a_narrow_screen(cpu, serve, open_any_page):
    code = "__device__ float4 pixel(float4 view, float level) { return {view.x, view.z, level, 1}; }"
    page = open_any_page(serve(cpu, cpu.write("a.cu", code, f"view = [0, 0, 500, 336]\n{LEVEL}")), size=(500, 800))
    page.expect("#kernels", "500×336")
    assert page.evaluate("[document.documentElement, panel].map((part) => part.scrollWidth - part.clientWidth)") == [
        0,
        0,
    ]

    def shows(*expected):
        def matches():
            numbers = page.text("#value-numbers").split(", ")[:3]
            return len(numbers) == 3 and np.allclose(list(map(float, numbers)), expected, atol=3)

        eventually(matches, f"the numbers {expected}")

    page.touch([(200, 150), (230, 150), (300, 150)])
    shows(-100, 400, 0.2)
    page.touch([(200, 150), (180, 150), (150, 150)], [(300, 150), (320, 150), (350, 150)])
    shows(25, 275, 0.2)
    page.touch([page.point(".slider", 0.22), page.point(".slider", 0.6), page.point(".slider", 1.05)])
    page.expect("#value-numbers", ", 1, 1")


def test_a_fixed_resolution_the_tuner_and_a_kept_buffer(cpu, serve, open_any_page):
    settings = 'buffers.other = { format = "r32f", size = [4, 4] }\npasses = [{ kernel = "pixel" }]'
    page = open_any_page(serve(cpu, cpu.write("a.cu", "__device__ float pixel() { return 0.2f; }", settings)))
    page.select("#resolution", "fixed")
    for text in ("40 by 30", "40x60"):
        page.click("#fixed-size")
        page.type(text)
        page.key("Enter", "Enter")
        page.expect("#notice", '"40 by 30" is not a size')
    page.expect("#kernels", "40×60")

    page.click("#tab-profile")
    page.wait_for_element("#passes .graph")
    page.click("#tune")
    eventually(lambda: page.text("#tunings"), "what the tuner found")
    page.click("#tab-inspector")
    page.select("#inspect-show select", "other")
    page.click("#inspect-keep")
    page.expect("#statistics", "4x4")
    page.click("#tab-controls")
    page.hover(page.point("#picture", 0.9, 0.9))
    page.expect("#value-at", "3, 3")
