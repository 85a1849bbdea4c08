#pragma once

// The JSON that the server sends; docs/protocol.md lists it.

#include "control/front_end.h"
#include "control/pass_history.h"
#include "engine/gallery.h"
#include "web/transport.h"

namespace easel::web {

struct UploadProgress {
    std::int64_t number = 0;
    std::size_t received_bytes = 0;
    std::optional<std::string> outcome;  ///< What to tell the user, once it has been opened or refused.
};

[[nodiscard]] std::string describe_plugin(const control::Session& session, const control::Commands& commands,
                                          Access access, bool may_close);
/// `picture_error` is why the last picture could not be sent, if it could not.
[[nodiscard]] std::string describe_problems(const control::Session& session, const std::string& picture_error);
[[nodiscard]] std::string describe_state(const control::Session& session, std::size_t viewers);
/// `area` is about the room that pages have for the picture.
[[nodiscard]] std::string describe_figure(const control::Session& session, Extent area);
[[nodiscard]] std::string describe_plots(const control::Session& session);
[[nodiscard]] std::string describe_value(const std::optional<control::Reading>& reading);
[[nodiscard]] std::string describe_inspector(const control::Session& session);
[[nodiscard]] std::string describe_profile(const control::Session& session, const control::PassHistory& history);
[[nodiscard]] std::string describe_gallery(const std::vector<engine::GalleryItem>& items);
[[nodiscard]] std::string describe_upload(const UploadProgress& progress);
[[nodiscard]] std::string describe_log(const control::Log& log);
/// A message that holds only `text`.
[[nodiscard]] std::string describe_text(std::string_view type, const std::string& text);

}  // namespace easel::web
