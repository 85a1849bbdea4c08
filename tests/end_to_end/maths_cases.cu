// Evaluates the expressions of maths_cases.py, which writes them to expressions.h as the cases of a switch.

#include <cuComplex.h>
#include <cuda_fp16.h>
#include <math_constants.h>

/// The number of an expression, and the bits of its variables.
struct Question {
    unsigned long long expression;
    unsigned long long variables[4];
};

template <class T>
__device__ T read(const void* bits) {
    T value;
    memcpy(&value, bits, sizeof value);
    return value;
}

/// The bits of a value, then its type as NumPy spells it: a letter and a size.
template <class T>
__device__ uint4 described(T value) {
    unsigned words[2] = {};
    memcpy(words, &value, sizeof value);
    const char letter = static_cast<T>(0.5) != 0 ? 'f' : static_cast<T>(-1) < 0 ? 'i' : 'u';
    return make_uint4(words[0], words[1], letter, sizeof value);
}

template <class T>
__device__ T* holding(void* cell, T value) {
    *static_cast<T*>(cell) = value;
    return static_cast<T*>(cell);
}

/// What an atomic function has left behind.
template <class T>
__device__ T after(void* cell, T /*old*/) {
    return *static_cast<T*>(cell);
}

__device__ uint4 answer(const Question& question, void* cell) {
    // For the functions that give results through pointers.
    int whole = 0;
    float first = 0, second = 0;
    double one = 0, other = 0;
    switch (question.expression) {
#include "expressions.h"
    }
    return {};
}

#ifdef AS_PIXELS
__device__ uint4 pixel(int at, const unsigned* questions) {
    return answer(reinterpret_cast<const Question*>(questions)[at], nullptr);
}
#else
__global__ void ask(uint4* out, const unsigned* questions) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    out[at] = answer(reinterpret_cast<const Question*>(questions)[at], &out[at]);
}
#endif
