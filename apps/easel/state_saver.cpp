#include "state_saver.h"

#include "destination.h"

namespace easel::app {

void StateSaver::save(engine::Engine& engine) {
    if (!unsaved_) return;
    const source::RunPosition position = *unsaved_;
    const source::CapturedState state(engine, position);
    if (const std::string note = source::set_aside_other_run(file_, engine.plugin()->plan, position.whole_frames());
        !note.empty())
        fmt::print(stderr, "note: {}\n", note);
    state.save(file_);
    saved_frames_ = position.whole_frames();
    unsaved_.reset();
    since_saved_.lap_ms();
}

std::string StateSaver::kept_text() const {
    if (saved_frames_ < 0) return "";
    return fmt::format("\n{} has the state after {}; --state or --resume goes on from it", file_,
                       counted(saved_frames_));
}

}  // namespace easel::app
