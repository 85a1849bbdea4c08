#include "control/problem.h"

#include <new>

#include "core/text.h"

namespace easel::control {

std::optional<Problem> problem_of(const source::Status& status, const source::Controls& controls,
                                  const std::string& picture_error) {
    const std::string& frame_error = status.frame_error.empty() ? picture_error : status.frame_error;
    std::vector<std::string> parts;
    for (const std::string* part : {&status.load_error, &controls.halted_by, &frame_error}) {
        if (!part->empty() && (parts.empty() || parts.back() != *part)) parts.push_back(*part);
    }
    const bool offers_state = !controls.offered_state.empty();
    if (parts.empty() && offers_state)
        return Problem{
            .title = "The buffers were lost in a fault", .text = "A state was saved before it.", .offers_state = true};
    if (parts.empty()) return std::nullopt;
    for (std::string& part : parts) {
        if (part == std::bad_alloc().what()) part = "out of memory on the host; free some, or lower the size";
    }
    Problem problem{
        .title = "The picture could not be drawn", .text = join(parts, "\n\n"), .offers_state = offers_state};
    if (!status.load_error.empty()) {
        problem.title = "The plugin did not load";
        problem.advice = status.description ? "The last good version is still in use." : "Save the file to try again.";
    } else if (!controls.halted_by.empty()) {
        problem.title = "A kernel was stopped";
        problem.advice = "Save the file, or press Play, to run it again. Its buffers start afresh.";
        if (offers_state)
            problem.advice = "Its buffers were lost, but a state was saved before the fault. Load it, then press Play.";
    }
    // As Easel, CUDA and OpenCL put it.
    problem.lacks_memory = contains(problem.text, "out of device memory") || contains(problem.text, "out of memory") ||
                           contains(problem.text, "ALLOCATION_FAILURE");
    return problem;
}

}  // namespace easel::control
