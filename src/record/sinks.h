#pragma once

#include <atomic>
#include <memory>

#include "figure/page.h"
#include "record/output.h"

namespace easel::record {

struct FrameLabel {
    std::int64_t number = 0;
    std::string note;                          ///< For formats that can carry one.
    std::int64_t count = 1;                    ///< How many frames it fills, from its number on.
    std::shared_ptr<const figure::Page> page;  ///< If there is one, the picture is put on it first.
};

enum class Ending : std::uint8_t { complete, early };

/// Where frames end up. Its calls block and throw Error.
class Sink {
public:
    virtual ~Sink() = default;

    /// If so, one thread makes every call, with the frames in order. Otherwise many may write at once.
    [[nodiscard]] virtual bool is_ordered() const { return true; }
    virtual void write(ArrayView pixels, const FrameLabel& label) = 0;
    /// Comes once, after the last write, even a failed one. Returns where the written frames are kept, for the user;
    /// empty if they are not.
    virtual std::string finish(Ending ending) = 0;
};

/// One picture, or a sequence.
[[nodiscard]] std::unique_ptr<Sink> make_file_sink(const Output& output);
/// A video that ends early is playable, and takes another name if the file exists.
[[nodiscard]] std::unique_ptr<Sink> make_video_sink(const fs::path& path, const io::VideoOptions& options);
/// The descriptor must outlive it.
[[nodiscard]] std::unique_ptr<Sink> make_raw_sink(int descriptor);

/// Holds each picture until the number of the next, and the last until `*end`, which is read when it finishes.
[[nodiscard]] std::unique_ptr<Sink> make_holding_sink(std::unique_ptr<Sink> sink, const std::atomic<std::int64_t>* end);

}  // namespace easel::record
