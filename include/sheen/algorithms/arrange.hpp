// Algorithms that move elements.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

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

struct gathering_along {
  static constexpr const char* name = "gather";
  static constexpr int operands = 2;

  static consteval chosen_stage choose(const item_types& inputs, const planned_arguments& /*bound*/) {
    check_integers(name, "positions", inputs[1]);
    using std::meta::reflect_constant;
    const int rank = inputs[0].rank, axes = inputs[1].rank;
    if (rank == 0 || axes == 0 || rank + axes - 1 > max_rank) {
      refuse(
          {"gather along an axis needs an array and positions that have 2 to 5 axes together, and one at least each, "
           "not ",
           rank, " and ", axes});
    }
    return {std::meta::substitute(
                ^^kernels::gather_along,
                {
                    inputs[0].element, reflect_constant(rank), inputs[1].element, reflect_constant(axes)}),
            &resize, rank + axes - 1};
  }

  static shape resize(const void* options, const shape& input, const shape& positions) {
    const int along = *static_cast<const int*>(options);
    check_range(name, input, along, 0, positions.count() > 0 ? 1 : 0);
    long long extents[max_rank]{};
    long long* end = std::copy_n(input.extents, along, extents);
    end = std::copy_n(positions.extents, positions.rank, end);
    end = std::copy(input.extents + along + 1, input.extents + input.rank, end);
    return checked_shape(std::span(extents, end));
  }
};

template <int Rank> struct reshaping {
  static constexpr const char* name = "reshape";
  static constexpr int operands = 1;

  long long wanted[Rank];

  static consteval checked_algorithm check(const item_types& inputs) { return {inputs[0].element, Rank, 1, true}; }

  template <class T, class Input> untyped_array run(const passes& /*device*/, Input in) const {
    return std::move(in.array).reshaped(fitted_shape(wanted, in.extents));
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
      if (!std::ranges::equal(std::span(each.extents).subspan(1), std::span(extents.extents).subspan(1)))
        throw_mismatch(name, "equal extents after the first axis", extents, each);
      length += each.rank == 0 ? 1 : each.extents[0];
    }
    const long long joined[] = {length, extents.extents[1], extents.extents[2], extents.extents[3]};
    extents = checked_shape(std::span(joined).first(static_cast<std::size_t>(std::max(extents.rank, 1))));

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

  static shape resize(const void* options, const shape& input, const shape& /*last_input*/) {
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
    return detail::resizing_stage<slicing>(kernels::axis_offset{axis, static_cast<int>(first)}, box::of(*this));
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

/// What lies at each of these positions along an axis, such as whole rows for axis 0.
template <detail::operand Positions> auto gather(axis along, Positions positions) {
  return detail::joined_with(std::move(positions)) |
         detail::resizing_stage<detail::gathering_along>(along.number, detail::box::of(along.number));
}
template <detail::operand Input, detail::operand Positions> auto gather(Input input, axis along, Positions positions) {
  return std::move(input) | algorithms::gather(along, std::move(positions));
}

/// The same elements in the same order, with other extents. One of those may be -1, for what the others leave.
template <detail::extent... Extents> auto reshape(Extents... extents) {
  static_assert(sizeof...(Extents) >= 1 && sizeof...(Extents) <= detail::max_rank,
                "sheen: reshape takes 1 to 4 extents");
  return detail::algorithm_step(detail::reshaping<sizeof...(Extents)>{{static_cast<long long>(extents)...}});
}
template <detail::extent Extent, std::size_t Rank> auto reshape(const std::array<Extent, Rank>& extents) {
  const auto& [... each] = extents;
  return algorithms::reshape(each...);
}
template <detail::operand Input, class... Extents> auto reshape(Input input, const Extents&... extents) {
  return std::move(input) | algorithms::reshape(extents...);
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
