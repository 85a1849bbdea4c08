#pragma once

#include <cstring>
#include <vector>

#include "easel/view.h"
#include "support.h"

#if EASEL_HAS_CUDA
#include "easel/device_buffer.h"
#endif

namespace easel::tests {

/// A program's own array, on the host or on the GPU.
template <class T>
class OwnArray {
public:
    OwnArray(bool on_gpu, const std::vector<T>& values) : host_(values) {
#if EASEL_HAS_CUDA
        if (on_gpu) device_.emplace(values.size()).upload(values, nullptr);
#else
        std::ignore = on_gpu;
#endif
    }

    [[nodiscard]] const T* data() const {
#if EASEL_HAS_CUDA
        if (device_) return device_->data();
#endif
        return host_.data();
    }

    void fill(T value) {
        std::ranges::fill(host_, value);
#if EASEL_HAS_CUDA
        if (device_) device_->upload(host_, nullptr);
#endif
    }

private:
    std::vector<T> host_;
#if EASEL_HAS_CUDA
    std::optional<DeviceBuffer<T>> device_;
#endif
};

template <class T>
std::vector<T> counting(std::size_t count) {
    std::vector<T> values(count);
    for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<T>(i);
    return values;
}

/// Its parameter says whether the test's arrays and plugins are on the GPU.
class OnEitherSide : public testing::TestWithParam<bool> {
protected:
    void SetUp() override {
        if (GetParam()) {
            EASEL_NEEDS_GPU();
        }
    }
};

}  // namespace easel::tests
