#pragma once

#include <array>
#include <bit>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "easel/display.h"
#include "easel/kernel/input.h"
#include "easel/orbit.h"
#include "easel/relay.h"
#include "easel/view.h"

namespace easel {

class Plugin;
struct Camera;

namespace detail {
struct ViewerSetup;
}

enum class ViewerKind : std::uint8_t {
    automatic,  ///< A window if one can be opened; otherwise a browser.
    window,
    browser,
};

struct ViewerOptions {
    ViewerKind kind = ViewerKind::automatic;
    Extent size{1280, 720};  ///< Of the window.
    double fps = 60;         ///< The most pictures that are shown in a second, from 1 to 240.
    bool vsync = true;
    /// If not, `is_open` never waits, and the program asks `is_paused`.
    bool waits_while_paused = true;
    /// For a browser: the address and port to listen on. -1 is the first free port from 8750, and 0 is any.
    std::string listen = "127.0.0.1";
    int port = -1;
    /// With one, the page goes through it, and there is neither a window nor a port.
    std::optional<Relay> relay{};
    /// The address at which a proxy offers the page, such as "https://hub.example.org/user/me/proxy/8750/". With
    /// one, `automatic` is a browser.
    std::string public_url{};
};

/// What a drag on a picture does.
enum class Drag : std::uint8_t {
    automatic,  ///< It orbits if the program reads the camera and shows no geometry; otherwise it pans.
    pan,
    orbit,
};

/// How a picture is shown until the user chooses otherwise.
struct PictureOptions {
    Colormap colormap = Colormap::grey;  ///< Any but grey shows the first channel alone.
    /// As the values are stored. If its ends are equal, it is automatic: all that unsigned 8- and 16-bit channels can
    /// hold, 0..1 for colour in floats, and otherwise from the least finite value to the greatest.
    ValueRange range{0, 0};
    Tonemap tonemap = Tonemap::none;
    bool flip = false;           ///< Row 0 at the bottom.
    std::optional<int> slice{};  ///< Of a volume; without it, the middle one.
    Drag drag = Drag::automatic;
    std::string caption{};  ///< Shown after its name.
    /// The range is logarithmic. If it is automatic, it starts at the least value above zero.
    bool log = false;
    /// The colour bar's. This and the axes are drawn beside a picture that is alone in the viewer.
    std::string label{};
    std::optional<Axes> axes{};
    friend bool operator==(const PictureOptions&, const PictureOptions&) = default;
};

/// Pictures of one size, along any number of axes. Each axis gets a slider.
struct Batch {
    View first;                   ///< It must be 2D.
    std::vector<BatchAxis> axes;  ///< The slowest first, as in the shape of a C array.
    bool tiles = false;           ///< Those along the last axis are shown side by side, 64 at a time.
};

struct Points {
    View positions;                ///< Three or four floats each, starting with x, y and z.
    std::optional<View> colors{};  ///< One each: three or four floats, halves or unsigned bytes. Without them, white.
    float size = 2;                ///< In pixels.
    Blend blend = Blend::none;
};

/// A 2D grid of positions, joined into a lit surface.
struct Mesh {
    View positions;
    std::optional<View> colors{};
    Blend blend = Blend::none;
};

struct Pointer {
    bool present = false;  ///< It is over a picture, or a drag began on one. If not, the rest is empty.
    std::string picture{};
    /// In that picture's elements, whatever the zoom: element (i, j) reaches from i to i + 1 and from j to j + 1. They
    /// never leave the picture: a drag stops at its edge.
    double x = 0;
    double y = 0;
    unsigned buttons = 0;  ///< The bits of easel::button.
    int tile = 0;          ///< Over a tiled batch, its place along the last axis.
};

enum class Scale : std::uint8_t { linear, log };

/// Shows a program's arrays and plugins, in a window or a browser, with controls for its variables.
///
/// It runs on threads of its own, so it stays responsive whatever the program does. It changes nothing of the
/// program's: no signal handler, stream, current device or GL context. Use it from one thread at a time. Every member
/// throws Error for bad input. Once the user has left, all of them still work, and nothing more is seen.
///
/// For tests: with EASEL_FRAMES=N in the environment, `is_open` is true N times, and `wait` returns at once.
class Viewer {
public:
    /// Opens a window; or prints a browser's address on standard error.
    explicit Viewer(const std::string& title, const ViewerOptions& options = {});
    explicit Viewer(detail::ViewerSetup setup);
    Viewer(Viewer&& other) noexcept;
    Viewer& operator=(Viewer&& other) noexcept;
    ~Viewer();

