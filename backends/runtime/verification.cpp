// An exact kernel must give the host's bits. For any other, the promise is 4 ULP for each operation, which bounds
// nothing about the result: a subtraction can magnify the error, and a comparison can turn it into another branch. So
// there the tolerance is an allowance, and a few samples beyond it prove no fault. A misread function changes many.
#include "runtime/verification.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <mutex>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sheen/error.hpp>

#include "cpu/sweep.hpp"
#include "cpu/workgroups.hpp"
#include "runtime/element_numbers.hpp"
#include "runtime/host_memory.hpp"
#include "runtime/planes.hpp"
#include "runtime/report.hpp"
#include "runtime/shape.hpp"
#include "runtime/verdict.hpp"

namespace sheen::detail {
namespace {

using generator::accuracy;

constexpr std::size_t most_samples = 1024;
constexpr std::size_t samples_for_each_outlier = 16;
constexpr double promised_ulps = 4;
constexpr double allowed_magnification = 64;
constexpr double fast_math_error = 1.0 / 2048;  // What Vulkan allows a sine or a cosine.

/// Ascending: the first and the last element, and one from each stretch between, so that no stride is favoured.
std::vector<std::size_t> sample_positions(std::size_t count) {
  const std::size_t samples = std::min(count, most_samples);
  std::minstd_rand random(count);
  std::vector<std::size_t> positions;
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const std::size_t first = sample * count / samples;
    positions.push_back(first + (random() % (((sample + 1) * count / samples) - first)));
  }
  positions.front() = 0;
  positions.back() = count - 1;
  return positions;
}

/// The median magnitude of a number. A result near zero has usually cancelled from terms of about this size.
double typical_size(const element_number& number, const std::vector<std::uint64_t>& words) {
  std::vector<double> sizes;
  for (const std::uint64_t word : words) {
    if (std::isfinite(number.value(word))) sizes.push_back(std::abs(number.value(word)));
  }
  if (sizes.empty()) return 0;
  const auto middle = sizes.begin() + (std::ssize(sizes) / 2);
  std::ranges::nth_element(sizes, middle);
  return *middle;
}

bool agree(const element_number& number, std::uint64_t on_device, std::uint64_t on_host, accuracy promise,
           double typical) {
  if (on_device == on_host) return true;
  const double got = number.value(on_device);
  const double wanted = number.value(on_host);
  if (number.floating()) {
    if (std::isnan(got) && std::isnan(wanted)) return true;
    if (got == 0 && wanted != 0 && std::abs(wanted) < number.smallest_normal()) return true;
    if (!std::isfinite(wanted)) return promise == accuracy::fast_math;
  }
  if (promise == accuracy::exact) return false;
  // An integer may have been rounded the other way, which is rare unless the driver's own functions made it.
  if (!number.floating()) return promise == accuracy::fast_math && std::abs(got - wanted) <= 1;

  // A half has so few digits that it is computed as a float, and rounded once.
  const double magnified = allowed_magnification * std::min<double>(number.epsilon(), FLT_EPSILON);
  const double unit = std::max(number.epsilon(), promise == accuracy::fast_math ? fast_math_error : magnified);
  return std::abs(got - wanted) <= promised_ulps * unit * std::max(std::abs(wanted), typical);
}

void warn_once(const kernel_entry* kernel, const std::string& message) {
  static std::mutex mutex;
  static std::set<const kernel_entry*> warned;
  const std::scoped_lock lock(mutex);
  if (warned.insert(kernel).second) std::cerr << message + '\n';
}

[[noreturn]] void throw_host_only(const contract_violation& violation) {
  throw error(std::string(violation.what()) + ", on the host but not on the device (SHEEN_VERIFY)");
}

struct difference {
  std::size_t sample;
  const element_number* number;
  std::uint64_t on_device;
  std::uint64_t on_host;
};

/// The host can see the arrays of `work`. `whole` is the host's result, if that cannot be computed an element at a
/// time.
void verify(const launch& work, const std::byte* computed, const std::byte* whole, const device_info& device) {
  const generator::kernel_description& kernel = work.kernel->describe();
  const std::size_t size = work.kernel->element_size;
  std::vector<std::size_t> positions =
      sample_positions(work.extents.count() - work.skipped_before - work.skipped_after);
  for (std::size_t& position : positions) position += work.skipped_before;
  const host_block expected(positions.size() * size);
  const auto host = whole == nullptr ? std::optional(cpu::sweep(work)) : std::nullopt;
  for (std::size_t sample = 0; sample < positions.size(); ++sample) {
    std::byte* element = expected.data() + (sample * size);
    if (!host) {
      std::copy_n(whole + (positions[sample] * size), size, element);
    } else if (const auto failed = host->compute(positions[sample], positions[sample] + 1, element)) {
      throw_host_only(
          violation_at(kernel, work.extents, *failed, {.element = positions[sample], .group = {}, .thread = {}}));
    }
  }

  const std::vector<element_number> numbers = numbers_of(*work.kernel->element);
  std::optional<difference> first;
  std::set<std::size_t> differing;
  std::vector<std::uint64_t> on_host(positions.size());
  for (const element_number& number : numbers) {
    for (std::size_t sample = 0; sample < positions.size(); ++sample) {
      on_host[sample] = number.read(expected.data() + (sample * size));
    }
    const double typical = typical_size(number, on_host);
    for (std::size_t sample = 0; sample < positions.size(); ++sample) {
      const std::uint64_t on_device = number.read(computed + (positions[sample] * size));
      // The error of a complex number goes by its size, however small one part is.
      const element_number& other = (&number)[number.to_other_part];
      const double beside = std::abs(other.value(other.read(expected.data() + (sample * size))));
      const double scale = std::isfinite(beside) ? std::max(typical, beside) : typical;
      if (agree(number, on_device, on_host[sample], kernel.promise, scale)) continue;
      differing.insert(sample);
      if (!first || sample < first->sample) first = {sample, &number, on_device, on_host[sample]};
    }
  }
  if (!first) return;

  const std::string message = "sheen: SHEEN_VERIFY: kernel '" + std::string(kernel.name) +
                              "' differs from the host at " + position_text(positions[first->sample], work.extents) +
                              first->number->path + ": " + first->number->text(first->on_device) + " on device '" +
                              device.name + "', " + first->number->text(first->on_host) + " on the host (" +
                              std::to_string(differing.size()) + " of " + std::to_string(positions.size()) +
                              " sampled elements differ)";
  if (kernel.promise == accuracy::exact) throw error(message + "; it has only exact operations");
  if (differing.size() * samples_for_each_outlier > positions.size()) {
    throw error(message + "; it has inexact operations, so this may also be rounding error that it magnifies");
  }
  warn_once(work.kernel, message + "; it has inexact operations, which can explain so few");
}

std::shared_ptr<buffer> host_copy(const std::shared_ptr<buffer>& data, std::size_t size) {
  if (data->host_visible()) return data;
  return size == 0 ? make_host_buffer(0) : data->download(size);
}

launch_argument packed_on_host(launch_argument given) {
  given.array = host_copy(given.array, stored_size(given.extents.count(), given.element_size, given.plane_unit));
  return with_plane_unit(std::move(given), 0);
}

}  // namespace

