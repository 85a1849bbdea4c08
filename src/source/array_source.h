#pragma once

#include "easel/viewer.h"
#include "source/batch.h"
#include "source/mailbox.h"
#include "source/source.h"

namespace easel::source {

/// A program's own arrays and variables. The program posts copies at its own pace, and never waits for the viewer.
class ArraySource final : public Source {
public:
    ArraySource();
    ~ArraySource() override;

    // As Viewer::show. They throw Error.
    void show(std::string_view name, const View& view, CUstream_st* stream, const PictureOptions& options,
              std::span<const BatchAxis> batch = {}, bool tiles = false);
    /// `look` has all but the memory.
    void show(std::string_view name, const Shape& look, const View& positions, const std::optional<View>& colors,
              CUstream_st* stream);
    void wait_for_copy(std::string_view name);
    void remove(std::string_view name);
    [[nodiscard]] bool has(std::string_view name) const;
    [[nodiscard]] bool wants_picture() const;
    /// Lends the last thing shown under that name, once its copy has arrived: each tile in turn. Throws Error.
    void lend_picture(std::string_view name, const std::function<void(const Picture&)>& use);

    /// Adds a control, or brings it up to date. If the user has changed it since the last call, `value` gets theirs,
    /// and it returns true. Throws Error past the limit.
    bool exchange(plugin::Param control, plugin::Numbers& value);
    void set_text(std::string_view label, std::string_view value);
    /// As Viewer::plot.
    void plot(std::string_view label, std::optional<double> x, double value, bool is_log);

    /// Starts a turn of the program's loop, and returns whether that turn is paused. If it `waits`, none is.
    bool next_turn(bool waits);
    /// Ends any wait, now and later.
    void release();

    [[nodiscard]] Pointer read_pointer();
    [[nodiscard]] unsigned read_keys();
    [[nodiscard]] Orbit read_camera();
    void set_camera(const Orbit& camera);

    void point(const Pointing& pointing) override;
    void find_home() override;

private:
    struct Entry {
        std::string name;
        bool is_shape = false;
        Mailbox mailbox;
        // The program sets these, under the lock.
        PictureOptions options;
        BatchSliders sliders;
        Shape look;
        std::optional<int> cuda_device;
        // The source's thread has these.
        std::vector<NamedPicture> ready;
        std::optional<std::array<ValueRange, 3>> bounds;
    };

    /// What decides how the arrays look, apart from their contents.
    struct Looks {
        std::map<std::string, PictureSettings, std::less<>> pictures;
        std::map<std::string, BatchSliders::Choice, std::less<>> batches;
        std::string inspected;
        int inspected_tile = 0;
        std::optional<Orbit> camera;
        Extent window;
        std::uint64_t revision = 0;
        std::uint64_t homings = 0;
        friend bool operator==(const Looks&, const Looks&) = default;
    };

    struct Control {
        plugin::Numbers given;  ///< By the program, last time.
        plugin::Numbers shown;  ///< In the panel, then.
    };

    void post(std::string_view name, std::span<const engine::Array> arrays, CUstream_st* stream,
              const std::optional<Shape>& look, const PictureOptions& options, std::span<const BatchAxis> batch,
              bool tiles);
    /// Needs the lock. Throws Error if there is none.
    [[nodiscard]] std::shared_ptr<Entry> shown_as(std::string_view name) const;
    [[nodiscard]] std::shared_ptr<Entry> entry_for(std::string_view name, bool is_shape);
    void describe_again();
    void warn_of_hidden_values();
    void note_reading(bool& what);

    // Sampling, in array_sampling.cpp.
    [[nodiscard]] Looks looks() const;
    [[nodiscard]] double rest_ms() override;
    void work(Lock& lock) override;
    [[nodiscard]] bool sample(const Looks& now, bool is_same_look);
    void prepare(Entry& entry, const Looks& now, const PictureSettings& settings);
    void add_scene(const Looks& now);

    // Under the lock.
    Description description_;
    std::vector<std::shared_ptr<Entry>> entries_;
    std::uint64_t revision_ = 0;
    std::uint64_t homings_ = 0;
    std::map<std::string, Control, std::less<>> variables_;
    std::optional<Stopwatch> since_show_;
    bool is_released_ = false;
    bool has_own_camera_ = false;
    int inspected_tile_ = 0;  ///< The one that the pointer was last over.
    Pointer pointer_;
    std::optional<Pointer> unread_press_;
    unsigned keys_ = 0;
    unsigned unread_keys_ = 0;
    Looks shown_looks_;

    // The source's thread has these.
    std::vector<std::shared_ptr<Entry>> sampled_;
    std::vector<Shape> shapes_;
    Stopwatch since_work_;
};

}  // namespace easel::source
