#pragma once

#include "control/canvas.h"
#include "control/line_profile.h"
#include "control/rate_meter.h"
#include "control/readout.h"
#include "control/reporter.h"
#include "control/tiles.h"
#include "figure/drawing.h"
#include "source/state_file.h"

namespace easel::control {

/// A viewer's sources as one model, which the window and the page only draw: one set of controls, one transport, and
/// one picture, in which several may be tiled. It belongs to the front end's thread.
class Session {
public:
    /// An empty title is the first plugin's. `fps` is for Source::start.
    Session(std::string title, std::shared_ptr<Log> log, double fps);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    /// Called from any thread when there is something new to show.
    Notifier on_news;

    /// Starts a source, and shows it from the next refresh on. Any thread may call it. Throws Error.
    void add(std::shared_ptr<source::Source> source);
    /// Stops one, and forgets it at the next refresh. Any thread may call it.
    void remove(const std::shared_ptr<source::Source>& source);
    /// Stops every source, and forgets it.
    void clear();
    /// Counts the times that it has been cleared.
    [[nodiscard]] int generation() const { return generation_; }

    /// How the user was looking at a source that was alone: what is not among its own controls.
    struct Viewpoint {
        std::string selected;
        bool keeps_inspecting = false;
        Tiles tiles;
    };
    [[nodiscard]] Viewpoint viewpoint() const;
    /// That source must be alone again, and the session refreshed.
    void return_to(Viewpoint viewpoint);

    /// Brings up to date all that the const members give.
    void refresh();
    /// Logs the notes and errors that are new.
    void report();
    [[nodiscard]] Log& log() const { return *log_; }
    [[nodiscard]] double fps() const { return fps_; }

    /// Those of the first plugin, or else of the first source; with the errors, warnings, texts and plots of all.
    [[nodiscard]] const source::Status& status() const { return status_; }
    [[nodiscard]] const source::Controls& controls() const { return members_[lead_].controls; }
    /// Of all the sources together. A control or picture has its source's name added where it would not be unique.
    [[nodiscard]] const source::Description& description() const { return description_; }
    [[nodiscard]] bool is_loaded() const { return status_.description != nullptr; }
    [[nodiscard]] std::string title() const;
    /// For screenshots and recordings.
    [[nodiscard]] std::string file_stem() const;

    // A parameter must be one of the description's.
    [[nodiscard]] const plugin::Numbers& value_of(const plugin::Param& param) const;
    void set_param(const plugin::Param& param, plugin::Numbers value);
    void reset_param(const plugin::Param& param);
    void reset_params();
    /// Presets are the first plugin's; without one, the folder is empty. They throw Error.
    [[nodiscard]] std::filesystem::path preset_folder() const;
    /// Returns what to tell the user.
    std::string load_preset(const std::filesystem::path& file);
    void save_preset(const std::filesystem::path& file) const;
    [[nodiscard]] std::string preset_text() const;

    /// Whether the transport acts on anything.
    [[nodiscard]] bool can_pause() const;
    [[nodiscard]] bool can_reset() const { return status_.has_clock && controls().follows_transport; }
    [[nodiscard]] bool is_playing() const;
    void set_playing(bool playing);
    void step();
    void reset();
    void set_speed(double speed);
    [[nodiscard]] plugin::Rate rate() const;
    void set_rate(plugin::Rate rate);
    /// Plays until so many frames have run since the start, or with 0 for ever. Throws Error for what is no count,
    /// and if more have run already; it then pauses there after a reset.
    void run_to(double frames);
    /// As measured of late.
    [[nodiscard]] double frames_per_second() const { return frame_meter_.per_second(); }
    [[nodiscard]] double pictures_per_second() const { return picture_meter_.per_second(); }
    /// Pauses at `time`.
    void scrub(double time);
    void profile(bool enabled);
    void tune();
    [[nodiscard]] bool specializes() const;
    void set_specializing(bool enabled);
    /// Which build runs, as a few words; empty unless it specializes.
    [[nodiscard]] std::string_view specializing_text() const;

    /// The room that there is for the pictures, in pixels.
    void set_window(Extent size);
    /// There is no room yet: a plugin that runs free does not wait for it, and takes its default size.
    void do_without_window();
    /// The front end has ended: the plugins play no more.
    void lose_window();
    /// Starts again a plugin that keeps its resolution, so that it takes the one that has just been set.
    void refit();

    // The inspector works on one of the description's pictures.
    [[nodiscard]] int selected() const;
    void select(int picture);
    /// While it is on, the status has a snapshot of that picture, and a plugin shows it in place of its screen.
    void set_inspecting(bool inspecting);
    /// Whether the user wants that to go on while the inspector is out of sight. It ends when the session is cleared.
    [[nodiscard]] bool keeps_inspecting() const { return keeps_inspecting_; }
    void keep_inspecting(bool keeps) { keeps_inspecting_ = keeps; }
    [[nodiscard]] source::PictureSettings settings() const;
    void set_settings(const source::PictureSettings& settings);
    /// Where the pointer was last over that picture, as fractions of it.
    [[nodiscard]] Tiles::Point inspected_position() const { return inspected_position_; }

    // The figure, in session_figure.cpp.
    /// The room to leave around the picture, for its axes and colour bar.
    [[nodiscard]] figure::Margins margins() const;
    /// For a picture that is fitted into `area`, which has those margins around it.
    [[nodiscard]] figure::Drawing drawing(Extent area, double line_pixels) const;
    /// While it is shown, a drag on the inspected picture draws it, or moves an end.
    void show_profile_line(bool shown);
    [[nodiscard]] std::optional<LineProfile> line_profile() const;

