#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "backend/device.h"
#include "source/inspection.h"
#include "source/mailbox.h"

namespace easel::source {

/// Takes a plugin's picture, with its geometry, from the thread that has the engine to the one that offers it, so that
/// the engine can go on. The newest wins.
class FrameCopy {
public:
    struct Taken {
        Offer offer;
        bool is_inspected = false;
    };

    /// Blocks until the copy is made. Throws Error.
    void post(const Offer& offer, bool is_inspected, backend::Device& device);
    /// There must have been a post. What it gives lasts until the next call. Blocks, and throws Error.
    [[nodiscard]] Taken take(SideStreams& streams);

private:
    /// A picture, with what it points to outside the device's memory.
    struct Described {
        Taken taken;
        std::string name;
        std::vector<Shape> shapes;
    };

    std::mutex mutex_;
    Mailbox mailbox_;
    std::vector<engine::Array> arrays_;
    Described posted_;
    Described read_;
};

}  // namespace easel::source
