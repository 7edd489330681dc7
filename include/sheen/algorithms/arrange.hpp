// Algorithms that move elements.
#pragma once

#include <algorithm>
#include <string>

#include <sheen/algorithms/kernels/lookups.hpp>
#include <sheen/algorithms/kernels/placement.hpp>
#include <sheen/algorithms/map.hpp>

namespace sheen::detail {

consteval void check_integers(const char* algorithm, const char* what, const item_facts& input) {
  if (!std::meta::is_integral_type(input.element))
    refuse({algorithm, " needs integers as ", what, ", not ", input.element});
}

struct gathering {
  static constexpr const char* name = "gather";
  static constexpr int operands = 2;

  static consteval chosen_stage choose(const item_types& inputs, const planned_arguments& /*bound*/) {
    check_integers(name, "positions", inputs[1]);
    return {std::meta::substitute(^^kernels::gather, elements_of(inputs))};
  }
};

/// Its inputs are the values, the positions, and perhaps the array to start from.
struct scattering {
  static constexpr const char* name = "scatter";
  static constexpr int operands = 0;

  shape extents;

  static consteval checked_algorithm check(const item_types& inputs) {
    check_integers(name, "positions", inputs[1]);
    if (inputs.size() == 2) return {inputs[0].element, 1};
    if (inputs[2].element != inputs[0].element)
      refuse({"scatter cannot put ", inputs[0].element, " into an array of ", inputs[2].element});
    return {inputs[0].element, inputs[2].rank, 0b100};
  }

  template <class T, class Values, class Positions> untyped_array run(const passes& device, const Values& values,
                                                                      const Positions& positions,
                                                                      pass_input base = {}) const {
    if (values.extents != positions.extents)
      throw_mismatch(name, "a position for each value", values.extents, positions.extents);
    const bool has_base = base.array.element_size() != 0;
    const shape result = has_base ? base.extents : extents;
    const int count = static_cast<int>(result.count());
    // An empty array is never computed, and carries no verdict. So these claims get one element, which is read at once.
    const bool has_no_place = count == 0 && positions.count() > 0;
    const untyped_array claims = launch_pass<^^kernels::claim_for_scatter<typename Positions::fused>>(
        device, {has_no_place ? flat(1) : result, output_start::zeros}, groups_for(positions.count()), count,
        positions);
    if (has_no_place) static_cast<void>(device.last_count(claims, 0));
    return launch_pass<^^kernels::take_claims<T, typename Values::fused>>(
        device, {result, has_base ? output_start::kept : output_start::zeros, std::move(base.array)}, groups_for(count),
        claims, values);
  }
};

struct concatenation {
  static constexpr const char* name = "concatenate";
  static constexpr int operands = 0;

  static consteval checked_algorithm check(const item_types& inputs) {
    const int rank = std::max(inputs[0].rank, 1);
    for (const item_facts& each : inputs) {
      if (each.element != inputs[0].element || std::max(each.rank, 1) != rank) {
        refuse({"concatenate needs arrays of one type and rank, not of ", inputs[0].element, " with rank ",
                inputs[0].rank, " and of ", each.element, " with rank ", each.rank});
      }
    }
    return {inputs[0].element, rank};
  }

  template <class T, class... Inputs> untyped_array run(const passes& device, const Inputs&... inputs) const {
    shape extents = inputs...[0].extents;
    long long length = 0;
    for (const shape& each : {inputs.extents...}) {
      if (each.extents[1] != extents.extents[1] || each.extents[2] != extents.extents[2])
        throw_mismatch(name, "equal extents after the first axis", extents, each);
      length += each.rank == 0 ? 1 : each.extents[0];
    }
    extents = extents.rank < 2    ? shape_of(length)
              : extents.rank == 2 ? shape_of(length, extents.extents[1])
                                  : shape_of(length, extents.extents[1], extents.extents[2]);

    pass_result result{extents, output_start::zeros};
    int offset = 0;
    const auto append = [&]<class Input>(const Input& in) {
      const int run = device.run_length(in.count());
      untyped_array so_far = launch_pass<^^kernels::copy_runs<T, typename Input::fused>>(
          device, std::move(result), groups_for(kernels::parts(in.count(), run)), offset, run, in);
      result = {extents, output_start::kept, std::move(so_far)};
      offset += in.count();
    };
    (append(inputs), ...);
    return std::move(result.contents);
  }
};

template <bool KeepsAxis> struct slicing {
  static constexpr const char* name = KeepsAxis ? "slice" : "row, column or at";
  static constexpr int operands = 1;

  int axis;
  long long first, last;

  static consteval chosen_stage choose(const item_types& inputs, const planned_arguments& /*bound*/) {
    const int rank = inputs[0].rank;
    if (rank == 0) refuse({name, " needs an array that has an axis"});
    return {std::meta::substitute(KeepsAxis ? ^^kernels::slice : ^^kernels::section,
                                  {
                                      inputs[0].element, std::meta::reflect_constant(rank)}),
            &resize, KeepsAxis ? rank : rank - 1};
  }

  static shape resize(const void* options, const shape& input) {
    const slicing& it = *static_cast<const slicing*>(options);
    check_range(name, input, it.axis, it.first, it.last);
    shape result;
    for (int each = 0; each < input.rank; ++each) {
      if (each != it.axis || KeepsAxis)
        result.extents[result.rank++] = each == it.axis ? static_cast<int>(it.last - it.first) : input.extents[each];
    }
    return result;
  }

  [[nodiscard]] auto step() const {
    auto stage = detail::generic_stage<slicing>(kernels::axis_offset{axis, static_cast<int>(first)});
    access::unwrap(stage).set_size(extents_slot, box::of(*this));
    return stage;
  }
};

}  // namespace sheen::detail

