// The kernels that a translation unit has asked for so far, numbered from 0. Asking defines a friend function, which is
// the one trace that an instantiation can leave for another.
#pragma once

#include <meta>
#include <type_traits>

namespace sheen::detail {

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#pragma GCC diagnostic ignored "-Wsfinae-incomplete"
template <int Number> struct request_slot {
  friend consteval auto plan_in(request_slot);
};

template <int Number, class Plan> struct request {
  friend consteval auto plan_in(request_slot<Number> /*slot*/) { return std::type_identity<Plan>(); }
};
#pragma GCC diagnostic pop

/// The answer can change, so each `Asker` gets its own.
template <int Number, class Asker> inline constexpr bool is_requested = requires { plan_in(request_slot<Number>()); };
template <int Number> using requested = decltype(plan_in(request_slot<Number>()))::type;

consteval int request_count(std::meta::info asker) {
  int taken = 0;
  for (int step = 1, is_growing = 1; step > 0; step = is_growing != 0 ? 2 * step : step / 2) {
    const std::meta::info last = std::meta::reflect_constant(taken + step - 1);
    if (std::meta::extract<bool>(std::meta::substitute(^^is_requested, {
                                                                           last, asker})))
      taken += step;
    else
      is_growing = 0;
  }
  return taken;
}

consteval int add_request(std::meta::info plan) {
  const int number = request_count(plan);
  static_cast<void>(
      std::meta::size_of(std::meta::substitute(^^request, {
                                                              std::meta::reflect_constant(number), plan})));
  return number;
}

/// Using it asks for the kernel.
template <class Plan> inline constexpr int request_number = add_request(^^Plan);

consteval std::meta::info requested_plan(int number) {
  return std::meta::dealias(std::meta::substitute(^^requested, {
                                                                   std::meta::reflect_constant(number)}));
}

}  // namespace sheen::detail
