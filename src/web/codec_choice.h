#pragma once

#include "web/transport.h"

namespace easel::web {

enum class Codec : std::uint8_t { jpeg, png, video };

/// How the user wants moving pictures to be sent.
enum class PictureMode : std::uint8_t { automatic, video, jpeg, lossless };
inline constexpr std::array picture_mode_names{"automatic", "video", "jpeg", "lossless"};

/// Chooses how one viewer's moving pictures are sent, and learns from those that were. Times are in milliseconds, on
/// the caller's clock.
class CodecChoice {
public:
    struct Situation {
        Extent picture;
        bool fits_page = false;  ///< The picture has the size that the page asked for.
        bool may_be_video = false;
        double period_ms = 0;  ///< At which pictures are wanted.
    };

    PictureMode mode = PictureMode::automatic;

    [[nodiscard]] Codec choose(const Situation& situation, const Room& room, double now_ms);
    void note_file(std::size_t bytes, const Room& room, double now_ms);
    void note_video(double encoding_ms);

private:
    Extent picture_{0, 0};
    double encoding_ms_ = 0;  ///< A moving mean.
    /// Since when the link has been too slow for the files, and until when they are not tried again.
    double too_large_since_ms_ = INFINITY;
    double files_rest_until_ms_ = 0;
    double rest_ms_ = 0;
};

}  // namespace easel::web
