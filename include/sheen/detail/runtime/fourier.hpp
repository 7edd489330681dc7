// The Fourier transforms, whose kernels the library holds.
#pragma once

#include <sheen/detail/runtime/pass_launch.hpp>

namespace sheen::detail {

struct fourier_request {
  const char* name;
  int axes;  ///< How many, ending with `axis`.
  bool is_real, is_inverse;
  int axis = -1;          ///< -1 is the last.
  long long length = -1;  ///< Of the rows that a real inverse gives. -1 makes them even.
};

/// For `float` and `double`.
template <class Real>
untyped_array fourier_transform(const passes& device, untyped_array input, const fourier_request& wanted);

}  // namespace sheen::detail
