#include "mpi/arguments.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/diagnostics/element_numbers.hpp"
#include "runtime/shaders/module.hpp"
#include "runtime/streams/stream.hpp"

namespace sheen::detail::mpi {
namespace {

/// Padding holds whatever was there before.
std::vector<std::byte> mask_of(const element_field* layout) {
  if (layout == nullptr) return {};
  std::vector<std::byte> mask(layout->bits / 8);
  for (const element_number& number : numbers_of(*layout)) {
    for (std::size_t bit = number.first_bit; bit < number.first_bit + number.bits; ++bit) {
      mask[bit / 8] |= std::byte{1} << (bit % 8);
    }
  }
  return mask;
}

class collector {
 public:
  void add_step(const operation& step, const step_state& state) {
    const node_kind kind = step.node.kind;
    step_ = step.name != nullptr ? step.name : kind == node_kind::repeat ? "repeat" : "an array";
    for (const given_size& each : state.sizes) add_plain(each.extents);
    add_plain(state.repetitions);
    if (kind == node_kind::array) add_array(state.input, state.layout);
    if (kind == node_kind::algorithm) add_options(step, state);
    for (const bound_argument& bound : state.bound) {
      if (bound.value) {
        add(bound.value->data(), bound.value->capacity(), bound.layout);
      } else {
        add_array(bound.array, bound.layout);
      }
    }
  }

  std::vector<bound_bytes> found;

 private:
  void add(const void* bytes, std::size_t size, const element_field* layout = nullptr) {
    found.push_back({.step = step_, .bytes = {static_cast<const std::byte*>(bytes), size}, .mask = mask_of(layout)});
  }

  template <class T> void add_plain(const T& value) { add(&value, sizeof value); }

  void add_array(const untyped_array& array, const element_field* layout) {
    add_plain(array.extents());
    add(array.read(), array.count() * array.element_size(), layout);
  }

  void add_options(const operation& step, const step_state& state) {
    if (state.layout != nullptr) add(state.function->get(), state.layout->bits / 8, state.layout);
    if (step.name != std::string_view("shader")) return;
    const auto& call = *static_cast<const shader_call*>(state.function->get());
    add(call.module->words.data(), std::span(call.module->words).size_bytes());
    if (call.extents) add_plain(*call.extents);
    if (call.groups) add_plain(*call.groups);
    for (std::size_t at = 0; at < call.arguments.size(); ++at) {
      const shader_argument& each = call.arguments[at];
      const element_field* const layout = call.module->parameters[at].layout;
      add_array(each.array, layout);
      add(each.value.data(), each.value.size(), layout);
      if (each.input_axis) add_plain(*each.input_axis);
    }
  }

  const char* step_ = "";
};

/// Empty past the end.
std::string piece_of(const bound_bytes& value, std::size_t number) {
  constexpr std::size_t most = std::size_t{1} << 20;
  const std::size_t first = std::min(number * most, value.bytes.size());
  std::string piece(std::min(most, value.bytes.size() - first), '\0');
  for (std::size_t at = 0, place = value.mask.empty() ? 0 : first % value.mask.size(); at < piece.size(); ++at) {
    piece[at] = static_cast<char>(value.bytes[first + at] & (value.mask.empty() ? ~std::byte{} : value.mask[place]));
    if (++place == value.mask.size()) place = 0;
  }
  return piece;
}

}  // namespace

std::vector<bound_bytes> bound_to(std::span<const section> stations) {
  collector all;
  std::set<int> added{0};
  for (const section& station : stations) {
    for (int at = station.first; at < station.last && runs_on_device(station); ++at) {
      if (added.insert(station.graph->node(at).step).second)
        all.add_step((*station.graph)[at], station.graph->state(at));
    }
  }
  return std::move(all.found);
}

// Rank 0's sizes drive the loops, so that all ranks make the same calls.
void require_same(const communicator& ranks, std::span<const bound_bytes> own) {
  const bound_bytes none{.step = own.empty() ? "" : own.back().step};
  const std::size_t count = std::stoul(ranks.broadcast(std::to_string(own.size()), 0));
  const char* differing = nullptr;
  for (std::size_t at = 0; at < count; ++at) {
    const bound_bytes& value = at < own.size() ? own[at] : none;
    for (std::size_t number = 0;; ++number) {
      const std::string piece = piece_of(value, number);
      const std::string leading = ranks.broadcast(piece, 0);
      if (differing == nullptr && piece != leading) differing = value.step;
      if (leading.empty()) break;
    }
  }
  if (differing == nullptr && count == own.size()) return;
  throw error(std::string("sheen: every rank must bind the same arguments to its device steps, but those of '") +
              (differing != nullptr ? differing : none.step) + "' differ from rank 0's");
}

}  // namespace sheen::detail::mpi