namespace sheen::algorithms {

/// The element at each of these row-major positions, in an array with their extents.
template <detail::operand Positions> auto gather(Positions positions) {
  return detail::joined_with(std::move(positions)) | detail::generic_stage<detail::gathering>(std::identity());
}
template <detail::operand Input, detail::operand Positions> auto gather(Input input, Positions positions) {
  return std::move(input) | algorithms::gather(std::move(positions));
}

/// `count` elements whose bytes are zero, with each value at its position. Of several at one position, the last stays.
template <detail::operand Positions, detail::extent Count> auto scatter(Positions positions, Count count) {
  return detail::joined_with(std::move(positions)) |
         detail::algorithm_step(detail::scattering{detail::shape_of(count)});
}
template <detail::operand Input, detail::operand Positions, detail::extent Count>
auto scatter(Input input, Positions positions, Count count) {
  return std::move(input) | algorithms::scatter(std::move(positions), count);
}

/// The same into a copy of `base`.
template <detail::operand Positions, detail::operand Base> auto scatter(Positions positions, Base base) {
  return detail::joined_with(std::move(positions), std::move(base)) | detail::algorithm_step(detail::scattering{});
}
template <detail::operand Input, detail::operand Positions, detail::operand Base>
auto scatter(Input input, Positions positions, Base base) {
  return std::move(input) | algorithms::scatter(std::move(positions), std::move(base));
}

/// The input and then `other`, along the slowest axis. A scalar counts as one element.
template <detail::operand Other> auto concatenate(Other other) {
  return detail::joined_with(std::move(other)) | detail::algorithm_step(detail::concatenation());
}
template <detail::operand First, detail::operand Second, detail::operand... Rest>
auto concatenate(First first, Second second, Rest... rest) {
  return sheen::zip(std::move(first), std::move(second), std::move(rest)...) |
         detail::algorithm_step(detail::concatenation());
}

/// The positions from `first` up to `last` along an axis, or along the slowest.
template <detail::extent First, detail::extent Last> auto slice(axis along, First first, Last last) {
  return detail::slicing<true>{along.number, static_cast<long long>(first), static_cast<long long>(last)}.step();
}
template <detail::extent First, detail::extent Last> auto slice(First first, Last last) {
  return algorithms::slice(axis{0}, first, last);
}
template <detail::operand Input, class... Rest> auto slice(Input input, Rest... rest) {
  return std::move(input) | algorithms::slice(rest...);
}

/// One position along an axis, or along the slowest, without that axis: an element of a vector is an array of rank 0.
template <detail::extent Position> auto at(axis along, Position position) {
  return detail::slicing<false>{along.number, static_cast<long long>(position), static_cast<long long>(position) + 1}
      .step();
}
template <detail::extent Position> auto at(Position position) { return algorithms::at(axis{0}, position); }
template <detail::extent Position> auto row(Position position) { return algorithms::at(axis{0}, position); }
template <detail::extent Position> auto column(Position position) { return algorithms::at(axis{1}, position); }
template <detail::operand Input, class... Rest> auto at(Input input, Rest... rest) {
  return std::move(input) | algorithms::at(rest...);
}
template <detail::operand Input, detail::extent Position> auto row(Input input, Position position) {
  return std::move(input) | algorithms::row(position);
}
template <detail::operand Input, detail::extent Position> auto column(Input input, Position position) {
  return std::move(input) | algorithms::column(position);
}

}  // namespace sheen::algorithms
