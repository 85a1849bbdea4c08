#pragma once

#include <zip.h>

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "easel/detail/handle.h"

namespace easel::io {

/// A ZIP archive that is open for reading. One thread at a time may use it. Every failure throws Error.
class ZipArchive {
public:
    explicit ZipArchive(const std::filesystem::path& path);
    /// `bytes` must outlive it. `name` is for messages.
    ZipArchive(std::string name, std::string_view bytes);

    [[nodiscard]] const std::string& name() const { return name_; }
    /// In the archive's order.
    [[nodiscard]] std::vector<std::string> members() const;
    /// What the archive claims that a member unpacks to. Throws Error if its packed bytes could not hold that.
    [[nodiscard]] std::uint64_t size_bytes(const std::string& member) const;
    /// A member's first `count` bytes, or all of a shorter one.
    [[nodiscard]] std::string start_of(const std::string& member, std::size_t count) const;
    /// Fills `to` with all of a member from `offset` on, and checks the member's CRC.
    void read_rest(const std::string& member, std::size_t offset, std::span<std::byte> to) const;

private:
    using Member = detail::Handle<zip_file_t*, zip_fclose>;

    [[nodiscard]] Member open(const std::string& member) const;
    void fill(const Member& file, const std::string& member, std::span<std::byte> to) const;
    [[noreturn]] void refuse(const std::string& member, std::string_view cause) const;

    std::string name_;
    std::uint64_t file_bytes_ = 0;
    detail::Handle<zip_t*, zip_discard> archive_;
};

/// libzip's words for one of its error codes, with the system's for `errno`.
[[nodiscard]] std::string zip_error_text(int code);

}  // namespace easel::io
