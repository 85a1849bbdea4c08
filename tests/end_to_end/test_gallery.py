"""Each gallery plugin against mathematics worked out here, mostly at odd sizes."""

import numpy as np
import pytest
from driver import ROOT, Easel
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

GALLERY = ROOT / "assets/gallery"


def render(easel, name, flags="", **params):
    return easel.render(next(GALLERY.glob(f"{name}.c?")), flags + "".join(f" --set {k}={v}" for k, v in params.items()))


def plane(width, height):
    """Pixel centres as complex numbers, in picture heights from the middle, with y downwards."""
    y, x = np.mgrid[:height, :width] + 0.5
    return (x - width / 2 + 1j * (y - height / 2)) / height


def convolved(picture, weights):
    """Edge pixels repeat."""
    reach = len(weights) // 2
    padded = np.pad(picture, [(reach, reach)] * 2 + [(0, 0)] * (picture.ndim - 2), mode="edge")
    windows = np.lib.stride_tricks.sliding_window_view(padded, weights.shape, axis=(0, 1))
    return (windows * weights[::-1, ::-1]).sum(axis=(-2, -1))


def test_fluid_keeps_moving_with_no_divergence(easel):
    def divergence(sweeps):
        flow = render(easel, "fluid", "--size 45x31 --frames 3 --buffer flow", rows=17, sweeps=sweeps)
        u, v = np.pad(flow[..., 0], [(0, 0), (0, 1)]), np.pad(flow[..., 1], [(0, 1), (0, 0)])
        assert not u[:, 0].any() and not v[0].any()
        assert np.abs(flow).mean() > 1
        return np.abs(np.diff(u, axis=1) + np.diff(v, axis=0)).max()

    assert divergence(sweeps=0) > 1
    assert divergence(sweeps=2000) < 2e-3


def test_fluid_follows_the_pointer(easel):
    # Half a cell in a sixtieth of a second, with no pressure to resist it.
    flags = "--size 45x31 --buffer flow --arg mouse=30.5,9 --arg mouse_delta=0.5,-0.25 --arg buttons=1"
    assert_allclose(render(easel, "fluid", flags, rows=31, sweeps=0, brush=0.2)[9, 31], [30, -15], rtol=0.05)


def test_pathtracer_conserves_light_in_a_white_furnace(easel):
    picture = render(easel, "pathtracer", "--size 63x35 --samples 4", white=1, sun=0, zenith=1, horizon=1, bounces=64)
    assert picture.max() < 1 + 1e-5
    assert picture.mean() > 0.998


def test_pathtracer_noise_falls_as_the_root_of_the_frames(easel):
    # Without the sun no rare path is bright. The variance between the means of n and 2n samples is 1 / 2n.
    means = {n: render(easel, "pathtracer", f"--size 63x35 --samples {n}", sun=0) for n in (1, 2, 16, 32)}
    assert np.std(means[1] - means[2]) / np.std(means[16] - means[32]) == pytest.approx(4, rel=0.15)


@pytest.mark.parametrize("name", ["blur", "disc", "sharpen", "edges", "emboss"])
def test_convolve_filters_a_picture_at_its_own_size(easel, name):
    photo = np.random.default_rng(1).integers(0, 256, (19, 27, 3), dtype=np.uint8)
    Image.fromarray(photo).save(easel.folder / "photo.png")
    photo = photo / 255
    y, x = np.mgrid[-5:6, -5:6]
    gaussian = np.exp(-(x * x + y * y) / 8) / np.exp(-(x * x + y * y) / 8).sum()
    disc = x * x + y * y <= 25
    along_x, along_y = (convolved(photo, -offset / 2 * gaussian) for offset in (x, y))
    expected = {
        "blur": convolved(photo, gaussian),
        "disc": convolved(photo, disc / disc.sum()),
        "sharpen": 4 * photo - 3 * convolved(photo, gaussian),
        "edges": 6 * np.hypot(along_x, along_y),
        "emboss": photo + 1.5 * (along_x + along_y),
    }[name]
    picture = render(easel, "convolve", "--input photo=photo.png", filter=name, radius=5, gain=3, split=0)
    assert_allclose(picture, expected, atol=2e-5)


def test_bloom_is_a_weighted_sum_of_ever_wider_blurs_at_half_size(easel):
    def buffer(name):
        return render(easel, "bloom", f"--size 75x43 --buffer {name}", levels=2, spread=0.25, threshold=0)

    def blurred(picture, taps):
        return convolved(picture, np.outer(taps, taps) / 256)

    half = np.pad(buffer("scene"), [(0, 1), (0, 1), (0, 0)], mode="edge").reshape(22, 2, 38, 2, 3).mean(axis=(1, 3))
    narrow, wide = [1, 4, 6, 4, 1], [1, 0, 4, 0, 6, 0, 4, 0, 1]
    assert half.max() > 1
    expected = 0.75 * blurred(half, narrow) + 0.25 * blurred(blurred(half, wide), narrow)
    assert_allclose(buffer("glow"), expected, rtol=1e-4)


