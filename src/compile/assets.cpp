#include "compile/assets.h"

#include "core/embedded.h"
#include "core/hash.h"

namespace easel {
std::span<const EmbeddedFile> asset_files();
}

namespace easel::compile {

fs::path unpack_assets() {
    std::string hashes;
    for (const EmbeddedFile& file : asset_files()) hashes.append(file.name).append(hash_hex(file.contents));
    fs::path folder = cache_folder() / "builtin" / hash_hex(hashes).substr(0, 12);
    for (const EmbeddedFile& file : asset_files()) {
        const fs::path path = folder / file.name;
        if (fs::is_regular_file(path) && read_file(path) == file.contents) continue;
        fs::create_directories(path.parent_path());
        write_file(path, file.contents, IfProtected::replace);
        // Edits here would be lost, so editors should say so.
        fs::permissions(path, fs::perms::owner_read | fs::perms::group_read | fs::perms::others_read);
    }
    return folder;
}

}  // namespace easel::compile
