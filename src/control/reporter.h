#pragma once

#include "control/log.h"
#include "control/session.h"

namespace easel::control {

/// Puts a session's notes, warnings and errors in a log, each once for as long as it holds.
class Reporter {
public:
    /// The log must outlive it.
    explicit Reporter(Log& log) : log_(log) {}

    /// Those of a version of the plugin that it has not seen, and that the last version did not have too; and what
    /// the tuner has found.
    void report_notes(const Session& session);
    /// The newest error; empty once there is none.
    void report_error(const std::string& error);

private:
    Log& log_;
    std::weak_ptr<const engine::CompiledPlugin> plugin_;
    std::vector<std::string> notes_;
    std::shared_ptr<const std::vector<std::string>> tunings_;
    std::string error_;
};

}  // namespace easel::control
