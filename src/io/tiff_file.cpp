#include "io/tiff_file.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <mutex>

#include "core/text.h"

namespace easel::io {

#if TIFFLIB_VERSION >= 20221213

/// Opens a file with handlers of its own.
class TiffFile::Listener {
public:
    explicit Listener(TiffFile& file) : options_(TIFFOpenOptionsAlloc()) {
        if (!options_) throw std::bad_alloc();
        // A codec's tables are larger than a small array.
        const std::size_t most_bytes =
            std::clamp(file.input_.options.limit_bytes, std::size_t{16} << 20U, std::size_t{TIFF_TMSIZE_T_MAX});
        TIFFOpenOptionsSetMaxSingleMemAlloc(options_.get(), static_cast<tmsize_t>(most_bytes));
        TIFFOpenOptionsSetErrorHandlerExtR(options_.get(), on_message<true>, &file);
        TIFFOpenOptionsSetWarningHandlerExtR(options_.get(), on_message<false>, &file);
    }

    template <class... Arguments>
    TIFF* open(Arguments... arguments) const {
        return TIFFClientOpenExt(arguments..., options_.get());
    }

private:
    template <bool IsError>
    static int on_message(TIFF* /*tiff*/, void* file, const char* /*module*/, const char* format, va_list arguments) {
        static_cast<TiffFile*>(file)->hear(IsError, format, arguments);
        return 1;
    }

    detail::Handle<TIFFOpenOptions*, TIFFOpenOptionsFree> options_;
};

#else

/// Before 4.5, libtiff has only the process's handlers. They are borrowed for as long as a file is open.
class TiffFile::Listener {
public:
    explicit Listener(TiffFile& file) { listening = &file; }
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    ~Listener() {
        TIFFSetErrorHandler(on_error_);
        TIFFSetWarningHandler(on_warning_);
        listening = nullptr;
    }

    template <class... Arguments>
    TIFF* open(Arguments... arguments) const {
        return TIFFClientOpen(arguments...);
    }

private:
    template <bool IsError>
    static void on_message(const char* /*module*/, const char* format, va_list arguments) {
        if (listening != nullptr) listening->hear(IsError, format, arguments);
    }

    static inline std::mutex turn;
    static inline thread_local TiffFile* listening = nullptr;
    std::lock_guard<std::mutex> lock_{turn};
    TIFFErrorHandler on_error_ = TIFFSetErrorHandler(on_message<true>);
    TIFFErrorHandler on_warning_ = TIFFSetWarningHandler(on_message<false>);
};

#endif

TiffFile::TiffFile(const Input& input) : input_(input), listener_(std::make_unique<Listener>(*this)) {
    const TIFFReadWriteProc read = [](thandle_t self, void* to, tmsize_t size) {
        TiffFile& file = *static_cast<TiffFile*>(self);
        const std::string& bytes = file.input_.bytes;
        const std::size_t count = bytes.copy(static_cast<char*>(to), size, std::min(file.position_, bytes.size()));
        file.position_ += count;
        return static_cast<tmsize_t>(count);
    };
    const TIFFReadWriteProc write = [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; };
    const TIFFSeekProc seek = [](thandle_t self, toff_t offset, int whence) -> toff_t {
        TiffFile& file = *static_cast<TiffFile*>(self);
        if (whence != SEEK_SET) offset += whence == SEEK_CUR ? file.position_ : file.input_.bytes.size();
        return file.position_ = offset;
    };
    const TIFFCloseProc close = [](thandle_t) { return 0; };
    const TIFFSizeProc size = [](thandle_t self) -> toff_t {
        return static_cast<TiffFile*>(self)->input_.bytes.size();
    };
    const TIFFMapFileProc map = [](thandle_t self, void** start, toff_t* length) {
        const std::string& bytes = static_cast<TiffFile*>(self)->input_.bytes;
        *start = const_cast<char*>(bytes.data());
        *length = bytes.size();
        return 1;
    };
    const TIFFUnmapFileProc unmap = [](thandle_t, void*, toff_t) {};
    *tiff_.out() = listener_->open("TIFF", "r", this, read, write, seek, close, size, map, unmap);
    if (!tiff_) refuse_as_damaged();
}

TiffFile::~TiffFile() = default;

bool TiffFile::next_page() {
    if (TIFFLastDirectory(get()) != 0) return false;
    take_complaint();
    if (TIFFReadDirectory(get()) == 0) refuse_as_damaged();
    return true;
}

void TiffFile::refuse_as_damaged() const {
    const std::string& reason = error_.empty() ? warning_ : error_;
    input_.refuse("it is a TIFF that is damaged or cut short{}{}", reason.empty() ? "" : ": ", reason);
}

std::string TiffFile::take_complaint() {
    const std::string warning = std::exchange(warning_, "");
    return error_.empty() ? warning : std::exchange(error_, "");
}

void TiffFile::hear(bool is_error, const char* format, std::va_list arguments) {
    std::string& kept = is_error ? error_ : warning_;
    // An old way of packing draws a warning, and is read correctly.
    if (!kept.empty() || (!is_error && contains(lowercase(format), "old-style"))) return;
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    kept = replace_all(text.data(), "TIFF: ", "");
    std::ranges::replace_if(kept, [](unsigned char c) { return c < ' ' || c > '~'; }, ' ');
}

}  // namespace easel::io
