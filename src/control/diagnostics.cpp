#include "control/diagnostics.h"

#include <cstdint>
#include <utility>

#include "core/text.h"

namespace easel::control {
namespace {

/// Template arguments can make one sentence fill the screen.
constexpr std::size_t longest_headline = 300;

enum class LineKind : std::uint8_t { error, note, trace, other };

/// By the first mark in it, as the rest may quote anything.
LineKind kind_of_line(std::string_view line) {
    if (line.starts_with("error: ")) return LineKind::error;
    std::pair first{std::string_view::npos, LineKind::other};
    const auto look_for = [&](LineKind kind, std::initializer_list<std::string_view> marks) {
        for (const std::string_view mark : marks) {
            if (line.find(mark) < first.first) first = {line.find(mark), kind};
        }
    };
    look_for(LineKind::error, {": error: ", ": error #", ": fatal error: ", ": catastrophic error: "});
    look_for(LineKind::note, {": note: ", ": note #", ": warning: ", ": warning #", ": remark: ", ": remark #"});
    look_for(LineKind::trace,
             {": In instantiation of ", ": In substitution of ", ": In member function ",
              ": In static member function ", ": In constructor ", ": In copy constructor ", ": In destructor ",
              ":   required ", ":   recursively required ", ":   in 'constexpr' expansion ", ":   [ skipping "});
    return first.second;
}

/// GCC ends a trace with `FILE:9:17:   required from here`, and NVRTC with `instantiation of "…" at line 9 of FILE`.
std::string place_of_use(std::string_view line) {
    if (const std::size_t end = line.find(":   required from here"); end != std::string_view::npos)
        return std::string(line.substr(0, end));
    const std::size_t start = line.rfind(" at line ");
    const bool is_place = contains(line, "instantiation of ") && start != std::string_view::npos;
    return is_place ? std::string(line.substr(start + 4)) : "";
}

void add_line(std::string& text, std::string_view line) { text.append(text.empty() ? "" : "\n").append(line); }

class LogFolder {
public:
    void take(std::string_view line) {
        if (line.starts_with(' ') && target_ != Target::headline) return take_indented(line);
        const LineKind kind = line.starts_with(' ') ? LineKind::other : kind_of_line(line);
        // GCC may explain with a trace and an error why a candidate does not fit.
        if (kind == LineKind::error && !explains_candidate_) return start_error(line);
        if (kind == LineKind::other) return take_other(line);
        const bool has_error = !all_.empty() && all_.back().is_error;
        target_ = (kind == LineKind::trace && !explains_candidate_) || !has_error ? Target::next : Target::folded;
        fold(line);
        if (kind != LineKind::trace) explains_candidate_ = line.ends_with("substitution failed:");
    }

    std::vector<Diagnostic> finish() {
        // With no error to fold them under, they are all that there is to read.
        if (!for_next_.empty() && (all_.empty() || !all_.back().is_error))
            all_.push_back({.headline = join(std::exchange(for_next_, {}), "\n")});
        for (std::string& line : for_next_) all_.back().folded.push_back(std::move(line));
        return std::move(all_);
    }

private:
    /// Where the last line went, and so where indented lines follow it.
    enum class Target : std::uint8_t { headline, excerpt, folded, next };

    void fold(std::string_view line) { (target_ == Target::next ? for_next_ : all_.back().folded).emplace_back(line); }

    void take_indented(std::string_view line) {
        if (target_ == Target::excerpt && trim(line).starts_with("detected during")) {
            target_ = Target::folded;
            is_in_trace_ = true;
        }
        if (target_ == Target::excerpt) return add_line(all_.back().excerpt, line);
        fold(line);
        if (const std::string place = place_of_use(line); is_in_trace_ && !place.empty()) all_.back().used_at = place;
    }

    void take_other(std::string_view line) {
        if (all_.empty() || all_.back().is_error) all_.emplace_back();
        add_line(all_.back().headline, line);
        target_ = Target::headline;
        explains_candidate_ = false;
    }

    void start_error(std::string_view line) {
        Diagnostic error{.is_error = true, .headline = std::string(line), .folded = std::exchange(for_next_, {})};
        for (const std::string& traced : error.folded) {
            if (const std::string place = place_of_use(traced); !place.empty()) error.used_at = place;
        }
        if (line.size() > longest_headline) {
            error.headline = std::string(line.substr(0, line.rfind(' ', longest_headline))) + " …";
            error.folded.emplace_back(line);
        }
        all_.push_back(std::move(error));
        target_ = Target::excerpt;
        is_in_trace_ = false;
    }

    std::vector<Diagnostic> all_;
    std::vector<std::string> for_next_;  ///< GCC writes a trace before its error.
    Target target_ = Target::headline;
    bool explains_candidate_ = false;
    bool is_in_trace_ = false;
};

}  // namespace

std::vector<Diagnostic> fold_diagnostics(std::string_view log) {
    LogFolder folder;
    for (const std::string_view line : split(log, '\n')) {
        if (!trim(line).empty()) folder.take(line);
    }
    return folder.finish();
}

}  // namespace easel::control
