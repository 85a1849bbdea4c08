"""How pictures reach the page: video, JPEG, and lossless ones."""

import contextlib
import io

import numpy as np
from driver import read_picture
from serve_client import PacedViewer
from shaped_link import ShapedLink
from test_serve import FLAT, LEVEL
from window import eventually

COLORS = [[51, 51, 51], [255, 0, 0], [0, 255, 0], [0, 0, 255], [204, 153, 51], [0, 0, 0], [255] * 3, [51, 102, 204]]
BARS = f"""
    __device__ float3 pixel(int2 at, float level) {{
        const float3 bars[] = {str(COLORS).replace("[", "{").replace("]", "}")};
        const float3 bar = bars[(at.x / 50 + (level > 0.5f)) % 8];
        return {{bar.x / 255, bar.y / 255, bar.z / 255}};
    }}
"""
NOISE = """
    __device__ float3 pixel(int2 at, int frame, float level) {
        unsigned bits = (at.x * 7919 + at.y * 104729 + frame) * 2654435761U;
        bits = (bits ^ bits >> 15) * 2246822519U;
        return {(bits >> 24) / 255.0f, (bits >> 16 & 255) / 255.0f, level};
    }
"""


def has_bars(shift, tolerance):
    return lambda picture: abs(picture[300, 25:400:50] - np.roll(COLORS, -shift, axis=0)).max() <= tolerance


def test_video_has_the_right_colours_follows_a_resize_and_is_exact_at_rest(cpu, serve, open_any_page):
    page = open_any_page(serve(cpu, cpu.write("a.cu", BARS, LEVEL)), size=(721, 601))
    page.select("#picture-mode", "video")
    page.expect("#stream", "video, ")
    page.wait_for(has_bars(0, 3), "the bars")
    assert "bit/s" in page.text("#stream") and " 0 " not in page.text("#stream")
    page.resize((900, 700))
    page.type_into("[data-param=level] .number", "1")
    page.expect("#kernels", "580×700")
    page.wait_for(has_bars(1, 3), "the moved bars")
    page.click("#play")
    page.wait_for(has_bars(1, 0), "the exact bars")
    eventually(lambda: page.text("#stream") == "lossless", "no rate at rest")
    page.click("#play")
    page.expect("#stream", "video, ")


def test_jpeg_takes_over_without_webcodecs_or_when_its_decoder_fails(cpu, serve, open_any_page):
    server = serve(cpu, cpu.write("a.cu", BARS, LEVEL))
    garble = """
        window.EncodedVideoChunk = class extends EncodedVideoChunk {
            constructor(chunk) { super({ ...chunk, data: chunk.data.slice(0, 3) }); }
        };
    """
    for preload, reason in [("delete window.VideoDecoder", "does not decode VP9"), (garble, "failed to decode")]:
        page = open_any_page(server, preload=preload)
        eventually(lambda page=page, reason=reason: reason in page.read("#stream", "title"), reason)
        page.expect("#stream", "JPEG, ")
        page.wait_for(has_bars(0, 3), "the bars")


def test_a_frame_that_nobody_waits_for_is_dropped(cpu, serve, open_any_page):
    stray = """
        window.VideoDecoder &&= class extends VideoDecoder {
            constructor({ output, error }) {
                const black = { format: "RGBX", codedWidth: 2, codedHeight: 2, timestamp: -1 };
                super({ error, output: (frame) => [new VideoFrame(new Uint8Array(16), black), frame].forEach(output) });
            }
        };
    """
    page = open_any_page(serve(cpu, cpu.write("a.cu", BARS, LEVEL)), preload=stray)
    page.select("#picture-mode", "video")
    page.expect("#stream", "video, ")
    assert page.offences() == []
    page.wait_for(has_bars(0, 3), "the bars")


def test_a_small_grid_is_lossless_and_sharp_while_it_moves(cpu, serve, open_any_page):
    code = (
        "__device__ float3 pixel(int2 at, int frame) { return {at.x % 2 * 1.0f, at.y % 2 * 1.0f, frame % 2 * 1.0f}; }"
    )
    page = open_any_page(serve(cpu, cpu.write("a.cu", code, "size = [200, 300]")))
    y, x = np.mgrid[:600, :400] // 2
    page.wait_for(lambda picture: (picture[..., :2] == np.stack([x % 2, y % 2], -1) * 255).all(), "sharp squares")
    page.expect("#stream", "lossless, ")
    assert page.text("#play") == "Pause"


def kinds_of(viewer):
    return [parcel.kind for parcel in viewer.parcels]


def test_each_viewer_has_its_own_stream_up_to_the_limit(easel, serve):
    server = serve(easel, easel.write("a.cu", FLAT, LEVEL))
    watchers = [PacedViewer(server.view_only(), None, "video") for _ in range(4)]
    for viewer in watchers:
        viewer.until(lambda viewer=viewer: "delta" in kinds_of(viewer))
        assert kinds_of(viewer)[0] == "key"
    fifth = PacedViewer(server.view_only(), None, "video")
    fifth.until(lambda: fifth.pictures > 0)
    assert kinds_of(fifth) == ["jpeg"]
    owner = PacedViewer(server, (160, 90), "video")
    owner.until(lambda: kinds_of(owner).count("delta") > 10)
    watchers[-1].until(lambda: kinds_of(watchers[-1])[-1] == "jpeg")


def test_on_a_slow_link_a_change_does_not_wait_for_the_exact_picture(easel, serve):
    server = serve(easel, easel.write("a.cu", NOISE, LEVEL), "--until", "1")
    with contextlib.closing(ShapedLink(server.port, 2, 20)) as link:
        viewer = PacedViewer(server.through(link.port), (1000, 1000))
        viewer.until(lambda: viewer.pictures > 0 and viewer.unfinished[True].startswith(b"\x89PNG"))
        before, pictures = viewer.received_bytes, viewer.pictures
        viewer.send("set", name="level", value=[1])
        viewer.until(lambda: viewer.pictures > pictures)
        assert kinds_of(viewer)[-1] == "delta"
        waited_bytes = viewer.received_bytes - before
        link.mbit_s = 1000
        viewer.until(viewer.is_lossless)
    assert waited_bytes < len(viewer.picture) / 4
    assert (read_picture(io.BytesIO(viewer.picture))[..., 2] == 255).all()


def test_a_grid_that_the_link_cannot_carry_exactly_goes_as_video(cpu, serve):
    server = serve(cpu, cpu.write("a.cu", NOISE, f"size = [160, 160]\n{LEVEL}"))
    with contextlib.closing(ShapedLink(server.port, 2, 20)) as link:
        viewer = PacedViewer(server.through(link.port))
        viewer.until(lambda: "delta" in kinds_of(viewer))
    assert kinds_of(viewer)[0] == "png"
