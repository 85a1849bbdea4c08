#pragma once

// The part of easel/shader.h for OpenCL C, which has swizzles and most of GLSL's functions built in, but neither
// overloading nor operators for structs.

typedef float2 vec2;
typedef float3 vec3;
typedef float4 vec4;
#define vec2(...) ((float2)(__VA_ARGS__))
#define vec3(...) ((float3)(__VA_ARGS__))
#define vec4(...) ((float4)(__VA_ARGS__))

// These are macros so that they take vectors of any size. They evaluate their arguments more than once.
#define mod(x, y) ((x) - (y) * floor((x) / (y)))
#define inversesqrt(x) rsqrt(x)
#define reflect(direction, normal) ((direction) - 2 * dot(normal, direction) * (normal))
#define faceforward(normal, direction, reference) (dot(reference, direction) < 0 ? (normal) : -(normal))

/// A ray that is totally reflected gives zero.
static inline float3 refract(float3 direction, float3 normal, float ratio) {
    const float along = dot(normal, direction);
    const float cosine_squared = 1 - ratio * ratio * (1 - along * along);
    if (cosine_squared < 0) return (float3)(0);
    return ratio * direction - (ratio * along + sqrt(cosine_squared)) * normal;
}

typedef struct {
    float2 columns[2];
} mat2;

typedef struct {
    float3 columns[3];
} mat3;

static inline mat2 mat2_from_columns(float2 first, float2 second) {
    const mat2 m = {{first, second}};
    return m;
}

static inline mat3 mat3_from_columns(float3 first, float3 second, float3 third) {
    const mat3 m = {{first, second, third}};
    return m;
}

/// `m * v`.
static inline float2 mat2_apply(mat2 m, float2 v) { return m.columns[0] * v.x + m.columns[1] * v.y; }
static inline float3 mat3_apply(mat3 m, float3 v) {
    return m.columns[0] * v.x + m.columns[1] * v.y + m.columns[2] * v.z;
}

/// `a * b`.
static inline mat2 mat2_product(mat2 a, mat2 b) {
    return mat2_from_columns(mat2_apply(a, b.columns[0]), mat2_apply(a, b.columns[1]));
}
static inline mat3 mat3_product(mat3 a, mat3 b) {
    return mat3_from_columns(mat3_apply(a, b.columns[0]), mat3_apply(a, b.columns[1]), mat3_apply(a, b.columns[2]));
}

static inline mat2 mat2_transpose(mat2 m) {
    const float2 a = m.columns[0], b = m.columns[1];
    return mat2_from_columns((float2)(a.x, b.x), (float2)(a.y, b.y));
}
static inline mat3 mat3_transpose(mat3 m) {
    const float3 a = m.columns[0], b = m.columns[1], c = m.columns[2];
    return mat3_from_columns((float3)(a.x, b.x, c.x), (float3)(a.y, b.y, c.y), (float3)(a.z, b.z, c.z));
}

static inline float mat2_determinant(mat2 m) {
    return m.columns[0].x * m.columns[1].y - m.columns[1].x * m.columns[0].y;
}
static inline float mat3_determinant(mat3 m) { return dot(m.columns[0], cross(m.columns[1], m.columns[2])); }

static inline mat2 mat2_inverse(mat2 m) {
    const float2 a = m.columns[0], b = m.columns[1];
    const float scale = 1 / mat2_determinant(m);
    return mat2_from_columns(scale * (float2)(b.y, -a.y), scale * (float2)(-b.x, a.x));
}
static inline mat3 mat3_inverse(mat3 m) {
    const float3 a = m.columns[0], b = m.columns[1], c = m.columns[2];
    const float scale = 1 / mat3_determinant(m);
    return mat3_transpose(mat3_from_columns(scale * cross(b, c), scale * cross(c, a), scale * cross(a, b)));
}
