#pragma once

// NumPy's archives of named arrays, exactly as they are stored. read_array is for a file whose layout is not known.

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/array_view.h"

namespace easel::io {

class ZipArchive;

struct NamedArray {
    std::string name;
    ArrayView array;
};

/// Saves one or more arrays of any size, uncompressed, with the shapes that encode_npy gives. It makes no copy of them.
/// The file is on the disk before it replaces an earlier one, so a kill or a power cut leaves one of the two whole.
/// Blocks, and throws Error.
void write_npz(const std::filesystem::path& path, std::span<const NamedArray> arrays);

/// An open `.npz` file, which stays as it was if another is saved over it. One thread at a time may use it. Every
/// failure throws Error, and a damaged array is one.
class Npz {
public:
    explicit Npz(const std::filesystem::path& path);

    /// The arrays' names, in the file's order.
    [[nodiscard]] std::vector<std::string> names() const;
    /// An array of any size, whose type and shape must be those that encode_npy writes for `expected`.
    [[nodiscard]] HostArray read(const std::string& name, const Layout& expected) const;
    /// The bytes of a 1D `uint8` array of up to 64 MiB.
    [[nodiscard]] std::string read_text(const std::string& name) const;

private:
    std::shared_ptr<const ZipArchive> archive_;
};

/// The names of the `.npy` files in an archive, without that extension.
[[nodiscard]] std::vector<std::string> array_names(const ZipArchive& archive);

/// The member that holds an array. Throws Error, with the names that there are, if there is none.
[[nodiscard]] std::string member_of(const ZipArchive& archive, const std::string& name);

}  // namespace easel::io
