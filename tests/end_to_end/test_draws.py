"""`[[draws]]`: points and meshes, and the two gallery plugins that use them."""

import numpy as np
import pytest
from driver import Easel, read_picture

SIZE = (97, 61)
BACKGROUND = (0, 0, 51)
SKY = "__device__ float3 pixel() { return {0, 0, 0.2f}; }"
RED, GREEN = (1, 0, 0), (0, 1, 0)


def project(points, size=SIZE, target=(0, 0, 0), distance=3, yaw=0, pitch=0, fov=45):
    """The (column, row) of each point, from the top left corner, by a look-at frame."""
    yaw, pitch = np.radians([yaw, pitch])
    forward = -np.array([np.sin(yaw) * np.cos(pitch), np.sin(pitch), np.cos(yaw) * np.cos(pitch)])
    right = np.cross(forward, (0, 1, 0)) / np.cos(pitch)
    sight = np.asarray(points, float) - target + distance * forward
    scale = size[1] / 2 / np.tan(np.radians(fov / 2)) / (sight @ forward)
    return np.stack(
        [size[0] / 2 + scale * (sight @ right), size[1] / 2 - scale * (sight @ np.cross(right, forward))], -1
    )


def scene(easel, settings, code=SKY, source="../sky.cu", **arrays):
    """A plugin whose inputs are the arrays. A list of points is a picture of one row.

    Tests share the default source, so that it is compiled once.
    """
    inputs = ""
    for key, array in arrays.items():
        array = np.asarray(array, np.float32)
        np.save(easel.folder / f"{key}.npy", array[None] if array.ndim == 2 else array)
        inputs += f'\n[inputs.{key}]\nfile = "{key}.npy"'
    if not (easel.folder / source).exists():
        easel.write(source, code)
    return easel.write("scene.toml", f'source = "{source}"\nsize = {list(SIZE)}\n{settings}{inputs}')


def draw(easel, plugin, flags=""):
    return easel.render(plugin, flags, "out.png")[..., :3]


def covered(picture):
    return (picture != BACKGROUND).any(axis=-1)


def sheet(columns, rows, depth):
    """A grid from -0.8 to 0.8 in x and -0.5 to 0.5 in y, at z = depth(x, y)."""
    x, y = np.meshgrid(np.linspace(-0.8, 0.8, columns), np.linspace(-0.5, 0.5, rows))
    return np.stack([x, y, depth(x, y)], -1)


def lambert(normal):
    return 255 * (0.4 + 0.6 * np.maximum(normal @ np.array([-1, 2, 2]) / 3 / np.linalg.norm(normal, axis=-1), 0))


def test_points_land_where_the_camera_projects_them_in_their_colors(easel):
    camera = {"target": (0.2, -0.1, 0.3), "distance": 4, "yaw": 35, "pitch": 20, "fov": 50}
    random = np.random.default_rng(1)
    points = random.uniform(-1, 1, (40, 3))
    points = points[(np.abs(project(points, **camera) % 1 - 0.5) < 0.4).all(axis=1)][:12]
    colors = random.integers(60, 256, (12, 3))
    unseen = [(np.nan, 0, 0), (0, np.inf, 0), (5, 3, 7)]
    settings = """camera = { target = [0.2, -0.1, 0.3], distance = 4, yaw = 35, pitch = 20, fov = 50 }
        params = { shown = 15 }
        draws = [{ points = "p", colors = "c", count = "shown" }]"""
    plugin = scene(easel, settings, p=[*points, *unseen], c=[*colors / 255, *np.ones((3, 3))])
    for shown in (15, 5, 0):
        expected = np.full((SIZE[1], SIZE[0], 3), BACKGROUND)
        column, row = project(points, **camera)[:shown].astype(int).T
        expected[row, column] = colors[:shown]
        assert np.array_equal(draw(easel, plugin, f"--set shown={shown}"), expected)
    assert "no argument takes" not in easel.stderr
    assert np.array_equal(easel.render(plugin), np.full((SIZE[1], SIZE[0], 3), np.float32([0, 0, 0.2])))


def test_a_point_is_a_disc_of_its_size(easel):
    plugin = scene(easel, 'params = { r = 5.5 }\ndraws = [{ points = "p", point_size = "2 * r" }]', p=[(0, 0, 0)])
    y, x = np.mgrid[: SIZE[1], : SIZE[0]]
    assert np.array_equal(covered(draw(easel, plugin)), np.hypot(x - 48, y - 30) < 5.5)


@pytest.mark.parametrize(
    ("blend", "expected"), [("none", (255, 0, 0)), ("alpha", (61, 102, 18)), ("add", (102, 102, 51))]
)
def test_the_nearer_point_hides_the_farther_unless_they_blend(easel, blend, expected):
    settings = f'draws = [{{ points = "p", colors = "c", blend = "{blend}" }}]'
    plugin = scene(easel, settings, p=[(0, 0, 1), (0, 0, -1)], c=[(1, 0, 0, 0.4), (0, 1, 0, 0.4)])
    assert np.abs(draw(easel, plugin)[30, 48] - expected).max() <= 1