@pytest.mark.parametrize("shape", [(1, 2), (131, 197)])
def test_heatmap_spans_the_finite_values(easel, shape):
    matrix = np.random.default_rng(2).uniform(-90, -20, shape).astype(np.float32)
    matrix[-1, -1] = -7
    matrix[1:2, :3] = [np.nan, np.inf, -np.inf][: shape[1]]
    np.save(easel.folder / "matrix.npy", matrix)
    finite = np.isfinite(matrix)
    flags = f"--input matrix=matrix.npy --size {shape[1]}x{shape[0]}"
    picture = render(easel, "heatmap", flags, palette="grey", smooth="false")
    assert np.isfinite(picture).all()
    assert_allclose(picture[finite, 0], (matrix[finite] - matrix[finite].min()) / np.ptp(matrix[finite]), atol=1e-6)


def test_ripple_is_a_sum_of_circular_waves(easel):
    picture = render(easel, "ripple", "--size 61x37 --time 0.7", look="height", spacing=0.3, wavelength=0.2, sources=3)
    phases = 2 * np.pi / 0.2 * np.abs(plane(61, 37)[..., None] - 0.3 * np.roots([1, 0, 0, -1]))
    height = (np.exp(1j * (phases - 2 * np.pi * 0.8 * 0.7)).real / np.sqrt(1 + phases)).sum(axis=-1)
    assert_allclose(picture[..., 0], 0.5 + height / 2, atol=1e-4)


@pytest.mark.parametrize("precision", ["float", "double"])
def test_mandelbrot_and_the_julia_set_of_zero_have_their_known_areas(easel, precision):
    def area(**params):
        picture = render(easel, "mandelbrot", "--size 301x301", precision=precision, iterations=2001, **params)
        return 3.2**2 * (picture.max(axis=-1) == 0).mean()

    assert area() == pytest.approx(1.5066, rel=0.01)
    assert area(julia=1, c=0) == pytest.approx(np.pi, rel=0.005)


def test_mandelbrot_resolves_a_zoom_too_deep_for_float(easel):
    # The real axis leaves the set at -2.
    picture = render(easel, "mandelbrot", "--size 40x1", view="-2.000000000001,1e-14,-1.999999999999,-1e-14")
    assert_array_equal(picture[0].max(axis=-1) == 0, np.arange(40) >= 20)


def fused(a, b, c):
    """A float's fused multiply-add: the product is exact in 64 bits."""
    return (a.astype(np.longdouble) * b + c).astype(np.float32)


@pytest.mark.parametrize(
    ("view", "iterations"), [((-2, 1.25, 0.5, -1.25), 203), ((-0.75, 0.125, -0.734375, 0.109375), 999)]
)
def test_mandelbrot_gives_the_counts_of_a_plain_loop(easel, view, iterations):
    centres = (np.arange(64) + 0.5) / 64
    cx, cy = np.float32(np.meshgrid(view[0] + (view[2] - view[0]) * centres, view[1] + (view[3] - view[1]) * centres))
    x, y, counts = cx, cy, np.zeros((64, 64))
    for _ in range(iterations):
        near = fused(x, x, y * y) < 65536
        x, y = np.where(near, [fused(-y, y, fused(x, x, cx)), fused(2 * x, y, cy)], [x, y])
        counts += near
    assert len(np.unique(counts)) > 50 and counts.max() == iterations
    params = {"view": ",".join(map(str, view)), "iterations": iterations, "precision": "float", "counts": 1}
    for shortcuts in (0, 1):
        assert_array_equal(render(easel, "mandelbrot", "--size 64x64", shortcuts=shortcuts, **params)[..., 0], counts)


def test_nbody_kicks_each_body_with_the_pull_of_all_the_others(easel):
    def state(name, speed):
        return render(easel, "nbody", f"--size 16x16 --buffer {name}", bodies=1003, sources=1003, speed=speed).astype(
            float
        )

    bodies, velocity = state("positions", 0), state("velocities", 0)
    halfway = bodies[:, :3] + velocity * 1.5 / 60 / 2
    apart = halfway - halfway[:, None]
    pull = (bodies[:, 3:] * apart / ((apart**2).sum(axis=-1, keepdims=True) + 0.2**2) ** 1.5).sum(axis=1)
    assert_allclose(state("velocities", 1.5), velocity + pull * 1.5 / 60, atol=3e-6)


