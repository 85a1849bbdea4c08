#pragma once

// Colour maps for kernels and for the display. Each is a degree-9 least-squares fit, in 2t - 1, to the table of the
// same name in Matplotlib, and stays within 12/255 of it.

#ifdef __CUDACC__
#define EASEL_HOST_DEVICE __host__ __device__
#else
#define EASEL_HOST_DEVICE
#endif

namespace easel::detail {

struct Rgb {
    float r, g, b;
};

/// Clamps to 0..1; NaN becomes 0.
EASEL_HOST_DEVICE inline float unit_clamp(float value) { return value > 0.0f ? (value < 1.0f ? value : 1.0f) : 0.0f; }

EASEL_HOST_DEVICE inline Rgb evaluate_fit(const Rgb (&highest_first)[10], float t) {
    const float x = 2.0f * unit_clamp(t) - 1.0f;
    Rgb sum{0.0f, 0.0f, 0.0f};
    for (const Rgb& term : highest_first) sum = {sum.r * x + term.r, sum.g * x + term.g, sum.b * x + term.b};
    return {unit_clamp(sum.r), unit_clamp(sum.g), unit_clamp(sum.b)};
}

EASEL_HOST_DEVICE inline Rgb viridis(float t) {
    const Rgb fit[10] = {{-1.1249f, 0.0672f, 0.4315f},  {0.3433f, -0.0560f, 0.5856f}, {2.9196f, -0.0906f, -0.6369f},
                         {-0.7306f, 0.1778f, -0.6908f}, {-2.8990f, 0.0206f, 0.6092f}, {0.2324f, -0.2370f, 0.1323f},
                         {1.5879f, -0.0142f, -0.4064f}, {0.6626f, 0.0045f, -0.3379f}, {-0.1240f, 0.4690f, -0.0865f},
                         {0.1248f, 0.5651f, 0.5511f}};
    return evaluate_fit(fit, t);
}

EASEL_HOST_DEVICE inline Rgb magma(float t) {
    const Rgb fit[10] = {{0.5861f, -2.0741f, 1.4661f},  {-0.5491f, 0.5345f, 1.2857f},  {-1.6648f, 5.1491f, -3.7549f},
                         {1.3243f, -1.1849f, -2.5052f}, {1.7198f, -4.4684f, 2.8376f},  {-0.8962f, 0.6845f, 1.5722f},
                         {-0.9818f, 1.6302f, 0.0707f},  {-0.1023f, 0.2463f, -0.4336f}, {0.8347f, 0.2549f, -0.2486f},
                         {0.7143f, 0.2141f, 0.4732f}};
    return evaluate_fit(fit, t);
}

EASEL_HOST_DEVICE inline Rgb inferno(float t) {
    const Rgb fit[10] = {{0.6915f, -1.0274f, 0.8975f},  {0.4584f, -0.3314f, 0.0949f},  {-1.4775f, 2.5667f, -3.5538f},
                         {-0.4701f, 0.4322f, -0.5397f}, {1.1687f, -2.2843f, 4.1506f},  {0.0659f, -0.2288f, 1.0433f},
                         {-0.6306f, 0.8606f, -0.7808f}, {-0.2908f, 0.4037f, -0.6081f}, {0.7423f, 0.3841f, -0.3995f},
                         {0.7330f, 0.2161f, 0.3363f}};
    return evaluate_fit(fit, t);
}

EASEL_HOST_DEVICE inline Rgb plasma(float t) {
    const Rgb fit[10] = {{0.1302f, -1.0325f, -0.2319f}, {-0.1552f, 0.2892f, -0.6167f},  {-0.0796f, 2.4781f, 0.3973f},
                         {0.2353f, -0.9020f, 1.4442f},  {-0.1548f, -1.9183f, -0.1729f}, {-0.1521f, 0.9379f, -1.0950f},
                         {0.0774f, 0.3883f, 0.2834f},   {-0.2284f, -0.1048f, 0.1339f},  {0.4696f, 0.5551f, -0.4685f},
                         {0.7964f, 0.2803f, 0.4705f}};
    return evaluate_fit(fit, t);
}

EASEL_HOST_DEVICE inline Rgb turbo(float t) {
    const Rgb fit[10] = {{-0.1664f, -0.0765f, -0.3660f}, {3.8727f, -0.5359f, -2.8714f}, {-2.0378f, -0.0560f, -0.7661f},
                         {-8.1289f, 0.6707f, 7.1307f},   {5.4612f, 0.3284f, 2.8054f},   {5.0689f, 0.5742f, -6.8580f},
                         {-4.8693f, 0.0337f, -1.1226f},  {-1.0714f, -1.6581f, 2.4399f}, {1.7432f, -0.2594f, -0.6726f},
                         {0.6229f, 0.9874f, 0.2618f}};
    return evaluate_fit(fit, t);
}

EASEL_HOST_DEVICE inline Rgb coolwarm(float t) {
    const Rgb fit[10] = {{0.1974f, -0.4833f, -0.1840f}, {-0.0899f, 0.1049f, 0.1498f},   {-0.5213f, 0.7896f, 0.5021f},
                         {0.1794f, -0.5979f, -0.3527f}, {0.5659f, -0.4623f, -0.5813f},  {-0.0439f, 0.8150f, 0.3622f},
                         {-0.5065f, 0.1079f, 0.5930f},  {-0.4462f, -1.0160f, -0.5685f}, {0.5030f, -0.0941f, -0.6318f},
                         {0.8675f, 0.8553f, 0.8622f}};
    return evaluate_fit(fit, t);
}

}  // namespace easel::detail
