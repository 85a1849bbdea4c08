#pragma once

#include "easel/view.h"
#include "engine/frame_input.h"

namespace easel::source {

/// The sliders of a batch, and which of its pictures they choose.
class BatchSliders {
public:
    BatchSliders() = default;
    /// Throws Error for axes that the panel could not tell apart, or a start that one does not have.
    BatchSliders(std::string_view picture, std::span<const BatchAxis> axes, bool tiles);

    [[nodiscard]] bool is_batch() const { return !axes_.empty(); }
    [[nodiscard]] bool has_tiles() const { return tiles_ && is_batch(); }
    [[nodiscard]] bool is_made_from(std::span<const BatchAxis> axes, bool tiles) const;
    [[nodiscard]] const std::vector<plugin::Param>& params() const { return params_; }

    /// Pictures that follow one another in the packed batch.
    struct Choice {
        int first = 0;
        int count = 1;
        int first_tile = 0;               ///< The first one's place along the last axis.
        std::vector<std::string> places;  ///< Where the first is, such as "t 2" and "n 5".
        friend bool operator==(const Choice&, const Choice&) = default;
    };
    [[nodiscard]] Choice choice(const engine::ParamValues& values) const;

private:
    std::vector<BatchAxis> axes_;
    bool tiles_ = false;
    std::vector<plugin::Param> params_;
    std::vector<std::optional<std::size_t>> param_of_axis_;
};

}  // namespace easel::source
