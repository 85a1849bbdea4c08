#include "io/zip_archive.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "core/fail.h"
#include "core/files.h"

namespace easel::io {
namespace {

[[noreturn]] void refuse_archive(const std::string& name, int code) {
    if (code == ZIP_ER_NOZIP)
        fail("{}: it is not a whole ZIP archive, as an .npz file is; it may be cut short, or another kind of file",
             name);
    fail("cannot read {}: {}", name, zip_error_text(code));
}

}  // namespace

std::string zip_error_text(int code) {
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const detail::Handle<zip_error_t*, zip_error_fini> owner(&error);
    return zip_error_strerror(&error);
}

ZipArchive::ZipArchive(const fs::path& path) : name_(shown_path(path)) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) fail("cannot read {}: {}", name_, std::strerror(errno));
    if (!S_ISREG(status.st_mode)) fail("cannot read {}: it is not a regular file", name_);
    if (status.st_size == 0) fail("{}: it is empty", name_);
    file_bytes_ = status.st_size;
    int code = 0;
    archive_ = decltype(archive_)(zip_open(path.c_str(), ZIP_RDONLY, &code));
    if (!archive_) refuse_archive(name_, code);
}

ZipArchive::ZipArchive(std::string name, std::string_view bytes) : name_(std::move(name)), file_bytes_(bytes.size()) {
    zip_error_t error;
    zip_error_init(&error);
    const detail::Handle<zip_error_t*, zip_error_fini> owner(&error);
    zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
    if (source == nullptr) throw std::bad_alloc();
    archive_ = decltype(archive_)(zip_open_from_source(source, ZIP_RDONLY, &error));
    if (archive_) return;
    zip_source_free(source);
    refuse_archive(name_, zip_error_code_zip(&error));
}

std::vector<std::string> ZipArchive::members() const {
    std::vector<std::string> names;
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive_.get(), 0); ++i) {
        if (const char* member = zip_get_name(archive_.get(), i, 0)) names.emplace_back(member);
    }
    return names;
}

std::uint64_t ZipArchive::size_bytes(const std::string& member) const {
    zip_stat_t status;
    if (zip_stat(archive_.get(), member.c_str(), 0, &status) != 0) refuse(member, zip_strerror(archive_.get()));
    constexpr std::uint64_t best_deflate_ratio = 1032;
    const bool too_large =
        status.comp_size > file_bytes_ || (status.comp_method == ZIP_CM_STORE && status.size > status.comp_size) ||
        (status.comp_method == ZIP_CM_DEFLATE && status.size / best_deflate_ratio > status.comp_size);
    if (too_large) refuse(member, fmt::format("it claims {} bytes, which the file cannot hold", status.size));
    return status.size;
}

std::string ZipArchive::start_of(const std::string& member, std::size_t count) const {
    std::string start(std::min<std::uint64_t>(count, size_bytes(member)), '\0');
    fill(open(member), member, std::as_writable_bytes(std::span(start)));
    return start;
}

void ZipArchive::read_rest(const std::string& member, std::size_t offset, std::span<std::byte> to) const {
    const Member file = open(member);
    std::vector<std::byte> skipped(offset);
    fill(file, member, skipped);
    fill(file, member, to);
    // libzip compares the CRC only when a read meets the end.
    std::byte beyond{};
    const zip_int64_t count = zip_fread(file.get(), &beyond, 1);
    if (count != 0) refuse(member, count < 0 ? zip_file_strerror(file.get()) : "it is longer than it claims");
}

ZipArchive::Member ZipArchive::open(const std::string& member) const {
    Member file(zip_fopen(archive_.get(), member.c_str(), 0));
    if (!file) fail("{}: \"{}\" cannot be read: {}", name_, member, zip_strerror(archive_.get()));
    return file;
}

void ZipArchive::fill(const Member& file, const std::string& member, std::span<std::byte> to) const {
    constexpr std::size_t piece_bytes = std::size_t{1} << 20U;
    while (!to.empty()) {
        const zip_int64_t count = zip_fread(file.get(), to.data(), std::min(to.size(), piece_bytes));
        if (count <= 0) refuse(member, count < 0 ? zip_file_strerror(file.get()) : "it is cut short");
        to = to.subspan(count);
    }
}

void ZipArchive::refuse(const std::string& member, std::string_view cause) const {
    fail("{}: \"{}\" is damaged: {}", name_, member, cause);
}

}  // namespace easel::io