    /// Call it once for each turn of the loop. False once the user has left. While the user has paused, it waits for
    /// Play or Step.
    [[nodiscard]] bool is_open();
    /// Whether the turn that `is_open` began is paused; see ViewerOptions::waits_while_paused.
    [[nodiscard]] bool is_paused() const;
    /// Blocks until the user leaves.
    void wait();
    /// Says that the loop is over, so Play and Step are now for the plugins that it stepped. `wait` says so itself.
    void end_loop();
    /// Blocks until the user leaves, for so long at most. Returns whether they have left.
    bool wait_for(double seconds);
    /// Leaves, as the user would, and finishes any recording. Blocks.
    void close();
    /// The browser's address; empty for a window.
    [[nodiscard]] const std::string& address() const;
    /// A second one, for others who may watch but not steer.
    [[nodiscard]] const std::string& view_only_address() const;

    /// Copies a view and returns, so the very next launch may overwrite or free it. Device memory is copied on
    /// `stream`, without waiting. Host memory is copied at once; if it is pinned, after waiting for `stream`. Each name
    /// is one picture, and keeps the last thing that it was given.
    void show(std::string_view name, const View& view, CUstream_st* stream = nullptr,
              const PictureOptions& options = {});
    void show(std::string_view name, const View& view, const PictureOptions& options) {
        show(name, view, nullptr, options);
    }
    /// All of a batch is copied, so its sliders work while the program rests.
    void show(std::string_view name, const Batch& batch, CUstream_st* stream = nullptr,
              const PictureOptions& options = {});
    /// All points and meshes are drawn in one scene, under the orbit camera. To show no points is to remove them.
    void show(std::string_view name, const Points& points, CUstream_st* stream = nullptr);
    void show(std::string_view name, const Mesh& mesh, CUstream_st* stream = nullptr);
    /// From now on shows the plugin's screen and controls, and reloads it on each save. It plays by itself, unless the
    /// program steps it. A plugin can be in one viewer at a time.
    void show(Plugin& plugin);
    /// Blocks until the last `show` of that name has made its copy. It is for memory that may next be written or freed
    /// out of that stream's order.
    void wait_for_copy(std::string_view name);
    /// A plugin's name is its file's, without the extension.
    void remove(std::string_view name);
    void remove(Plugin& plugin);

    /// For a loop too tight to copy at every turn: whether a picture shown now would be seen.
    [[nodiscard]] bool wants_picture() const;
    /// The last thing shown under that name, as the viewer colours it: RGBA8 with the top row first, and one pixel for
    /// each element. Tiles are joined in rows, as many across as make a square. For points or a mesh, it is their
    /// scene; for a plugin, Plugin::picture. Blocks.
    [[nodiscard]] HostArray picture(std::string_view name);

    /// The first call with a label adds the control. Each call gives the variable what the user has chosen since the
    /// last, and returns whether there was anything; or else shows the variable. It is touched only during the call.
    bool slider(std::string_view label, float& value, double min, double max, Scale scale = Scale::linear);
    bool slider(std::string_view label, double& value, double min, double max, Scale scale = Scale::linear);
    bool slider(std::string_view label, int& value, int min, int max, Scale scale = Scale::linear);
    bool checkbox(std::string_view label, bool& value);
    bool choice(std::string_view label, int& index, const std::vector<std::string>& choices);
    /// Red, green and blue, from 0 to 1.
    bool color(std::string_view label, std::array<float, 3>& value);
    bool button(std::string_view label);
    /// A line of the panel, which keeps the last value for each label.
    void text(std::string_view label, std::string_view value);
    void text(std::string_view label, double value);
    /// Adds a value to the panel's chart of that label, one step to the right of the last.
    void plot(std::string_view label, double value, Scale scale = Scale::linear);
    /// The same at an x of the program's. One that is less than the last starts the chart again.
    void plot(std::string_view label, double x, double value, Scale scale = Scale::linear);
    /// A line for the Log tab.
    void log(std::string_view line);

    /// Has `draw` called in the window's Controls tab, where it may use Dear ImGui. It runs on the viewer's thread, so
    /// guard what it shares, and keep that alive until `close`, or until it is replaced. A browser leaves it out.
    /// What it throws closes the viewer, and is thrown again by `is_open`, `wait` or `close`.
    void set_widgets(std::function<void()> draw);

    /// A click or a key that came and went since the last call counts as held, once. Once the program has asked for the
    /// pointer, the left button is the program's and the middle one pans; once it has asked for the keys, so is Space.
    [[nodiscard]] Pointer pointer();
    /// The bits of easel::key.
    [[nodiscard]] unsigned keys();
    /// The camera that the user turns.
    [[nodiscard]] Orbit orbit();
    /// The same as an easel::Camera, for a kernel; include <easel/kernel/camera.h>.
    template <class KernelCamera = Camera>
    [[nodiscard]] KernelCamera camera() {
        return std::bit_cast<KernelCamera>(camera_numbers());
    }
    /// Moves the camera, and its home. Without it, the camera starts with all the geometry in sight.
    void set_orbit(const Orbit& orbit);

private:
    [[nodiscard]] std::array<float, 17> camera_numbers();

    class Parts;
    [[nodiscard]] Parts& parts() const;
    std::unique_ptr<Parts> parts_;
};

}  // namespace easel
