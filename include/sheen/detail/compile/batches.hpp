// Generates a file's kernels in batches that share a front end, so that each function is read once. Nothing outlives a
// constant evaluation but its result, and nothing is freed before its end: a batch is one evaluation, of limited size.
//
// A kernel does not depend on its batch. One that would, or that is refused, starts the next.
#pragma once

#include <meta>

#include <sheen/detail/compile/generate.hpp>
#include <sheen/detail/compile/requests.hpp>

namespace sheen::detail {

#ifdef SHEEN_KEEP_IR
inline constexpr bool keeps_all_ir = true;
#else
inline constexpr bool keeps_all_ir = false;
#endif

struct batch {
  static constexpr int kernel_limit = 32, word_limit = 50'000;

  outcome outcomes[kernel_limit];
  int first = 0, end = 0;  ///< Of its requests.
};

template <class Plan> struct outcome_holder;
template <class Plan> inline constexpr bool was_cheap = outcome_holder<Plan>::value.kernel.is_cheap;

/// The plan that a request comes to, or null.
consteval std::meta::info plan_to_build(std::meta::info asked, const batch& so_far) {
  if (!is_instance(asked, ^^conditional_plan)) return asked;
  const auto arguments = std::meta::template_arguments_of(asked);
  const int producer = std::meta::extract<int>(std::meta::substitute(^^request_number, {
                                                                                           arguments[1]}));
  const bool is_cheap = producer >= so_far.first
                            ? so_far.outcomes[producer - so_far.first].kernel.is_cheap
                            : std::meta::extract<bool>(std::meta::substitute(^^was_cheap, {
                                                                                              arguments[1]}));
  return is_cheap == std::meta::extract<bool>(arguments[2]) ? arguments[0] : std::meta::info{};
}

consteval batch generate_batch(int first) {
  batch made;
  made.first = made.end = first;
  const int count = request_count(std::meta::substitute(^^request_slot, {
                                                                            std::meta::reflect_constant(first)}));
  made.outcomes[0].lacks_index = !has_index();
  if (!has_index()) {
    ++made.end;
    return made;
  }
  kernel_generator shared(^^void, keeps_all_ir);
  bool is_first = true;
  for (int words = 0; made.end < count && made.end - first < batch::kernel_limit && words < batch::word_limit;
       is_first = false) {
    outcome& next = made.outcomes[made.end - first];
    const std::meta::info plan = plan_to_build(requested_plan(made.end), made);
    if (plan != std::meta::info{} && !shared.generate(plan, next, is_first)) break;
    ++made.end;
    words += next.kernel.module_size;
    if (!shared.can_go_on()) break;
  }
  return made;
}

template <int First> inline constexpr batch batch_from = generate_batch(First);

consteval const outcome& outcome_number(int number) {
  for (int first = 0;;) {
    const batch& next =
        std::meta::extract<const batch&>(std::meta::substitute(^^batch_from, {
                                                                                 std::meta::reflect_constant(first)}));
    if (number < next.end) return next.outcomes[number - first];
    first = next.end;
  }
}

/// Only an ordinary function may use it. That is instantiated at the end of the translation unit, where the generator
/// sees all declarations, and most requests.
template <class Plan> struct outcome_holder {
  static constexpr const outcome& value = outcome_number(request_number<Plan>);
};

/// A constant is needed where it is named, so it has a front end to itself.
template <std::meta::info Function, class Owner, bool KeepsIr>
struct outcome_holder<lone_plan<Function, Owner, KeepsIr>> {
  static constexpr outcome value = [] consteval {
    outcome made;
    made.lacks_index = !has_index();
    if (has_index()) kernel_generator(Function, KeepsIr).generate(^^lone_plan<Function, Owner, KeepsIr>, made, true);
    return made;
  }();
};

template <class Plan> inline constexpr const outcome& outcome_of = outcome_holder<Plan>::value;

}  // namespace sheen::detail
