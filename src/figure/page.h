#pragma once

#include "core/array_view.h"
#include "figure/annotation.h"
#include "figure/raster.h"

namespace easel::figure {

/// A picture as it is saved: enlarged, and perhaps on white paper, with its legend and title.
class Page {
public:
    static constexpr std::size_t most_pixels = std::size_t{1} << 28U;

    /// Only the picture, `scale` times as large. Both throw Error for more than `most_pixels`.
    Page(Extent picture, int scale);
    /// A figure. With a scale of 0, the picture is enlarged until it is some 900 pixels long. `corner` goes at the
    /// right of the title's line.
    Page(const Subject& subject, int scale, const std::string& title, const std::string& corner);

    [[nodiscard]] Extent size() const { return size_; }
    /// From the picture as it is shown, in RGBA8. Any thread may call it.
    [[nodiscard]] HostArray compose(ArrayView shown) const;

private:
    int scale_;
    Frame frame_;
    Extent size_;
    std::optional<Drawing> drawing_;
};

}  // namespace easel::figure
