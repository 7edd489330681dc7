// Everything that the run time is given of a plan.
#pragma once

#include <cstddef>
#include <meta>
#include <type_traits>

#include <sheen/detail/compile/vector_code.hpp>
#include <sheen/detail/host/host_group.hpp>
#include <sheen/detail/host/host_loop.hpp>
#include <sheen/detail/steps/element_layout.hpp>

namespace sheen::detail {

template <class... Elements> [[gnu::visibility("hidden")]] inline constexpr element_type element_types[] = {
    {sizeof(Elements), layout_of<Elements>.fields}...};

/// A window's producer and its reader as one kernel, `Whole`. `Producer` is `unless_cheap`. `Earlier` is the same for
/// the producer's own window, or `void`.
template <class Whole, class Producer, class Earlier> struct [[gnu::visibility("hidden")]] recomputation {
  using whole = conditional_plan<only_module<Whole>, Producer, true>;
  using producer = Producer;
  using earlier = Earlier;
};

/// Asking runs the generator, so only ordinary functions do.
template <class Recomputation> consteval bool is_chosen() {
  if constexpr (std::is_void_v<Recomputation>) {
    return false;
  } else if constexpr (is_chosen<typename Recomputation::earlier>()) {
    return false;
  } else if constexpr (!was_cheap<typename Recomputation::producer>) {
    return false;
  } else {
    return outcome_of<typename Recomputation::whole>.is_built;
  }
}

/// The form in which `Plan` is built. It needs no module if its stages are in another's.
template <class Plan, class AsReader, class AsProducer> consteval std::meta::info module_plan() {
  if constexpr (is_chosen<AsReader>()) {
    return ^^conditional_plan<without_module<Plan>, typename AsReader::producer, true>;
  } else if constexpr (is_chosen<AsProducer>()) {
    return ^^typename AsProducer::producer;
  } else if constexpr (!std::is_void_v<AsProducer>) {
    return was_cheap<typename AsProducer::producer> ? ^^Plan : ^^typename AsProducer::producer;
  } else if constexpr (!std::is_void_v<AsReader>) {
    return was_cheap<typename AsReader::producer> ? ^^Plan
                                                  : ^^conditional_plan<Plan, typename AsReader::producer, false>;
  } else {
    return ^^Plan;
  }
}

/// Asks for the kernels that `module_plan` will need, as far as that is known, so that they can share a batch.
template <class Plan, class AsReader, class AsProducer> consteval void request_modules() {
  if constexpr (std::is_void_v<AsReader>) {
    if constexpr (std::is_void_v<AsProducer>) static_assert(request_number<Plan> >= 0);
  } else if constexpr (std::is_void_v<typename AsReader::earlier>) {
    static_assert(request_number<typename AsReader::producer> >= 0);
    static_assert(request_number<typename AsReader::whole> >= 0);
    static_assert(request_number<conditional_plan<without_module<Plan>, typename AsReader::producer, true>> >= 0);
    if constexpr (std::is_void_v<AsProducer>)
      static_assert(request_number<conditional_plan<Plan, typename AsReader::producer, false>> >= 0);
  }
}

/// Stages that lie on one side of a recomputation, or on both.
template <class Plan, class AsReader, class AsProducer> struct [[gnu::visibility("hidden")]] stages_around {
  static const kernel_abi::kernel_description& describe() {
    return detail::describe<typename[:module_plan<Plan, AsReader, AsProducer>():]>();
  }
  static vector_abi::program vectors() {
    return vector_program_of<typename[:module_plan<Plan, AsReader, AsProducer>():]>();
  }
};

template <class AsReader, stored_for Reason, class... Outputs> const kernel_entry* with_producer() {
  if constexpr (is_chosen<AsReader>()) {
    static constexpr kernel_entry made{
        .describe = &describe<typename AsReader::whole>, .outputs = element_types<Outputs...>, .stored = Reason};
    return &made;
  }
  return nullptr;
}

/// What a plan has to do with the arrays around it.
struct plan_context {
  stored_for stored = stored_for::nothing;
  std::size_t plane_unit = 0;  ///< Of its output.
};

template <class Plan, plan_context Context, class AsReader, class AsProducer, class... Outputs>
consteval kernel_entry stage_entry() {
  request_modules<Plan, AsReader, AsProducer>();
  using module = stages_around<Plan, AsReader, AsProducer>;
  kernel_entry made{.describe = &module::describe,
                    .outputs = element_types<Outputs...>,
                    .host_loop = &host_loop<Plan>,
                    .plane_unit = Context.plane_unit,
                    .stored = Context.stored,
                    .vectors = &module::vectors};
  if constexpr (!std::is_void_v<AsReader>) made.with_producer = &with_producer<AsReader, Context.stored, Outputs...>;
  return made;
}

template <class Plan, plan_context Context, class AsReader, class AsProducer, class... Outputs>
inline constexpr kernel_entry stage_kernel = stage_entry<Plan, Context, AsReader, AsProducer, Outputs...>();

template <class Plan> struct host_group<only_module<Plan>> : host_group<Plan> {};

// After one error, GCC would skip a `describe` that a variable's initialiser names directly, and so hide its refusal.
template <class Plan, int Delay, class... Outputs> consteval kernel_entry workgroup_entry() {
  request_modules<Plan, void, void>();
  return {.describe = &describe<Plan, Delay>,
          .outputs = element_types<Outputs...>,
          .host_group = &host_group<Plan>::run,
          .vectors = &vector_program_of<Plan, Delay>};
}

template <class Plan, int Delay, class... Outputs> inline constexpr kernel_entry workgroup_kernel =
    workgroup_entry<Plan, Delay, Outputs...>();

}  // namespace sheen::detail
