#pragma once

#include <bzlib.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>
#include <zlib.h>

#include <string>
#include <vector>

#include "core/files.h"
#include "core/text.h"
#include "easel/io.h"
#include "support.h"

namespace easel::tests {

using Values = std::vector<double>;

inline ReadResult read_bytes(std::string_view bytes, const ReadOptions& options = {}, std::string_view name = "data") {
    const TemporaryFolder folder;
    write_file(folder / name, bytes);
    return read_array(folder / name, options);
}

/// Every stored number, with channels fastest and then x.
inline Values values_of(const HostArray& array) {
    Values values;
    const auto [width, height, depth] = array.extent();
    for (int i = 0; i < width * height * depth; ++i) {
        for (int channel = 0; channel < array.format().channels; ++channel) {
            values.push_back(array.at(i % width, i / width % height, i / width / height, channel));
        }
    }
    return values;
}

/// Such as `3x2 r64f`.
inline std::string layout_of(const ReadResult& result) {
    const Layout& layout = result.array.layout();
    return to_string(layout.extent, layout.dimensions) + " " + layout.format.name();
}

inline std::string gzipped(std::string_view text) {
    const TemporaryFolder folder;
    gzFile file = gzopen((folder / "a").c_str(), "wb");
    gzwrite(file, text.data(), text.size());
    gzclose(file);
    return read_file(folder / "a");
}

inline std::string bzipped(std::string_view text) {
    std::string plain(text);
    std::string packed(text.size() + 600, '\0');
    auto size = static_cast<unsigned>(packed.size());
    BZ2_bzBuffToBuffCompress(packed.data(), &size, plain.data(), plain.size(), 1, 0, 0);
    return packed.substr(0, size);
}

/// A big-endian EXIF block that holds only an orientation, from 1 to 8.
inline std::string exif_block(char orientation) {
    return std::string("MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", 19) + orientation + std::string(6, '\0');
}

/// Checks a RapidCheck property on the same cases every time.
template <class Property>
void check_seeded(const Property& property) {
    rc::detail::TestParams params;
    params.seed = 20240229;
    params.maxSuccess = 300;
    const rc::detail::TestResult result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, params);
    if (result.is<rc::detail::SuccessResult>()) return;
    std::ostringstream message;
    rc::detail::printResultMessage(result, message);
    ADD_FAILURE() << message.str();
}

/// Inside a property: a number from `lowest` to `highest`.
inline int pick(int lowest, int highest) { return *rc::gen::resize(100, rc::gen::inRange(lowest, highest + 1)); }

/// However `file` is damaged, reading it gives an Error that names it, or an array within the limit.
inline void check_survives_damage(const std::string& file) {
    check_seeded([&] {
        std::string damaged = file;
        for (int edits = pick(1, 4); edits > 0; --edits) {
            const int at = pick(0, static_cast<int>(damaged.size()));
            const char byte = pick(0, 1) == 0 ? static_cast<char>(pick(0, 255)) : "09,;\"\n -(%"[pick(0, 9)];
            const int length = pick(0, 2);
            damaged.replace(at, pick(0, 1) == 0 ? length : pick(0, 12), length, byte);
        }
        constexpr std::size_t limit_bytes = 1U << 20U;
        try {
            const std::size_t size = read_bytes(damaged, {.limit_bytes = limit_bytes}).array.bytes().size();
            RC_ASSERT(size > 0 && size <= limit_bytes);
        } catch (const Error& error) {
            RC_ASSERT(contains(error.what(), "/data"));
        }
    });
}

}  // namespace easel::tests

#define EXPECT_NOTE(part, result) EXPECT_THAT((result).notes, testing::Contains(testing::HasSubstr(part)))