@pytest.mark.parametrize("format", ["rgb8", "bgra8", "rgba16", "rgba16f"])
def test_a_plugin_that_only_draws_takes_colors_of_any_format(easel, format):
    code = """
        __device__ float3 place(int at) { return {at - 1.0f, 0, 0}; }
        __device__ float3 paint(int at) { return {1, 0.2f * at, 0}; }"""
    settings = f"""buffers = {{ p = {{ size = [3] }}, c = {{ size = [3], format = "{format}" }} }}
        passes = [{{ kernel = "place", target = "p" }}, {{ kernel = "paint", target = "c" }}]
        draws = [{{ points = "p", colors = "c" }}]"""
    picture = draw(easel, scene(easel, settings, code, "paint.cu"))
    assert picture[picture.any(axis=-1)].tolist() == [[255, 0, 0], [255, 51, 0], [255, 102, 0]]
    assert "warning" not in easel.stderr


MESH = 'draws = [{ mesh = "m" }]'


@pytest.mark.parametrize("order", [1, -1])
def test_a_mesh_covers_its_outline_and_is_lit_on_either_side(easel, order):
    grid = sheet(5, 3, lambda x, y: 0.5 * x - 0.3 * y)
    picture = draw(easel, scene(easel, MESH, m=grid[:, ::order]))
    corners = project(grid[[0, 0, -1, -1], [0, -1, -1, 0]])
    y, x = np.mgrid[: SIZE[1], : SIZE[0]] + 0.5
    edges = zip(corners, np.roll(corners, -1, axis=0) - corners, strict=True)
    inside = np.min([((x - a[0]) * d[1] - (y - a[1]) * d[0]) / np.hypot(*d) for a, d in edges], axis=0)
    assert (inside > 0.1).sum() > 900
    assert np.abs(picture[inside > 0.1] - lambert(np.array([-0.5, 0.3, 1]))).max() <= 1
    assert not covered(picture)[inside < -0.1].any()


def test_a_curved_mesh_is_shaded_smoothly_and_has_holes_where_it_is_not_finite(easel):
    grid = sheet(9, 7, lambda x, y: -0.5 * x * x)
    x = np.linspace(-0.55, 0.55, 23)
    column, row = project(np.stack([x, 0 * x, -0.5 * x * x], -1)).astype(int).T
    whole = draw(easel, scene(easel, MESH, m=grid))
    assert np.abs(whole[row, column, 0] - lambert(np.stack([x, 0 * x, 1 + 0 * x], -1))).max() <= 3
    grid[3, 6] = np.nan
    lost = covered(whole) & ~covered(draw(easel, scene(easel, MESH, m=grid)))
    # Six triangles meet at a vertex: three cells of 0.2 by 1/6, at about 24 pixels a unit.
    assert lost[30, 57] and 45 < lost.sum() < 70


def test_a_mesh_hides_later_points_behind_it(easel):
    settings = 'draws = [{ mesh = "m" }, { points = "p", colors = "c" }]'
    points = [(0.3, 0.1, 0.1), (-0.3, 0.1, -0.1)]
    picture = draw(easel, scene(easel, settings, m=sheet(2, 2, lambda x, y: 0 * x), p=points, c=[RED, GREEN]))
    column, row = project(points).astype(int).T
    assert picture[row, column].tolist() == [[255, 0, 0], [204, 204, 204]]


def test_opencl_draws_over_its_screen(tmp_path):
    easel = Easel(tmp_path, "opencl")
    if "ok" not in next(line for line in easel.run("doctor", DISPLAY="").splitlines() if "backend opencl" in line)[:2]:
        pytest.skip("there is no OpenCL device")
    code = "float3 pixel(int2 at) { return (float3)(0, 0, 0.2f); }"
    picture = draw(
        easel, scene(easel, 'draws = [{ points = "p", colors = "c" }]', code, "s.cl", p=[(0, 0, 0)], c=[RED])
    )
    assert covered(picture).sum() == 1 and picture[30, 48].tolist() == [255, 0, 0]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ('point = "stars"', '"points"'),
        ('points = "star"', '"stars"'),
        ("points = 3", "a buffer's name"),
        ('points = "flat"', '"flat" is rg32f; points must be rgb32f or rgba32f'),
        ('mesh = "stars"', '"stars" is 1D'),
        ('mesh = "line"', "2x2 or more"),
        ('mesh = "line", points = "stars"', "either"),
        ('mesh = "line", count = 2', "is for points"),
        ('points = "stars", blend = "ad"', '"add"'),
        ('points = "stars", colors = "flat"', "colors must be rgb or rgba"),
        ('points = "stars", colors = "line"', 'size = "stars.size"'),
        ('points = "stars", count = "stars.width + 1"', "room for 0 to 4"),
        ('points = "stars", point_size = -1', "0 to 255"),
    ],
)
def test_a_wrong_draw_is_refused_at_its_line(cpu, setting, message):
    settings = f"""draws = [{{ {setting} }}]
        [buffers]
        stars = {{ size = [4], format = "rgb32f" }}
        flat = {{ size = [4], format = "rg32f" }}
        line = {{ size = [5, 1], format = "rgb32f" }}"""
    error = cpu.refuses(scene(cpu, settings))
    assert "scene.toml:3: " in error and message in error


