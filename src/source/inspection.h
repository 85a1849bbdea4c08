// A picture's slice, channel, range and colour map, and the values behind it. They are decided here for every source.
#pragma once

#include "core/stopwatch.h"
#include "easel/host_array.h"
#include "source/side_streams.h"

namespace easel::source {

enum class RangeScale : std::uint8_t { linear, log, symmetric };
inline constexpr std::array range_scale_names{"linear", "log", "symmetric"};

[[nodiscard]] constexpr RangeScale scale_of(const Display& display) {
    if (display.log) return RangeScale::log;
    return display.symmetric ? RangeScale::symmetric : RangeScale::linear;
}

/// What the user has chosen for one picture. Whatever they have not chosen is as its source says.
struct PictureSettings {
    std::optional<int> slice;
    int channel = -1;  ///< -1 for all of them.
    std::optional<ValueRange> range;
    std::optional<Colormap> colormap;
    std::optional<RangeScale> scale;
    std::optional<int> contours;
    std::optional<bool> arrows;
    bool shows_legend = true;  ///< Its colour bar and axes.
    friend bool operator==(const PictureSettings&, const PictureSettings&) = default;
};

/// A 2D picture that is ready to be drawn.
struct NamedPicture {
    std::string name;
    Picture picture;
    /// The array that it shows. A long single row is folded, and may lose part of its last fold.
    Extent whole;
    int slice = 0;
    bool orbits = false;      ///< A drag turns the source's camera.
    bool has_values = false;  ///< Its elements are what the code computed, and worth reading out.
    bool may_shrink = false;  ///< If it is very large, it may be drawn at the viewer's resolution.
    std::string caption;
    int tile = 0;                                  ///< The tiles of a batch share a name, and count from 0.
    std::shared_ptr<const figure::Legend> legend;  ///< Null if it would be empty.
    int contours = 0;                              ///< As many as were asked for.
    bool may_have_arrows = false;
    bool shows_legend = true;
    /// Its colours stand for numbers, and not simply as grey from 0 to 1. This does not change with its values.
    bool needs_color_bar = false;

    [[nodiscard]] bool is_folded() const { return picture.layout.extent.width != whole.width; }
    [[nodiscard]] bool has_arrows() const { return legend && legend->arrows; }
    /// What has to be said of the part that is shown, such as "slice 3 of 0 to 7"; empty if it is the whole.
    [[nodiscard]] std::string part_text() const;
};

struct Statistics {
    double min = 0;  ///< Of the finite values, as stored.
    double max = 0;
    double least_above_zero = INFINITY;
    std::size_t nans = 0;
    std::size_t infinities = 0;
    std::array<float, 64> histogram{};  ///< From min to max.
};

/// A slice as it was at one frame.
struct Snapshot {
    NamedPicture of;  ///< Its memory is gone; `values` has a copy of the whole slice.
    PictureSettings settings;
    HostArray values;
    Statistics statistics;  ///< Of the displayed channel, or else of the colour channels together.

    [[nodiscard]] double unit() const { return unit_of(values.format()); }
    /// From the least value to the greatest, as the display counts them. Zero stays in the middle of a symmetric range,
    /// and of `coolwarm`.
    [[nodiscard]] ValueRange full_range() const;
};

/// A picture as its source has it, with any number of slices.
struct Offer {
    std::string_view name;
    Picture picture;
    int slice = 0;
    bool fits_range = false;  ///< Its range follows its finite values.
    bool may_fold = true;
    figure::Legend legend;  ///< Without its contours.
    int contours = 0;
    bool has_own_arrows = false;  ///< It is to be drawn as arrows too, if it has two channels.
};

/// Belongs to a source's thread.
class Inspector {
public:
    explicit Inspector(SideStreams& streams) : streams_(streams) {}

    /// Lays the user's settings over an offer. Blocks.
    [[nodiscard]] NamedPicture apply(const Offer& offer, const PictureSettings& settings);

    /// Renews the snapshot from what `apply` gave. That takes a download and two passes on the host, so a picture that
    /// `is_moving` gets it only a few times a second. Blocks.
    void follow(const NamedPicture& picture, const PictureSettings& settings, bool is_moving);
    void forget();
    [[nodiscard]] const std::shared_ptr<const Snapshot>& snapshot() const { return snapshot_; }
    /// How long until `follow` would take a picture that it has passed over; infinite if there is none.
    [[nodiscard]] double catches_up_in_ms() const;

private:
    [[nodiscard]] double due_in_ms() const;
    void settle_range(const Offer& offer, const PictureSettings& settings, Picture& picture);
    void add_legend(const Offer& offer, const PictureSettings& settings, NamedPicture& named);

    SideStreams& streams_;
    std::shared_ptr<const Snapshot> snapshot_;
    Stopwatch since_snapshot_;
    double cost_ms_ = 0;
    bool is_behind_ = false;
};

}  // namespace easel::source
