#include "runtime/host/sweep.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "runtime/host/cache_hints.hpp"

namespace sheen::detail::host {
namespace {

// Keeps a padded copy small enough to stay in the cache.
constexpr int longest_run = 4096;

constexpr std::size_t vector_size = 64;

// In bytes read and written. The cores that share a cache commonly have 32 MiB, so little of a larger output would
// still be there for its reader. The C library's figure is of no use, since it may be the sum of a dozen such caches.
constexpr std::size_t most_cached_traffic = std::size_t{24} << 20;

// In bytes: the output that is computed between two copies past the cache, and how far ahead an input is asked for.
constexpr std::size_t usual_piece_size = 1024, largest_piece_size = 4096, prefetch_distance = 8192;

/// Whether positions do not matter, so that all of the output can be one long row.
bool is_flat(const launch& work) {
  return !work.reads_index && std::ranges::all_of(work.arguments, [&](const launch_argument& argument) {
    return argument.read.kind == read_kind::gather ||
           (argument.read.kind == read_kind::element && argument.extents == work.extents);
  });
}

}  // namespace

host_argument whole_argument(const launch_argument& given) {
  host_argument made{};
  made.data = given.array ? given.array->read() : given.value.data();
  made.count = given.extents.count();
  std::ranges::copy(given.extents.extents, made.extents);
  return made;
}

std::vector<void*> places_of(const launch& work, std::span<std::byte* const> outputs, std::size_t element) {
  std::vector<void*> places(outputs.size());
  for (std::size_t at = 0; at < outputs.size(); ++at)
    places[at] = outputs[at] + (element * work.outputs[at].element.size);
  return places;
}

sweep::sweep(const launch& work) : kernel_(work.kernel) {
  const bool flat = is_flat(work);
  const shape extents = flat ? shape{.rank = 1, .extents = {static_cast<int>(work.extents.count())}} : work.extents;
  extents_ = three_axes(extents.extents, extents.rank, 1);
  interior_last_ = extents_.x;
  origin_ = three_axes(shape{.extents = {work.origin}}.extents, extents.rank, 0);

  std::size_t smallest_element = std::ranges::min(kernel_->outputs, {}, &element_type::size).size;
  std::size_t traffic = work.element_bytes();
  arguments_.reserve(work.arguments.size());
  for (launch_argument given : work.arguments) {
    arguments_.push_back(whole_argument(given));
    if (given.read.kind == read_kind::gather) continue;

    if (flat) given.extents = extents;
    const neighbourhood source(given, given.array->read());
    inputs_.push_back({.argument = arguments_.size() - 1, .source = source, .element_size = given.element_size});
    traffic += given.element_size;
    interior_first_ = std::max(interior_first_, source.radius().x);
    interior_last_ = std::min(interior_last_, source.extents().x - source.radius().x);
    smallest_element = std::min(smallest_element, given.element_size);
  }
  align_interior(smallest_element);

  // So many elements fill whole lines, whatever their size.
  const std::size_t fewest = cache_line * work.element_bytes();
  if (flat && work.outputs.size() == 1 && traffic * extents.count() > most_cached_traffic &&
      fewest <= largest_piece_size)
    piece_length_ = cache_line * std::max<std::size_t>(usual_piece_size / fewest, 1);
}

// Whole vectors cost less than the few elements that a loop has left over, and a short row less than its three parts.
void sweep::align_interior(std::size_t smallest_element) {
  if (interior_first_ == 0) return;
  const int lanes = static_cast<int>(std::max<std::size_t>(vector_size / smallest_element, 1));
  interior_first_ = (interior_first_ + lanes - 1) / lanes * lanes;
  interior_last_ = interior_last_ / lanes * lanes;
  if (interior_last_ - interior_first_ < 8 * lanes) interior_last_ = interior_first_;
}

std::optional<kernel_abi::check_site> sweep::compute(std::size_t first, std::size_t last,
                                                     std::vector<void*> destinations, message_route route) const {
  std::vector<host_argument> arguments = arguments_;
  std::vector<std::optional<host_block>> scratch(inputs_.size());
  if (piece_length_ == 0) return watch(route, [&] { compute_runs(first, last, destinations, arguments, scratch); });

  const std::size_t start = std::min((first + cache_line - 1) / cache_line * cache_line, last);
  const std::size_t end = last - ((last - start) % piece_length_);
  const auto failed = watch(route, [&] {
    compute_runs(first, start, destinations, arguments, scratch);
    compute_past_cache(start, end, destinations.front(), arguments);
    compute_runs(end, last, destinations, arguments, scratch);
  });
  finish_copies_past_cache();
  return failed;
}

// A load that spans two recent stores would wait for every copy under way, so this loop builds no structs.
void sweep::compute_past_cache(std::size_t first, std::size_t last, void*& destination,
                               std::span<host_argument> arguments) const {
  alignas(cache_line) std::array<std::byte, largest_piece_size> piece;
  const std::size_t size = piece_length_ * kernel_->outputs.front().size;
  void* const to_piece = piece.data();
  auto* to = static_cast<std::byte*>(destination);
  for (; first < last; first += piece_length_, to += size) {
    for (const positional_input& each : inputs_) {
      const auto* elements =
          static_cast<const std::byte*>(arguments_[each.argument].data) + (first * each.element_size);
      prefetch(elements, prefetch_distance, piece_length_ * each.element_size);
      arguments[each.argument].data = elements;
    }
    kernel_->host_loop(&to_piece, arguments.data(), origin_, static_cast<int>(piece_length_));
    copy_past_cache(to, piece.data(), size);
  }
  destination = to;
}

void sweep::compute_runs(std::size_t first, std::size_t last, std::span<void*> destinations,
                         std::span<host_argument> arguments, std::span<std::optional<host_block>> scratch) const {
  const auto start = static_cast<int>(first);
  host_position at{.z = start / extents_.x / extents_.y, .y = start / extents_.x % extents_.y, .x = start % extents_.x};
  while (first < last) {
    int end = extents_.x;
    if (at.x < interior_last_ && interior_first_ < interior_last_) {
      end = at.x < interior_first_ ? interior_first_ : interior_last_;
    }
    const int count = std::min({end - at.x, static_cast<int>(last - first), longest_run});

    for (std::size_t input = 0; input < inputs_.size(); ++input) {
      inputs_[input].source.locate(arguments[inputs_[input].argument], at, count, scratch[input]);
    }
    kernel_->host_loop(destinations.data(), arguments.data(),
                       {.z = at.z + origin_.z, .y = at.y + origin_.y, .x = at.x + origin_.x}, count);

    for (std::size_t output = 0; output < destinations.size(); ++output)
      destinations[output] = static_cast<std::byte*>(destinations[output]) + (count * kernel_->outputs[output].size);
    first += count;
    at.x += count;
    if (at.x == extents_.x) {
      at.x = 0;
      if (++at.y == extents_.y) at = {.z = at.z + 1, .y = 0, .x = 0};
    }
  }
}

}  // namespace sheen::detail::host