def test_written_settings_keep_the_draws_and_a_preset_keeps_the_camera(cpu):
    plugin = scene(
        cpu, '[[draws]]\npoints = "p"\npoint_size = 3\n[[draws]]\npoints = "q"', p=[(0, 0, 0)], q=[(1, 0, 0)]
    )
    (cpu.folder / "written.toml").write_text(cpu.run("info", plugin, "--backend", "cpu", "--toml"))
    assert covered(draw(cpu, "written.toml", "--save-preset preset.toml")).sum() == 10
    assert "distance" in (cpu.folder / "preset.toml").read_text()


def window_shows_what_render_saves(easel, display, path):
    code = """
        __device__ float3 pixel(float2 uv) { return {0, uv.y, 0.2f}; }
        __device__ float3 place(float2 uv, int frame) { return {uv.x - 0.5f, uv.y - 0.1f * frame, uv.x * uv.y}; }"""
    settings = """size = [512, 512]
        buffers = { p = { size = [9, 7] } }
        passes = [{ kernel = "pixel" }, { kernel = "place", target = "p" }]
        draws = [{ mesh = "p", colors = "p" }, { points = "p", point_size = 7, blend = "add" }]"""
    plugin = easel.write("moving.cu", code, settings)
    saved = draw(easel, plugin, "--frames 5")
    assert (saved == 255).all(axis=-1).sum() > 500
    flags = ["--backend", easel.backend, "--present", path, "--frames", 5, "--screenshot", "shot.png"]
    easel.run(plugin, *flags, DISPLAY=display, EASEL_GL_DEBUG="1")
    shot = read_picture(easel.folder / "shot.png")[..., :3]
    # The picture's top left corner is the first pixel of its colour.
    row, column = np.argwhere((shot == saved[0, 0]).all(axis=-1))[0]
    assert np.array_equal(shot[row : row + 512, column : column + 512], saved)


@pytest.mark.window
def test_the_window_shows_what_render_saves(cpu, display):
    window_shows_what_render_saves(cpu, display, "copy")


@pytest.mark.gpu
@pytest.mark.window
@pytest.mark.parametrize("path", ["surface", "pbo", "copy"])
def test_every_path_shows_what_render_saves(cuda, display, path):
    window_shows_what_render_saves(cuda, display, path)


def test_a_disc_whose_centre_is_outside_the_picture_is_drawn_as_far_as_it_reaches(easel):
    point = [[2.05, 0.1, 0]]
    column, row = project(point)[0]
    assert column > SIZE[0] + 1
    x, y = np.meshgrid(np.arange(SIZE[0]) + 0.5, np.arange(SIZE[1]) + 0.5)
    disc = np.hypot(x - column, y - row) < 10
    drawn = covered(draw(easel, scene(easel, 'draws = [{ points = "stars", point_size = 20 }]', stars=point)))
    assert disc.sum() > 100 and (drawn != disc).sum() <= 2


def test_nbody_conserves_momentum_and_energy(easel):
    def state(frames):
        flags = f"--size 16x16 --set bodies=1000 --set sources=200 --set speed=0.6 --frames {frames} --buffer"
        bodies, velocity = (
            easel.render("nbody", f"{flags} {name}")[:200].astype(float) for name in ("positions", "velocities")
        )
        place, mass = bodies[:, :3], bodies[:, 3]
        apart = np.sqrt(((place[:, None] - place) ** 2).sum(axis=-1) + 0.2**2)
        kinetic = mass @ (velocity**2).sum(axis=1) / 2
        return mass @ velocity, kinetic, kinetic - np.triu(np.outer(mass, mass) / apart, 1).sum()

    (momentum, kinetic, energy), (later_momentum, later_kinetic, later_energy) = state(1), state(400)
    assert later_kinetic > 1.5 * kinetic
    assert np.abs(later_momentum - momentum).max() < 1e-5
    assert later_energy == pytest.approx(energy, rel=1e-3)


def test_one_ocean_wave_is_a_trochoid_with_the_deep_water_frequency(easel):
    flags = "--size 64x36 --set detail=96 --set waves=1 --set wavelength=30 --set wind=40 --time 1.7 --buffer surface"
    rest, moved = (easel.render("ocean", f"{flags} --set steepness={steepness}")[48:] for steepness in (0, 0.1))
    k = 2 * np.pi / 30
    travel = np.array([np.cos(np.radians(40)), 0, np.sin(np.radians(40))])
    phase = (k * rest @ travel - np.sqrt(9.81 * k) * 1.7)[..., None]
    assert np.ptp(phase) > 2 * np.pi and not rest[..., 1].any()
    assert np.abs(moved - rest - 0.1 / k * (np.cos(phase) * (0, 1, 0) - np.sin(phase) * travel)).max() < 1e-4
