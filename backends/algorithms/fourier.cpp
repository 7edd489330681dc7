// Generates the kernels of the Fourier transforms, and launches them.
#include <sheen/detail/runtime/fourier.hpp>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <sheen/algorithms/kernels/fourier.hpp>
#include <sheen/algorithms/prebuilt.hpp>
#include <sheen/error.hpp>

#include "algorithms/fourier_tables.hpp"

namespace sheen::detail {
namespace {

namespace steps = kernels::fourier;

/// An array as `[outer, length, stride]`.
struct lines {
  int outer, length, stride;
};

lines lines_of(const shape& extents, int axis) {
  lines found{1, extents.extents[axis], 1};
  for (int each = 0; each < extents.rank; ++each)
    (each < axis ? found.outer : found.stride) *= each == axis ? 1 : extents.extents[each];
  return found;
}

shape with_length(const shape& extents, int axis, long long length) {
  std::vector<long long> all(extents.extents, extents.extents + extents.rank);
  all[axis] = length;
  return checked_shape(all);
}

template <class Real> class transformer {
 public:
  transformer(const passes& device, bool is_inverse) : device_(&device), is_inverse_(is_inverse) {}

  [[nodiscard]] untyped_array complex(untyped_array values, int axis) const {
    const shape extents = values.extents();
    const lines all = lines_of(extents, axis);
    const point before{1, is_inverse_ ? Real(-1) : Real(1)};
    const auto scale = static_cast<Real>(is_inverse_ ? 1.0 / all.length : 1.0);
    const point after{scale, scale * before.im};
    if (!fourier::pass_lengths(all.length, all.length, 1).empty())
      return by_passes(std::move(values), all, before, after).reshaped(extents);
    return by_convolution(std::move(values), axis, before, after);
  }

  /// Along the last axis. An even number of reals is half as many points.
  [[nodiscard]] untyped_array from_reals(untyped_array values) const {
    const shape extents = values.extents();
    const int axis = extents.rank - 1, length = extents.extents[axis], half = length / 2;
    if (length % 2 != 0) return regrouped(complex(regrouped(std::move(values), length, 2), axis), half + 1, 2);
    return untangled(complex(std::move(values).reshaped(with_length(extents, axis, half), sizeof(point)), axis),
                     half + 1);
  }

  [[nodiscard]] untyped_array to_reals(untyped_array values, int length) const {
    const int axis = values.extents().rank - 1;
    if (length % 2 != 0) return regrouped(complex(regrouped(std::move(values), length, 2), axis), length, 1);
    const shape extents = with_length(values.extents(), axis, length);
    return complex(untangled(std::move(values), length / 2), axis).reshaped(extents, sizeof(Real));
  }

 private:
  using point = steps::point<Real>;

  // A processor's tile stays in its second cache. The other fits the least shared memory of any device.
  static constexpr int longest_for_processor = 2048, longest_for_vulkan = (1 << 14) / (steps::columns * sizeof(point));
  static constexpr int workers = kernels::group_size / steps::columns;

  [[nodiscard]] untyped_array here(const untyped_array& table) const { return table.uploaded(device_->target()); }

  [[nodiscard]] untyped_array by_passes(untyped_array values, lines all, point before, point after) const {
    const bool is_native = device_->is_native();
    // A few long rows would leave most of a tile's columns empty.
    const int fewest = all.outer * all.stride < steps::columns && all.length >= 16 * steps::columns ? 2 : 1;
    for (const int length :
         fourier::pass_lengths(all.length, is_native ? longest_for_processor : longest_for_vulkan, fewest)) {
      const int rest = all.length / length;
      const fourier::pass_tables tables = fourier::tables_for_pass(sizeof(Real), length, rest);
      const int columns = all.stride > 1 ? all.stride : rest > 1 ? rest : all.outer;
      const steps::pass<Real> how{std::exchange(before, {1, 1}),
                                  after,
                                  length,
                                  rest,
                                  all.stride,
                                  columns,
                                  tables.radices,
                                  tables.low_bits,
                                  tables.first_high,
                                  tables.first_of_columns};
      const int groups = kernels::parts(columns, steps::columns) * (all.outer * rest * all.stride / columns);
      const untyped_array roots = here(tables.roots), places = here(tables.places);
      using on_vulkan = only_module<workgroup_plan<^^steps::transform_tiles<Real, longest_for_vulkan, workers>, 0, 0>>;
      values =
          device_->launch(is_native ? pass_of<^^steps::transform_tiles<Real, longest_for_processor, 1>>()()
                                    : workgroup_kernel<on_vulkan, pass_depths, point>,
                          intermediate(flat(static_cast<int>(values.count())), rest > 1), groups,
                          {{.array = &values}, {.array = &roots}, {.array = &places}, pass_as<steps::pass<Real>>(how)});
      all = {all.outer, rest, all.stride * length};
    }
    return values;
  }

  /// Bluestein's way, for a length with a large prime factor.
  [[nodiscard]] untyped_array by_convolution(untyped_array values, int axis, point before, point after) const {
    const shape extents = values.extents(),
                padded = with_length(extents, axis, fourier::smooth_length((2LL * extents.extents[axis]) - 1));
    const lines all = lines_of(padded, axis);
    const int length = extents.extents[axis];
    const point same{1, 1}, conjugate{1, -1};
    const auto modulated = [&](const untyped_array& in, const shape& to, const untyped_array& factors,
                               const steps::resizing<Real>& how) {
      const int pieces = kernels::parts(std::min(how.length, how.new_length) * how.stride, steps::row_piece);
      return launch_pass<^^steps::modulate<Real>>(
          *device_, {to, how.new_length > how.length ? output_start::zeros : output_start::unset}, all.outer * pieces,
          in, factors, how);
    };
    const untyped_array chirp = here(fourier::chirp(sizeof(Real), length));
    const untyped_array filter = here(fourier::chirp_spectrum(sizeof(Real), length, all.length));
    values =
        by_passes(modulated(values, padded, chirp, {before, same, length, all.length, all.stride}), all, same, same);
    const auto scale = static_cast<Real>(1.0 / all.length);
    values = by_passes(modulated(values, padded, filter, {same, same, all.length, all.length, all.stride}), all,
                       conjugate, {scale, -scale});
    return modulated(values, extents, chirp, {same, after, all.length, length, all.stride});
  }

  [[nodiscard]] untyped_array untangled(const untyped_array& values, int new_length) const {
    const int axis = values.extents().rank - 1;
    const lines all = lines_of(values.extents(), axis);
    return launch_pass<^^steps::untangle<Real>>(
        *device_, {with_length(values.extents(), axis, new_length)},
        all.outer * kernels::parts(new_length, steps::row_piece), values,
        here(fourier::untangling_roots(sizeof(Real), std::min(all.length, new_length), is_inverse_)), all.length,
        new_length);
  }

  [[nodiscard]] untyped_array regrouped(untyped_array values, int new_length, int new_parts) const {
    const int axis = values.extents().rank - 1, parts = static_cast<int>(values.element_size() / sizeof(Real));
    const steps::regrouping how{values.extents().extents[axis], parts, new_length, new_parts};
    const shape extents = with_length(values.extents(), axis, new_length),
                numbers = shape_of(extents.count() * new_parts);
    const shape given = shape_of(values.count() * parts);
    return launch_pass<^^steps::regroup<Real>>(*device_, {numbers}, groups_for(numbers.extents[0]),
                                               std::move(values).reshaped(given, sizeof(Real)), how)
        .reshaped(extents, new_parts * sizeof(Real));
  }

  const passes* device_;
  bool is_inverse_;
};

}  // namespace

template <class Real>
untyped_array fourier_transform(const passes& device, untyped_array input, const fourier_request& wanted) {
  const shape extents = input.extents();
  const int axis = wanted.axis == -1 ? extents.rank - 1 : wanted.axis;
  check_range(wanted.name, extents, axis, 0, 0);
  const int given = extents.extents[axis];
  const bool gives_reals = wanted.is_real && wanted.is_inverse;
  const long long length = !gives_reals ? given : wanted.length == -1 ? 2LL * (given - 1) : wanted.length;
  const std::string start = std::string("sheen: ") + wanted.name;
  if (length < 1 || extents.extents[axis + 1 - wanted.axes] == 0)
    throw error(start + " needs a length of at least 1 along its axes");
  if (gives_reals && (length / 2) + 1 != given)
    throw error(start + " needs " + std::to_string((length / 2) + 1) + " frequencies for a length of " +
                std::to_string(length) + ", not " + std::to_string(given));
  const shape result = with_length(extents, axis, wanted.is_real && !wanted.is_inverse ? (length / 2) + 1 : length);
  if (result.count() == 0) return {result, (gives_reals ? 1 : 2) * sizeof(Real)};

  const transformer<Real> transform(device, wanted.is_inverse);
  if (!gives_reals)
    input = wanted.is_real ? transform.from_reals(std::move(input)) : transform.complex(std::move(input), axis);
  if (wanted.axes == 2) input = transform.complex(std::move(input), axis - 1);
  return gives_reals ? transform.to_reals(std::move(input), result.extents[axis]) : input;
}

template untyped_array fourier_transform<float>(const passes&, untyped_array, const fourier_request&);
template untyped_array fourier_transform<double>(const passes&, untyped_array, const fourier_request&);

}  // namespace sheen::detail