    // The results, in session_results.cpp. The state and the measures are the first plugin's. They block for a frame
    // that is under way, and throw Error.
    void save_state(const std::filesystem::path& file);
    /// The same in memory. It refuses one that is larger than that.
    [[nodiscard]] source::CapturedState capture_state(std::size_t most_bytes);
    /// Pauses there. Returns what to tell the user.
    std::string load_state(const std::filesystem::path& file);
    /// The same for Controls::offered_state.
    std::string load_offered_state();
    void decline_offered_state();
    [[nodiscard]] bool has_measures() const;
    [[nodiscard]] std::string measures_csv() const;
    /// The whole of a plugin's buffer, or the slice of an array that is shown.
    [[nodiscard]] HostArray inspected_values(std::size_t most_bytes = SIZE_MAX) const;

    // The pointer, in session_pointer.cpp. Positions are fractions of what the front end shows.
    void handle_pointer(const PointerEvent& given);
    /// What a drag does, as a sentence; empty if there is no picture.
    [[nodiscard]] std::string navigation_help() const;
    [[nodiscard]] bool can_undo() const;
    void undo_navigation();
    void navigate_home();
    /// Two corners of the box being dragged.
    [[nodiscard]] std::optional<std::array<double, 4>> box() const;

    // The picture, in session_picture.cpp.
    /// Where a front end takes pictures. Each is on loan for the call, with its device current.
    struct Outlets {
        std::function<void(const Picture&)> show;
        /// Draws a picture with its geometry, for a canvas.
        std::function<HostArray(const Picture&)> flatten;
        /// If there is a canvas: gets the tile that was last used, at its own size, and whether it is a new frame.
        std::function<void(const Picture&, bool is_new)> keep;
    };
    /// Takes what is new from every source, and lets them go on. Returns whether there was anything to show.
    bool take_picture(const Outlets& outlets, double patience_ms = 0);
    /// How often there was.
    [[nodiscard]] std::int64_t pictures_taken() const { return pictures_taken_; }
    [[nodiscard]] bool has_canvas() const { return tiles_.need_canvas(); }
    [[nodiscard]] bool has_picture() const { return !tiles_.all().empty(); }
    /// Has the next `take_picture` show everything again.
    void repaint();

    struct Label {
        std::string text;
        Tiles::Point corner{};
        double width = 1;  ///< Of its cell, as a fraction too.
    };
    [[nodiscard]] std::vector<Label> labels() const;

    /// Has `take_picture` read the value at a position, for each of any number of pointers.
    void watch_value(std::uint64_t pointer, std::optional<Tiles::Point> position);
    [[nodiscard]] std::optional<Reading> value_under(std::uint64_t pointer) const;

private:
    struct Member {
        std::shared_ptr<source::Source> source;
        source::Status status;
        source::Controls controls;
        Reporter reporter;
        bool needs_painting = false;
    };

    /// Where a control or a picture of the description comes from.
    struct Origin {
        int member = 0;
        std::string name;
        friend bool operator==(const Origin&, const Origin&) = default;
    };

    struct Watch {
        Tiles::Point position{};
        bool has_moved = true;
        std::optional<Reading> reading;
    };

    /// Needs the lock. Returns whether there were any.
    bool forget_removed();
    void read_members(bool is_described_anew);
    void merge_descriptions();
    void merge_statuses();
    void measure_rates();
    void edit(int member, const std::function<void(source::Controls&)>& change);
    void for_each_played(const std::function<void(int member)>& act);
    [[nodiscard]] const Origin& origin_of(const plugin::Param& param) const;
    [[nodiscard]] std::string name_of(int member, const std::string& picture) const;
    void follow_inspection();

    [[nodiscard]] bool zooms(const Tile& tile) const;
    [[nodiscard]] Navigable navigable(int tile) const;
    [[nodiscard]] const Tile* active_tile() const;
    /// Lets `move` change where the active tile is, and passes that on if it returns true.
    void navigate(const std::function<bool(Navigator&, Place&)>& move);
    void point_sources(const PointerEvent& event, int tile);
    /// Null unless it has axes or a label, and so room all around.
    [[nodiscard]] const figure::Legend* legend_in_margins() const;
    /// The tile that has the profile's line, or -1.
    [[nodiscard]] int profiled_tile() const;
    /// Returns whether the event was for that line.
    bool drag_profile_line(const PointerEvent& event);

    bool take_frame(int member, source::Frame frame, bool is_new, const Outlets& outlets);
    void read_values(int member, source::Frame frame);

    std::string title_;
    std::shared_ptr<Log> log_;
    double fps_;
    std::mutex mutex_;
    std::vector<std::shared_ptr<source::Source>> added_;
    std::vector<std::shared_ptr<source::Source>> removed_;

    std::vector<Member> members_;
    int lead_ = 0;
    int generation_ = 0;
    source::Status status_;
    source::Description description_;
    std::vector<Origin> param_origins_;
    std::vector<Origin> picture_origins_;

    std::optional<Origin> selected_;
    bool is_inspecting_ = false;
    bool keeps_inspecting_ = false;
    Tiles::Point inspected_position_{0.5, 0.5};
    std::optional<ProfileLine> profile_line_;
    std::optional<int> dragged_end_;

    Tiles tiles_;
    int active_ = 0;  ///< The tile that was last clicked, scrolled or selected.
    bool is_dragging_ = false;
    std::int64_t pictures_taken_ = 0;
    Stopwatch clock_;
    RateMeter frame_meter_;
    RateMeter picture_meter_;
    Canvas canvas_;
    Extent canvas_size_;  ///< Empty until it has been cleared for the present tiles.
    std::map<std::uint64_t, Watch> watches_;
};

}  // namespace easel::control
