#pragma once

#include <tiffio.h>

#include <cstdarg>
#include <memory>

#include "easel/detail/handle.h"
#include "io/input.h"

namespace easel::io {

/// libtiff on the bytes of a file, at its first page. It keeps what libtiff would print.
class TiffFile {
public:
    /// `input` must outlive it. Throws Error.
    explicit TiffFile(const Input& input);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;
    ~TiffFile();

    [[nodiscard]] TIFF* get() const { return tiff_.get(); }
    /// A tag of the present page. `T` must be the type that libtiff gives it.
    template <class T>
    [[nodiscard]] T tag(std::uint32_t id, T fallback) const {
        TIFFGetField(get(), id, &fallback);
        return fallback;
    }
    /// False after the last page. Throws Error if the next one is damaged.
    bool next_page();

    /// Throws Error, with libtiff's reason.
    [[noreturn]] void refuse_as_damaged() const;
    /// The first thing that libtiff has said since the last call, if any.
    std::string take_complaint();

private:
    class Listener;

    void hear(bool is_error, const char* format, std::va_list arguments);

    const Input& input_;
    std::uint64_t position_ = 0;
    std::string error_;
    std::string warning_;
    std::unique_ptr<Listener> listener_;
    detail::Handle<TIFF*, TIFFClose> tiff_;
};

}  // namespace easel::io
