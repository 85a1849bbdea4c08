#pragma once

#include <limits>
#include <set>

#include "provenance.h"
#include "record/pipeline.h"
#include "render_span.h"
#include "shard.h"

namespace easel::app {

/// Of a run of `frames`, with `--every`.
[[nodiscard]] constexpr std::int64_t frames_saved(std::int64_t frames, std::int64_t every) {
    return (frames + every - 1) / every;
}

/// One `-o` or `--save` of a render: which frames it takes, and their way to it.
class Destination {
public:
    static constexpr std::int64_t no_frame = std::numeric_limits<std::int64_t>::max();

    /// It takes the resource `buffer`. Only a run from frame 0 has shards.
    Destination(record::Output output, int buffer, const Shard& shard, const RenderSpan& span, std::int64_t every)
        : output_(std::move(output)),
          buffer_(buffer),
          shard_(shard),
          every_(output_.takes_every_frame() ? every : 1),
          count_(frames_saved(span.end, every_)),
          origin_number_(frames_saved(span.origin, every_)),
          first_number_(frames_saved(span.first, every_)) {}

    [[nodiscard]] const record::Output& output() const { return output_; }
    [[nodiscard]] int buffer() const { return buffer_; }
    /// Whether its files say how they were made.
    [[nodiscard]] bool has_record() const;

    /// Shows `is_finished` each existing file that would be replaced, and skips the frames for which it is true.
    void survey(const std::function<bool(const fs::path&, std::int64_t frame)>& is_finished);
    /// Throws UsageError if it cannot take frames of this layout. Returns notes.
    [[nodiscard]] std::vector<std::string> check(const Layout& layout, const io::VideoOptions& video) const;

    /// The number that a frame is saved under. Shards share these out.
    [[nodiscard]] std::int64_t number_of(std::int64_t frame) const { return frame / every_; }
    [[nodiscard]] bool wants(std::int64_t frame) const;
    /// The first frame from `frame` on that it takes, or `no_frame`.
    [[nodiscard]] std::int64_t next_wanted(std::int64_t frame) const;
    /// -1 if it takes none.
    [[nodiscard]] std::int64_t last_wanted() const;
    /// How many frames are this shard's, and how many of them an earlier run has saved.
    [[nodiscard]] std::int64_t share() const { return before_state_ + share_from_first(); }
    [[nodiscard]] std::int64_t finished() const { return before_state_ + std::ssize(finished_); }
    [[nodiscard]] std::int64_t wanted() const { return share() - finished(); }

    /// Starts the pipeline. Of `video`, the type is not read.
    void open(const io::VideoOptions& video, int raw_descriptor, int threads);
    [[nodiscard]] record::Pipeline& pipeline() const { return *pipeline_; }
    /// A line for the message about a render that has not finished, or nothing.
    [[nodiscard]] std::string kept_text(const record::Pipeline::Status& status) const;

private:
    [[nodiscard]] std::int64_t share_from_first() const;
    [[nodiscard]] io::VideoOptions with_type(io::VideoOptions video) const;

    record::Output output_;
    int buffer_;
    Shard shard_;
    std::int64_t every_;
    std::int64_t count_;  ///< Of the numbers.
    std::int64_t origin_number_;
    std::int64_t first_number_;
    std::int64_t before_state_ = 0;    ///< How many files there are from before the state that it resumes from.
    std::set<std::int64_t> finished_;  ///< By number.
    std::unique_ptr<record::Pipeline> pipeline_;
};

/// "1 frame", "2 frames".
[[nodiscard]] std::string counted(std::int64_t frames);

}  // namespace easel::app