def test_newton_gives_each_basin_one_colour(easel):
    picture = render(easel, "newton", "--size 75x51", degree=3, twist=0, shading=0, view="-1,1.1,1.2,-0.9")
    z = 2 * plane(75, 51).conj() + 0.1 + 0.1j
    for _ in range(60):
        z -= (z**3 - 1) / (3 * z**2)
    colors = set()
    for root in np.roots([1, 0, 0, -1]):
        basin = picture[np.abs(z - root) < 1e-6]
        colors.add(tuple(np.median(basin, axis=0)))
        assert (basin == np.median(basin, axis=0)).all(axis=-1).mean() > 0.995
    assert len(colors) == 3


def test_heat_is_conserved_and_follows_fouriers_solution(easel):
    flags = "--size 91x61 --buffer heat --frames "
    first, last = (render(easel, "heat", flags + n, rows=61, torches=0, cooling=0, steps=20) for n in "16")
    assert last.sum() == pytest.approx(first.sum(), rel=1e-5)
    # Insulated edges act as mirrors. A wave of number k decays as exp(-k^2 t), and 100 steps of 0.2 have passed.
    mirrored = np.pad(first, [(0, 61), (0, 91)], mode="symmetric")
    k = 2 * np.pi * np.hypot(np.fft.fftfreq(122)[:, None], np.fft.fftfreq(182))
    assert np.abs(last - first).max() > 0.05
    assert_allclose(last, np.fft.ifft2(np.fft.fft2(mirrored) * np.exp(-20 * k * k)).real[:61, :91], atol=1e-3)


def test_heat_is_painted_under_the_pointer(easel):
    flags = "--size 91x61 --buffer heat --arg mouse=70.5,12.5 --arg buttons=1"
    heat = render(easel, "heat", flags, rows=61, torches=0, steps=0)
    assert np.unravel_index(heat.argmax(), heat.shape) == (12, 70)


@pytest.mark.parametrize("size", ["251x157", "3x7"])
def test_fused_heat_gives_the_values_of_plain_steps(easel, size):
    def heat(**params):
        return render(easel, "heat_fused", f"--size {size} --buffer heat", tiles=5, **params)

    first = heat(steps=0)
    expected = first.astype(float)
    for _ in range(27):
        expected = convolved(expected, np.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]]) / 5)
    assert np.abs(expected - first).max() > 0.2
    plain = heat(steps=27, fused=1)
    assert_allclose(plain, expected, atol=1e-6)
    for fused in (10, 24):
        assert_array_equal(heat(steps=27, fused=fused), plain)


def test_life_follows_conways_rule_on_a_torus(easel):
    flags = "--size 53x37 --buffer board --frames "
    alive, last = (render(easel, "life", flags + n, rows=37, pace=1, rain=0) > 0 for n in ("1", "21"))
    for _ in range(20):
        block = sum(np.roll(alive, (dy, dx), (0, 1)).astype(int) for dy in (-1, 0, 1) for dx in (-1, 0, 1))
        alive = (block == 3) | (alive & (block == 4))
    assert alive.any()
    assert_array_equal(last, alive)


def test_reaction_diffusion_follows_the_gray_scott_equations(easel):
    flags = "--size 83x59 --buffer mixture --frames "
    params = {"rows": 59, "feed": 0.04, "removal": 0.06, "variety": 0, "steps": 50}
    first, last = (render(easel, "reaction_diffusion", flags + n, **params) for n in "13")
    u, v = np.moveaxis(first.astype(float), -1, 0)
    laplacian = np.array([[1, 4, 1], [4, -20, 4], [1, 4, 1]]) / 6
    for _ in range(100):
        u, v = (
            u + 0.2 * convolved(u, laplacian) - u * v * v + 0.04 * (1 - u),
            v + 0.1 * convolved(v, laplacian) + u * v * v - 0.1 * v,
        )
    assert np.abs(last - first).max() > 0.02
    assert_allclose(last, np.stack([u, v], axis=-1), atol=1e-4)


def test_a_lone_bird_flies_straight_at_its_cruising_speed(easel):
    def centre(frames):
        picture = render(easel, "flock", f"--size 640x360 --fps 10 --frames {frames}", birds=1).sum(axis=-1)
        y, x = np.nonzero(picture > 0.5)
        return complex(x.mean(), y.mean())

    first, second, third = map(centre, (1, 6, 11))
    # Four cells a second, and ten pixels a cell.
    assert abs(second - first) == pytest.approx(20, abs=1) and abs(third - 2 * second + first) < 2


