// An exact kernel must give the host's bits. For any other, the promise is 4 ULP for each operation, which bounds
// nothing about the result: a subtraction can magnify the error, and a comparison can turn it into another branch. So
// there the tolerance is an allowance, and a few samples beyond it prove no fault. A misread function changes many.
#include "runtime/diagnostics/verification.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdlib>
#include <deque>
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

#include "runtime/diagnostics/element_numbers.hpp"
#include "runtime/diagnostics/report.hpp"
#include "runtime/diagnostics/verdict.hpp"
#include "runtime/host/stages.hpp"
#include "runtime/host/sweep.hpp"
#include "runtime/host/workgroups.hpp"
#include "runtime/memory/host_memory.hpp"
#include "runtime/memory/planes.hpp"
#include "runtime/memory/shape.hpp"

namespace sheen::detail {
namespace {

using kernel_abi::accuracy;

constexpr std::size_t most_samples = 1024;
constexpr std::size_t samples_for_each_outlier = 16;
constexpr double promised_ulps = 4;
constexpr double allowed_magnification = 64;
constexpr double fast_math_error = 1.0 / 2048;  // What Vulkan allows a sine or a cosine.

/// Ascending: the first and the last element, and one from each part between, so that no stride is favoured.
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

std::shared_ptr<buffer> host_copy(const std::shared_ptr<buffer>& data, std::size_t size) {
  if (data->host_visible()) return data;
  return size == 0 ? make_host_buffer(0) : data->download(size);
}

launch_argument packed_on_host(launch_argument given) {
  given.array = host_copy(given.array, stored_size(given.extents.count(), given.element_size, given.plane_unit));
  return with_plane_unit(std::move(given), 0);
}

/// The host's elements at these positions, for each output of some stages.
std::deque<host_block> compute_samples(const launch& work, std::span<const std::size_t> positions) {
  std::deque<host_block> samples;
  std::vector<std::byte*> starts;
  starts.reserve(work.outputs.size());
  for (const launch_output& each : work.outputs)
    starts.push_back(samples.emplace_back(positions.size() * each.element.size).data());
  const host::sweep elements(work);
  for (std::size_t sample = 0; sample < positions.size(); ++sample) {
    if (const auto failed =
            elements.compute(positions[sample], positions[sample] + 1, host::places_of(work, starts, sample)))
      throw_host_only(violation_at(work.kernel->describe(), work.extents, *failed,
                                   {.element = positions[sample], .group = {}, .thread = {}}));
  }
  return samples;
}

/// `expected` has the host's element for each position.
void compare(const launch& work, std::size_t output, std::span<const std::size_t> positions, const host_block& expected,
             const device_info& device) {
  const kernel_abi::kernel_description& kernel = work.kernel->describe();
  const launch_output& written = work.outputs[output];
  const std::size_t size = written.element.size;
  const launch_argument packed = packed_on_host(
      {.array = written.array, .extents = written.extents, .element_size = size, .plane_unit = written.plane_unit});
  const std::byte* const computed = packed.array->read();
  const std::vector<element_number> numbers = numbers_of(*written.element.fields);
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

  const std::string message = "sheen: SHEEN_VERIFY: kernel '" + std::string(kernel.name) + "' differs from the host" +
                              (work.outputs.size() > 1 ? " in output " + std::to_string(output) : "") + " at " +
                              position_text(positions[first->sample], written.extents) + first->number->path + ": " +
                              first->number->text(first->on_device) + " on device '" + device.name + "', " +
                              first->number->text(first->on_host) + " on the host (" +
                              std::to_string(differing.size()) + " of " + std::to_string(positions.size()) +
                              " sampled elements differ)";
  if (kernel.promise == accuracy::exact) throw error(message + "; it has only exact operations");
  if (differing.size() * samples_for_each_outlier > positions.size()) {
    throw error(message + "; it has inexact operations, so this may also be rounding error that it magnifies");
  }
  warn_once(work.kernel, message + "; it has inexact operations, which can explain so few");
}

/// The host has no code for a kernel that recomputes, so it computes the producer and then leaves the reader.
void run_producer(launch& work, std::vector<launch_argument>& arguments) {
  const recomputed_parts& parts = work.recomputed;
  const auto own = std::span(arguments).first(parts.producer_arguments);
  for (launch_argument& each : own) {
    for (int axis = 0; each.read.kind == read_kind::window && axis < parts.window.rank; ++axis)
      each.read.window.radius[axis] -= parts.window.radius[axis];
  }
  const element_type element = parts.producer->outputs.front();
  const std::shared_ptr<buffer> produced = make_host_buffer(work.extents.count() * element.size);
  host::run_stages({.kernel = parts.producer,
                    .extents = work.extents,
                    .outputs = {{.array = produced, .extents = work.extents, .element = element}},
                    .arguments = own},
                   nullptr);
  arguments.erase(arguments.begin() + 1, arguments.begin() + std::ssize(own));
  arguments.front() = {.read = {.kind = read_kind::window, .window = parts.window},
                       .array = produced,
                       .extents = work.extents,
                       .element_size = element.size};
  work.kernel = parts.reader;
  work.arguments = arguments;
}

void verify_stages(const launch& work, launch on_host, std::vector<launch_argument>& arguments,
                   const device_info& device) {
  if (work.recomputed.reader != nullptr) run_producer(on_host, arguments);
  std::vector<std::size_t> positions =
      sample_positions(work.extents.count() - work.skipped_before - work.skipped_after);
  for (std::size_t& position : positions) position += work.skipped_before;
  const std::deque<host_block> expected = compute_samples(on_host, positions);
  for (std::size_t output = 0; output < expected.size(); ++output)
    compare(work, output, positions, expected[output], device);
}

void verify_groups(const launch& work, const launch& on_host, const device_info& device) {
  if (const auto violation = host::run_groups(on_host, nullptr)) throw_host_only(*violation);
  for (std::size_t output = 0; output < work.outputs.size(); ++output) {
    const launch_output& whole = on_host.outputs[output];
    if (whole.size() == 0) continue;
    const std::size_t size = whole.element.size;
    const std::vector<std::size_t> positions = sample_positions(whole.extents.count());
    const host_block expected(positions.size() * size);
    for (std::size_t sample = 0; sample < positions.size(); ++sample)
      std::copy_n(whole.array->read() + (positions[sample] * size), size, expected.data() + (sample * size));
    compare(work, output, positions, expected, device);
  }
}

}  // namespace

bool verification_requested() {
  const char* value = std::getenv("SHEEN_VERIFY");  // NOLINT(concurrency-mt-unsafe): there is no safe alternative.
  const std::string_view text = value == nullptr ? "" : value;
  if (text.empty() || text == "0" || text == "1") return text == "1";
  throw error("sheen: SHEEN_VERIFY must be 0 or 1, not '" + std::string(text) + "'");
}

void dispatch_and_verify(const launch& work, backend& device) {
  // The order of atomic operations and the size of subgroups may rightly change a result.
  const kernel_abi::workgroup_description& workgroup = work.kernel->describe().workgroup;
  if (workgroup.uses_atomics || workgroup.uses_subgroups) {
    device.dispatch(work);
    return;
  }
  launch on_host = work;
  for (launch_output& each : on_host.outputs) {
    if (!workgroup.is_workgroup_kernel) break;
    const std::shared_ptr<buffer> real = std::exchange(each.array, make_host_buffer(each.size()));
    if (each.start == output_start::kept)
      std::copy_n(host_copy(real, each.size())->read(), each.size(), each.array->write());
  }
  device.dispatch(work);

  if (const auto& origin = work.outputs.front().array->origin; origin && origin->await() != nullptr) return;
  std::vector arguments(work.arguments.begin(), work.arguments.end());
  for (launch_argument& argument : arguments) {
    if (argument.array) argument = packed_on_host(std::move(argument));
  }
  on_host.arguments = arguments;
  workgroup.is_workgroup_kernel ? verify_groups(work, on_host, device.info())
                                : verify_stages(work, on_host, arguments, device.info());
}

}  // namespace sheen::detail
