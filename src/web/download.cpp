#include "web/download.h"

#include "control/digits.h"
#include "core/text.h"
#include "io/encode.h"
#include "web/upload.h"

namespace easel::web {
namespace {

std::shared_future<Parcel> start_file(std::string name, std::function<std::string()> make) {
    return std::async(std::launch::async, [name = std::move(name), make = std::move(make)] {
        const std::string contents = make();
        if (contents.size() > most_file_bytes) {
            fail("{} has {}, and a download may have {}", name, control::bytes_text(contents.size()),
                 control::bytes_text(most_file_bytes));
        }
        return named_parcel(Parcel::Kind::download, name, contents);
    });
}

std::shared_future<Parcel> start_text(std::string name, std::string text) {
    return start_file(std::move(name), [text = std::move(text)] { return text; });
}

std::shared_future<Parcel> start_state(control::Session& session) {
    const auto state = std::make_shared<source::CapturedState>(session.capture_state(most_file_bytes));
    return start_file(fmt::format("{}-{}.npz", session.file_stem(), state->frame()), [state] {
        const TemporaryFolder folder;
        state->save(folder / "state.npz");
        return read_file(folder / "state.npz", SIZE_MAX);
    });
}

std::shared_future<Parcel> start_values(const control::Session& session, io::FileType type, const char* extension) {
    const auto values = std::make_shared<HostArray>(session.inspected_values(most_file_bytes));
    return start_file(replace_all(session.description().pictures[session.selected()], "/", "-") + extension,
                      [values, type] { return io::encode(type, *values); });
}

}  // namespace

Parcel named_parcel(Parcel::Kind kind, const std::string& name, std::string_view contents) {
    return {kind, std::make_shared<const std::string>(std::move((name + '\0').append(contents)))};
}

std::shared_future<Parcel> start_download(Download what, control::Session& session, PictureSender& sender) {
    const std::string stem = session.file_stem();
    switch (what) {
        case Download::picture:
            return start_file(stem + ".png", [picture = sender.exact_picture()] { return *picture.get().bytes; });
        case Download::measures: return start_text(stem + ".csv", session.measures_csv());
        case Download::profile:
            if (const std::optional<control::LineProfile> line = session.line_profile())
                return start_text(stem + "-profile.csv", line->csv());
            fail("no line profile is shown");
        case Download::preset: return start_text(stem + "-preset.toml", session.preset_text());
        case Download::state: return start_state(session);
        case Download::npy: return start_values(session, io::FileType::npy, ".npy");
        case Download::exr: break;
    }
    return start_values(session, io::FileType::exr, ".exr");
}

}  // namespace easel::web
