#pragma once

#include "control/log.h"
#include "source/source.h"

namespace easel::control {

/// Puts a source's notes, warnings and errors in a log, each once for as long as it holds.
class Reporter {
public:
    /// Of a new version's notes, it leaves out those that the last version had too.
    void report(const source::Status& status, Log& log);

private:
    source::Lines notes_;
    source::Lines tunings_;
    std::string error_;
};

}  // namespace easel::control
