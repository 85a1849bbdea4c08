#pragma once

#include "control/front_end.h"
#include "core/files.h"
#include "core/pipe.h"

namespace easel::web {

/// For a file that goes either way between a page and the server.
inline constexpr std::size_t most_file_bytes = std::size_t{1} << 30U;
/// For all the uploads that the server keeps.
inline constexpr std::size_t most_kept_bytes = std::size_t{4} << 30U;
inline constexpr std::size_t most_kept_files = 1000;

struct UploadRequest {
    /// `open` and `drop` take a preset, a state or data, as the window's Open and a drop on it do.
    enum class Use : std::uint8_t { preset, state, open, drop };
    static constexpr std::array use_names{"preset", "state", "open", "drop"};

    std::string name;
    std::size_t size_bytes = 0;
    Use use = Use::open;
    /// The page's own, which is given back with the progress.
    std::int64_t number = 0;
};

/// A file on its way from a viewer's computer. It gets a folder of its own, so its name can reach nothing else. Unless
/// the session has come to need it, it is removed with this.
class Upload {
public:
    /// Throws Error for a file that is over a limit, or is code.
    Upload(UploadRequest request, const fs::path& uploads);
    Upload(const Upload&) = delete;
    Upload& operator=(const Upload&) = delete;
    ~Upload();

    /// For those that a process left when it was ended by a fault.
    static void remove_unfinished(const fs::path& uploads);

    [[nodiscard]] std::int64_t number() const { return request_.number; }
    [[nodiscard]] std::size_t received_bytes() const { return received_bytes_; }
    [[nodiscard]] bool is_whole() const { return received_bytes_ == request_.size_bytes; }
    /// Throws Error.
    void append(std::string_view bytes);
    /// Hands the whole file over, and returns what to tell the user. Throws Error, also for a file that would have the
    /// server run code or open another.
    std::string open(control::Session& session, const control::Commands& commands);

private:
    [[nodiscard]] std::string hand_over(control::Session& session, const control::Commands& commands);

    UploadRequest request_;
    fs::path uploads_;
    fs::path file_;
    Descriptor descriptor_;
    std::size_t received_bytes_ = 0;
    bool is_needed_ = false;
};

}  // namespace easel::web
