#pragma once

// The bits of the built-ins `buttons` and `keys`.

namespace easel {

namespace button {
inline constexpr unsigned left = 1;
inline constexpr unsigned right = 2;
inline constexpr unsigned middle = 4;
}  // namespace button

namespace key {
/// 'A' to 'Z' are bits 0 to 25.
template <char Letter>
    requires(Letter >= 'A' && Letter <= 'Z')
inline constexpr unsigned letter = 1U << static_cast<unsigned>(Letter - 'A');
inline constexpr unsigned left = 1U << 26U;
inline constexpr unsigned right = 1U << 27U;
inline constexpr unsigned up = 1U << 28U;
inline constexpr unsigned down = 1U << 29U;
inline constexpr unsigned space = 1U << 30U;
}  // namespace key

}  // namespace easel