def test_volume_follows_the_beer_lambert_law(easel):
    block = np.full((9, 15, 15), 700, np.float32)
    block[0, 0, 0] = 100
    np.save(easel.folder / "block.npy", block)
    flags = "--size 15x15 --input volume=block.npy --samples 16"
    thin, thick = (render(easel, "volume", flags, shells=0, steps=512, density=density) for density in (0.5, 1))
    background = render(easel, "volume", flags, cut=1)
    # The middle ray passes through the centre, from a yaw of 22 and a pitch of 18 degrees.
    chord = 2 * 9 / 15 / (np.cos(np.radians(22)) * np.cos(np.radians(18)))
    ratio = (thick - background)[7, 7, 0] / (thin - background)[7, 7, 0]
    assert ratio == pytest.approx((1 - np.exp(-chord)) / (1 - np.exp(-chord / 2)), rel=1e-3)


def raymarched(easel, **params):
    """The eye, each pixel's ray, and how far `raymarch` follows it."""
    yaw, pitch = np.radians([24, 15])
    back = np.array([np.cos(pitch) * np.sin(yaw), np.sin(pitch), np.cos(pitch) * np.cos(yaw)])
    right = np.array([np.cos(yaw), 0, -np.sin(yaw)])
    film = 2 * np.tan(np.radians(15)) * plane(91, 61)[..., None]
    rays = film.real * right - film.imag * np.cross(back, right) - back
    depth = 1 / render(easel, "raymarch", "--size 91x61 --time 2", look="nearness", **params)[..., 0] - 1
    return [0, 0.72, 0] + 5.8 * back, rays / np.linalg.norm(rays, axis=-1, keepdims=True), depth


def test_raymarch_meets_spheres_where_their_quadratics_do(easel):
    eye, rays, depth = raymarched(easel, thickness=2, beads=5)
    beads = [([1.45 * z.real, 0.11, 1.45 * z.imag], 0.11) for z in np.exp(2j * np.pi * (np.arange(5) + 0.5) / 5)]
    expected = np.minimum(np.where(rays[..., 1] < 0, -eye[1] / rays[..., 1], np.inf), np.linalg.norm(eye) + 40)
    grazes = np.zeros(depth.shape, bool)
    for centre, radius in [([0, 1, 0], 1), *beads]:
        along = rays @ (centre - eye)
        miss = np.sqrt(((centre - eye) ** 2).sum() - along**2)
        expected = np.where(miss < radius, np.minimum(expected, along - np.sqrt(abs(radius**2 - miss**2))), expected)
        grazes |= abs(miss - radius) < 0.01
    assert grazes.mean() < 0.05
    assert_allclose(depth[~grazes], expected[~grazes], rtol=1e-3)


def test_raymarch_stops_on_the_wall_of_a_turning_gyroid(easel):
    eye, rays, depth = raymarched(easel, frequency=6, thickness=0.3, spin=0.25)
    points = eye + depth[..., None] * rays - [0, 1, 0]
    x, y, z = 6 * points[np.linalg.norm(points, axis=-1) < 0.95].T
    turned = (x + 1j * z) * np.exp(-0.5j)
    x, z = turned.real, turned.imag
    assert len(x) > 300
    assert_allclose(abs(np.sin(x) * np.cos(y) + np.sin(y) * np.cos(z) + np.sin(z) * np.cos(x)), 0.3, atol=0.02)


@pytest.mark.parametrize("name", sorted({path.stem for path in GALLERY.glob("*.cu")} - {"convolve", "gradient"}))
def test_a_picture_of_one_pixel_is_finite(easel, name):
    assert np.isfinite(render(easel, name, "--size 1x1 --frames 2")).all()


@pytest.mark.parametrize("name", ["convolve", "heatmap", "volume"])
def test_a_plugin_that_takes_a_file_has_one_of_its_own(cpu, name):
    assert render(cpu, name, "" if name == "convolve" else "--size 33x21").std(axis=(0, 1)).min() > 0.02


@pytest.mark.parametrize("device", ["pocl", pytest.param("gpu", marks=pytest.mark.gpu)])
def test_plasma_is_a_wave_on_a_sheared_plane(tmp_path, monkeypatch, device):
    if device == "pocl":
        monkeypatch.setenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd")
    picture = render(Easel(tmp_path, "opencl"), "plasma", "--size 47x29 --time 2", scale=3, folds=1, speed=1, gloss=0)
    p = 3 * plane(47, 29)
    x = p.real + 0.7 * np.sin(p.imag + 3.7)
    y = p.imag + 0.7 * np.cos(x - 1.1)
    assert_allclose(picture[..., 0], 0.55 + 0.45 * np.cos(1.9 * np.sin(x + y) - 1.5), atol=1e-4)
