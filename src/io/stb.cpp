// stb_image's BMP and TGA decoders. Its own names stay private, since a user's program may hold another copy.

#include "io/stb.h"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#include <stb_image.h>

#include <cstring>
#include <limits>

#include "easel/detail/handle.h"

namespace easel::io {

HostArray decode_with_stb(const Input& input, std::string_view file, const Layout& layout, std::string_view kind) {
    constexpr std::size_t most_bytes = std::numeric_limits<int>::max();
    if (std::max(file.size(), layout.size_bytes()) > most_bytes) {
        input.refuse("a {} and its pixels may each take 2 GiB at most; save it as PNG", kind);
    }
    Extent found;
    const detail::Handle<stbi_uc*, stbi_image_free> pixels(
        stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(file.data()), static_cast<int>(file.size()),
                              &found.width, &found.height, nullptr, 4));
    if (!pixels || found != layout.extent) {
        input.refuse("it cannot be read as a {}: {}; save it as PNG", kind,
                     pixels ? "its size is damaged" : stbi_failure_reason());
    }
    HostArray image(layout);
    std::memcpy(image.bytes().data(), pixels.get(), image.bytes().size());
    return image;
}

}  // namespace easel::io
