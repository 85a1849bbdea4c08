#pragma once

#include <future>

#include "control/session.h"
#include "web/picture_sender.h"

namespace easel::web {

/// What a viewer can save on its own computer.
enum class Download : std::uint8_t { picture, measures, profile, preset, state, npy, exr };
inline constexpr std::array download_names{"picture", "measures", "profile", "preset", "state", "npy", "exr"};

/// Whether it holds only what the page shows anyway.
[[nodiscard]] constexpr bool is_for_watchers(Download what) { return what <= Download::profile; }

/// Takes what the file needs from the session, and makes it on another thread. Throws Error, as the result may.
[[nodiscard]] std::shared_future<Parcel> start_download(Download what, control::Session& session,
                                                        PictureSender& sender);

[[nodiscard]] Parcel named_parcel(Parcel::Kind kind, const std::string& name, std::string_view contents);

}  // namespace easel::web