bool verification_requested() {
  const char* value = std::getenv("SHEEN_VERIFY");  // NOLINT(concurrency-mt-unsafe): there is no safe alternative.
  const std::string_view text = value == nullptr ? "" : value;
  if (text.empty() || text == "0" || text == "1") return text == "1";
  throw error("sheen: SHEEN_VERIFY must be 0 or 1, not '" + std::string(text) + "'");
}

void dispatch_and_verify(const launch& work, const std::shared_ptr<buffer>& output, backend& device) {
  // The order of atomic operations and the size of subgroups may rightly change a result.
  const generator::workgroup_description& workgroup = work.kernel->describe().workgroup;
  if (workgroup.uses_atomics || workgroup.uses_subgroups) {
    device.dispatch(work);
    return;
  }
  const std::size_t size = work.extents.count() * work.kernel->element_size;
  const host_block whole(workgroup.is_workgroup_kernel ? size : 0);
  if (work.start == output_start::kept) std::memcpy(whole.data(), host_copy(output, size)->read(), size);
  device.dispatch(work);

  if (output->origin && output->origin->await() != nullptr) return;
  std::vector arguments(work.arguments.begin(), work.arguments.end());
  for (launch_argument& argument : arguments) {
    if (argument.array) argument = packed_on_host(std::move(argument));
  }
  launch visible = work;
  visible.arguments = arguments;
  if (workgroup.is_workgroup_kernel) {
    if (const auto violation = cpu::run_groups(visible, whole.data(), nullptr)) throw_host_only(*violation);
  }
  const launch_argument computed = packed_on_host({.array = output,
                                                   .extents = work.extents,
                                                   .element_size = work.kernel->element_size,
                                                   .value = {},
                                                   .plane_unit = work.plane_unit});
  verify(visible, computed.array->read(), workgroup.is_workgroup_kernel ? whole.data() : nullptr, device.info());
}

}  // namespace sheen::detail
