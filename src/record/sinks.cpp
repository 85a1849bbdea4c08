#include "record/sinks.h"

#include <cstring>

#include "core/fail.h"
#include "core/text.h"

namespace easel::record {
namespace {

class FileSink final : public Sink {
public:
    explicit FileSink(Output output) : output_(std::move(output)) {}

    [[nodiscard]] bool is_ordered() const override { return !output_.sequence; }

    void write(ArrayView pixels, const FrameLabel& label) override {
        const std::string file = io::encode(*output_.file_type, pixels, label.note);
        for (std::int64_t copy = 0; copy < label.count; ++copy)
            write_file(output_.sequence ? output_.sequence->file(label.number + copy) : output_.path, file);
    }

    std::string finish(Ending /*ending*/) override { return shown_path(output_.path); }

private:
    Output output_;
};

/// A stream's frames are all the size of its first.
void keep_size(std::optional<Extent>& size, const ArrayView& pixels, const FrameLabel& label) {
    if (size.value_or(pixels.layout.extent) != pixels.layout.extent) {
        fail("frame {} is {}, and those before it {}; only a sequence of pictures can change its size", label.number,
             to_string(pixels.layout.extent), to_string(*size));
    }
    size = pixels.layout.extent;
}

class VideoSink final : public Sink {
public:
    VideoSink(fs::path path, const io::VideoOptions& options) : path_(std::move(path)), options_(options) {}

    void write(ArrayView pixels, const FrameLabel& label) override {
        keep_size(size_, pixels, label);
        try {
            if (!writer_) writer_.emplace(path_, options_, *size_);
            for (std::int64_t copy = 0; copy < label.count; ++copy) writer_->write(pixels);
        } catch (...) {
            writer_.reset();
            throw;
        }
    }

    std::string finish(Ending ending) override {
        if (!writer_) return "";
        try {
            const fs::path kept = publish(writer_->finish(), ending);
            writer_.reset();
            return shown_path(kept);
        } catch (...) {
            writer_.reset();
            throw;
        }
    }

private:
    fs::path publish(PendingFile& file, Ending ending) const {
        if (std::error_code ignored; ending == Ending::complete || !fs::is_regular_file(path_, ignored)) {
            file.publish();
            return path_;
        }
        fs::path beside = unused_path(fs::path(path_).replace_extension().string() + "-partial", path_.extension());
        file.publish_as(beside);
        return beside;
    }

    fs::path path_;
    io::VideoOptions options_;
    std::optional<Extent> size_;
    std::optional<io::VideoWriter> writer_;
};

class RawSink final : public Sink {
public:
    explicit RawSink(int descriptor) : descriptor_(descriptor) { widen_pipe(descriptor); }

    void write(ArrayView pixels, const FrameLabel& label) override {
        keep_size(size_, pixels, label);
        if (const int cause = write_all(descriptor_, pixels.bytes); cause != 0) {
            fail("cannot write frame {} to standard output: {}", label.number,
                 cause == EPIPE ? "the program that reads it has closed the pipe" : std::strerror(cause));
        }
    }

    std::string finish(Ending /*ending*/) override { return "standard output"; }

private:
    int descriptor_;
    std::optional<Extent> size_;
};

class HoldingSink final : public Sink {
public:
    HoldingSink(std::unique_ptr<Sink> sink, const std::atomic<std::int64_t>* end) : sink_(std::move(sink)), end_(end) {}

    void write(ArrayView pixels, const FrameLabel& label) override {
        hold_until(label.number);
        sink_->write(pixels, label);
        held_ = pixels.copy();
        next_ = label.number + 1;
    }

    std::string finish(Ending ending) override {
        try {
            if (ending == Ending::complete) hold_until(*end_);
        } catch (const Error&) {
            sink_->finish(Ending::early);
            throw;
        }
        return sink_->finish(ending);
    }

private:
    void hold_until(std::int64_t number) {
        if (next_ > 0 && number > next_) sink_->write(held_, {.number = next_, .count = number - next_});
    }

    std::unique_ptr<Sink> sink_;
    const std::atomic<std::int64_t>* end_;
    HostArray held_;
    std::int64_t next_ = 0;
};

}  // namespace

std::unique_ptr<Sink> make_holding_sink(std::unique_ptr<Sink> sink, const std::atomic<std::int64_t>* end) {
    return std::make_unique<HoldingSink>(std::move(sink), end);
}

std::unique_ptr<Sink> make_file_sink(const Output& output) { return std::make_unique<FileSink>(output); }

std::unique_ptr<Sink> make_video_sink(const fs::path& path, const io::VideoOptions& options) {
    return std::make_unique<VideoSink>(path, options);
}

std::unique_ptr<Sink> make_raw_sink(int descriptor) { return std::make_unique<RawSink>(descriptor); }

}  // namespace easel::record
