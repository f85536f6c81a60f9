// Overloads for complex numbers of the device primitives that the kernels use.
#pragma once

#include "common/base/complex.hpp"
#include "common/gpu/primitives.cuh"

namespace gpubench::gpu {

// Only scalars take a cache hint on every GPU, so these two move a number as one or two doubles.

template <class Real>
__device__ Complex<Real> load_once(const Complex<Real>* from) {
  if constexpr (sizeof(*from) == sizeof(double)) {
    return bit_cast<Complex<Real>>(load_once(reinterpret_cast<const double*>(from)));
  } else {
    return {load_once(&from->real), load_once(&from->imag)};
  }
}

template <class Real>
__device__ void store_once(Complex<Real>* to, Complex<Real> value) {
  if constexpr (sizeof(value) == sizeof(double)) {
    store_once(reinterpret_cast<double*>(to), bit_cast<double>(value));
  } else {
    store_once(&to->real, value.real);
    store_once(&to->imag, value.imag);
  }
}

template <class Real>
__device__ Complex<Real> warp_sum(Complex<Real> value) {
  return {warp_sum(value.real), warp_sum(value.imag)};
}

/// Adds each component atomically, which is enough for a sum that is read only once it is complete.
template <class T>
__device__ void accumulate(T* sum, T term) {
  if constexpr (kIsComplex<T>) {
    atomicAdd(&sum->real, term.real);
    atomicAdd(&sum->imag, term.imag);
  } else {
    atomicAdd(sum, term);
  }
}

}  // namespace gpubench::gpu
