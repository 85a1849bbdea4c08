#pragma once

#include <span>
#include <string_view>

#include "core/fail.h"

namespace easel {

/// A file that the build put into the program; see easel_embed in cmake/Targets.cmake.
struct EmbeddedFile {
    std::string_view name;
    std::string_view contents;
};

inline std::string_view contents_of(std::span<const EmbeddedFile> files, std::string_view name) {
    for (const EmbeddedFile& file : files) {
        if (file.name == name) return file.contents;
    }
    fail("{} is not built into this program", name);
}

}  // namespace easel
