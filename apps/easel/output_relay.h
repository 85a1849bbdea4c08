#pragma once

#include <thread>

#include "control/log.h"

namespace easel::app {

/// For as long as it lives, standard output passes through a log on its way to where it went before, so that a viewer
/// shows what kernels print. A process has one at a time.
class OutputRelay {
public:
    OutputRelay();
    OutputRelay(const OutputRelay&) = delete;
    OutputRelay& operator=(const OutputRelay&) = delete;
    ~OutputRelay();

    [[nodiscard]] const std::shared_ptr<control::Log>& log() const { return log_; }

private:
    void relay();

    std::shared_ptr<control::Log> log_ = std::make_shared<control::Log>();
    int real_output_ = -1;
    int captured_ = -1;
    std::thread thread_;
};

}  // namespace easel::app
