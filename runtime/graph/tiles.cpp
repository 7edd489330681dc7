// A tile is some slabs, which are the parts of an array along its slowest axis, with a halo of others on either side.
// The host fills the halo as the window's border says, so the kernel runs as on any array, and skips that part.
#include "runtime/graph/tiles.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>
#include <utility>

#include <sheen/error.hpp>

#include "runtime/diagnostics/report.hpp"
#include "runtime/diagnostics/verdict.hpp"
#include "runtime/memory/borders.hpp"
#include "runtime/memory/host_memory.hpp"
#include "runtime/memory/planes.hpp"
#include "runtime/memory/shape.hpp"

namespace sheen::detail {
namespace {

// One is computed while the one before is fetched, and each may have a staging copy.
constexpr std::uint64_t tiles_at_once = 4;

std::ptrdiff_t slab_length(const shape& extents) {
  return static_cast<std::ptrdiff_t>(extents.count()) / extents.extents[0];
}

std::uint64_t bytes_of(const untyped_array& array) {
  return stored_size(array.extents().count(), array.element_size(), array.plane_unit());
}

/// The bytes of so many elements in all of a kernel's outputs, and in the largest.
std::pair<std::uint64_t, std::uint64_t> output_sizes(const kernel_entry& kernel, std::uint64_t count) {
  std::uint64_t all = 0;
  std::uint64_t largest = 0;
  for (const element_type& each : kernel.outputs) {
    all += count * each.size;
    largest = std::max(largest, count * each.size);
  }
  return {all, largest};
}

bool is_sliced(const pending_argument& argument) { return argument.read.kind != read_kind::gather; }

source_run read_elements(const untyped_array& array) {
  return source_run::of(static_cast<const std::byte*>(array.read()), array.count(), array.element_size(),
                        array.plane_unit());
}

class tiled_call {
 public:
  tiled_call(backend& device, const stage_call& call) : device_(&device), call_(&call) {
    for (const pending_argument& each : call.arguments.list) {
      if (each.read.kind == read_kind::window) after_ = std::max(after_, each.read.window.radius[0]);
    }
    // No invocation may have both skipped elements and others.
    const std::ptrdiff_t together = call.kernel->describe().elements_per_invocation;
    const auto step = static_cast<int>(together / std::gcd(together, slab_length(call.extents)));
    before_ = (after_ + step - 1) / step * step;
    slabs_ = slabs_that_fit();
  }

  void compute(std::span<const target_run> results) const {
    std::optional<tile> previous;
    for (int first = 0, count = 0; first < call_->extents.extents[0]; first += count) {
      count = std::min(slabs_, call_->extents.extents[0] - first);
      tile next = enqueue(first, count);
      if (previous) collect(*previous, results);
      previous = std::move(next);
    }
    if (previous) collect(*previous, results);
  }

 private:
  struct tile {
    int first, count;
    array_list outputs;
  };

  [[noreturn]] void refuse(const std::string& cause) const {
    throw error("sheen: kernel '" + std::string(call_->kernel->describe().name) + "' over " +
                to_string(call_->extents) + " is too large for device '" + device_->info().name +
                "', which has room for " + std::to_string(device_->memory_budget()) +
                " bytes, and cannot run in tiles: " + cause);
  }

  [[nodiscard]] int slabs_that_fit() const {
    std::uint64_t room = device_->memory_budget();
    auto [all, widest] = output_sizes(*call_->kernel, slab_length(call_->extents));
    for (const pending_argument& each : call_->arguments.list) {
      const std::uint64_t size = each.value.empty() ? bytes_of(each.array) : 0;
      if (is_sliced(each)) {
        widest = std::max(widest, size / each.array.extents().extents[0]);
        all += size / each.array.extents().extents[0];
      } else if (size >= room || size > device_->largest_array()) {
        refuse("it reads an array of " + std::to_string(size) +
               " bytes through a span or an mdspan, so needs all of it at once");
      } else {
        room -= size;
      }
    }
    const std::uint64_t most = std::min({room / tiles_at_once / all, device_->largest_array() / 2 / widest,
                                         kernel_abi::element_count_limit / slab_length(call_->extents)});
    const std::uint64_t halo = std::uint64_t{0} + before_ + after_;
    if (most <= halo) {
      refuse("the smallest, of " + std::to_string(halo + 1) + " step(s) along the slowest axis, has " +
             std::to_string((halo + 1) * all) + " bytes, and a quarter of the room is the most");
    }
    return static_cast<int>(most - halo);
  }

