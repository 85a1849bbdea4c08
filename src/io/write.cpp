#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "easel/io.h"
#include "io/encode.h"

namespace easel {

void write_array(const fs::path& path, const HostArray& array) {
    const std::string extension = lowercase(path.extension().string());
    if (extension == ".npy") {
        write_file(path, io::encode_npy(array));
    } else if (extension == ".png") {
        write_file(path, io::encode_png(array));
    } else {
        fail("cannot write {}: the name must end in .png or .npy", shown_path(path));
    }
}

}  // namespace easel
