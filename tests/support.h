#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <string>

#include "easel/error.h"
#include "gl/context.h"
#include "gl/headless.h"

#if EASEL_HAS_CUDA
#include "cu/device.h"
#endif

namespace easel::tests {

inline std::string why_no_gpu() {
#if EASEL_HAS_CUDA
    return cu::why_unavailable();
#else
    return "built without CUDA";
#endif
}

/// Whether `action` throws an Error whose message has `part` in it.
template <class Action>
testing::AssertionResult fails_with(std::string_view part, Action action) {
    try {
        action();
    } catch (const Error& error) {
        if (std::string_view(error.what()).find(part) != std::string_view::npos) return testing::AssertionSuccess();
        return testing::AssertionFailure() << "the message lacks \"" << part << "\": " << error.what();
    }
    return testing::AssertionFailure() << "nothing was thrown";
}

/// A headless GL context, any debug output from which fails the test.
class CheckedContext {
public:
    CheckedContext() = default;
    CheckedContext(const CheckedContext&) = delete;
    CheckedContext& operator=(const CheckedContext&) = delete;
    ~CheckedContext() {
        for (const std::string& message : log.take()) ADD_FAILURE() << "OpenGL: " << message;
    }

    gl::HeadlessContext context{0};
    gl::DebugLog log;
};

}  // namespace easel::tests

/// Tests that use this have Gpu in their names, which gives them the `gpu` label.
#define EASEL_NEEDS_GPU() \
    if (const std::string why = easel::tests::why_no_gpu(); !why.empty()) GTEST_SKIP() << why

#define EXPECT_FAILS_WITH(part, ...) EXPECT_TRUE(easel::tests::fails_with(part, [&] { __VA_ARGS__; }))
