// The inexact operations on complex numbers behind one switch. It has no include guard: see mirrored.hpp.

namespace complex_switch {

using library_test::complex_function, library_test::point;

template <class T> std::complex<T> call(complex_function which, std::complex<T> z, std::complex<T> w) {
  switch (which) {
    case complex_function::product: return z * w;
    case complex_function::quotient: return z / w;
    case complex_function::size_and_angle: return {std::abs(z), std::arg(z)};
    case complex_function::polar: return std::polar(std::fmax(w.real(), T(0.5)), z.imag());
    case complex_function::proj: return std::proj(z);
    case complex_function::sqrt: return std::sqrt(z);
    case complex_function::exp: return std::exp(z);
    case complex_function::log: return std::log(z);
    case complex_function::log10: return std::log10(z);
    case complex_function::sin: return std::sin(z);
    case complex_function::cos: return std::cos(z);
    case complex_function::sinh: return std::sinh(z);
    case complex_function::cosh: return std::cosh(z);
    case complex_function::tan: return std::tan(z);
    case complex_function::tanh: return std::tanh(z);
    case complex_function::pow: return std::pow(z, w);
    case complex_function::pow_to_real: return std::pow(z, w.real());
    case complex_function::pow_of_real: return std::pow(z.real(), w);
  }
  return z;
}

template <class T> point<T> evaluate(complex_function which, point<T> z, point<T> w) {
  const std::complex<T> result = call<T>(which, {z.x, z.y}, {w.x, w.y});
  return {result.real(), result.imag()};
}

}  // namespace complex_switch