  [[nodiscard]] shape with_halo(shape extents, int count) const {
    extents.extents[0] = before_ + count + after_;
    return extents;
  }

  [[nodiscard]] untyped_array slice(const pending_argument& input, int first, int count) const {
    const untyped_array& whole = input.array;
    const shape extents = with_halo(whole.extents(), count);
    std::shared_ptr<buffer> contents =
        device_->allocate_host(stored_size(extents.count(), whole.element_size(), whole.plane_unit()));
    const std::ptrdiff_t length = slab_length(extents);
    const source_run from = read_elements(whole);
    const target_run to = target_run::of(contents->write(), extents.count(), whole.element_size(), whole.plane_unit()) +
                          (before_ * length);
    copy_elements(to, from + (first * length), count * length);
    const auto fill = [&](std::ptrdiff_t slab) {
      const std::ptrdiff_t source = source_of(first + slab, whole.extents().extents[0], input.read.window.edge);
      source == outside ? clear_elements(to + (slab * length), length)
                        : copy_elements(to + (slab * length), from + (source * length), length);
    };
    for (int distance = 1; distance <= input.read.window.radius[0]; ++distance) {
      fill(-distance);
      fill(count - 1 + distance);
    }
    return {extents, whole.element_size(), std::move(contents), whole.plane_unit()};
  }

  [[nodiscard]] tile enqueue(int first, int count) const {
    stage_call part = *call_;
    part.extents = with_halo(part.extents, count);
    for (pending_argument& each : part.arguments.list) {
      if (is_sliced(each)) each.array = slice(each, first, count);
    }
    const auto length = static_cast<std::size_t>(slab_length(part.extents));
    const tile_bounds bounds{
        .skipped_before = before_ * length, .skipped_after = after_ * length, .origin = first - before_};
    tile made{.first = first, .count = count, .outputs = launch_stages(*device_, part, bounds)};
    for (untyped_array& each : made.outputs) each = each.downloaded();
    device_->submit();
    return made;
  }

  void collect(const tile& done, std::span<const target_run> results) const {
    const std::ptrdiff_t length = slab_length(call_->extents);
    try {
      for (std::size_t at = 0; at < results.size(); ++at)
        copy_elements(results[at] + (done.first * length), read_elements(done.outputs[at]) + (before_ * length),
                      done.count * length);
    } catch (const contract_violation& found) {
      const kernel_abi::check_site site{found.kind(), found.line(), found.file(), found.predicate()};
      const std::size_t element = found.element().value_or(0) + ((done.first - before_) * length);
      throw violation_at(call_->kernel->describe(), call_->extents, site,
                         {.element = element, .group = {}, .thread = {}});
    }
  }

  backend* device_;
  const stage_call* call_;
  int before_ = 0, after_ = 0;  ///< The halo's slabs.
  int slabs_ = 0;               ///< Those that a tile computes.
};

}  // namespace

bool exceeds_memory(const backend& device, std::uint64_t all, std::uint64_t largest) {
  return all > device.memory_budget() || largest > device.largest_array();
}

bool exceeds_memory(const backend& device, const stage_call& call) {
  if (call.extents.rank == 0 || call.extents.count() == 0) return false;
  auto [all, largest] = output_sizes(*call.kernel, call.extents.count());
  for (const pending_argument& each : call.arguments.list) {
    if (!each.value.empty()) continue;
    largest = std::max(largest, bytes_of(each.array));
    all += bytes_of(each.array);
  }
  return exceeds_memory(device, all, largest);
}

array_list launch_in_tiles(backend& device, const stage_call& call) {
  const tiled_call tiles(device, call);
  const std::size_t count = call.extents.count();
  const std::size_t unit = call.kernel->plane_unit;
  std::vector<std::shared_ptr<buffer>> buffers;
  std::vector<target_run> targets;
  for (const element_type& each : call.kernel->outputs)
    targets.push_back(target_run::of(
        buffers.emplace_back(make_host_buffer(stored_size(count, each.size, unit)))->write(), count, each.size, unit));
  std::shared_ptr<verdict> failure;
  try {
    // A violation that an argument brings is passed on as it is, and only the kernel's own has its element moved.
    for (const pending_argument& each : call.arguments.list) static_cast<void>(each.array.read());
    tiles.compute(targets);
  } catch (const contract_violation& found) {
    failure = verdict::of(found);
  }
  array_list results;
  for (std::size_t at = 0; at < buffers.size(); ++at) {
    buffers[at]->origin = failure;
    results.emplace_back(call.extents, targets[at].element_size, std::move(buffers[at]), unit);
  }
  return results;
}

}  // namespace sheen::detail
