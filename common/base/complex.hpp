#pragma once

#include <type_traits>

namespace gpubench {

/// A complex number for both host and device, laid out as the vendors' libraries expect. Unlike
/// std::complex it can be in shared memory, and one instruction can load it.
template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real real;
  Real imag;

  Complex() = default;
  constexpr Complex(Real real_part, Real imag_part = 0) : real(real_part), imag(imag_part) {}

  constexpr Complex& operator+=(Complex other) {
    return *this = {real + other.real, imag + other.imag};
  }
  constexpr Complex& operator*=(Complex other) { return *this = *this * other; }

  friend constexpr Complex operator*(Complex a, Complex b) {
    return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
  }
  friend constexpr bool operator==(Complex a, Complex b) {
    return a.real == b.real && a.imag == b.imag;
  }
};

template <class T>
inline constexpr bool kIsComplex = false;
template <class Real>
inline constexpr bool kIsComplex<Complex<Real>> = true;

/// The type of a Complex's real and imaginary parts, or T itself if T is real.
template <class T>
struct PartOf : std::type_identity<T> {};
template <class Real>
struct PartOf<Complex<Real>> : std::type_identity<Real> {};

}  // namespace gpubench
