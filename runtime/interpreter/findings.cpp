#include "runtime/interpreter/findings.hpp"

#include <algorithm>

#include "runtime/diagnostics/element_numbers.hpp"
#include "runtime/memory/shape.hpp"

namespace sheen::detail::interpreter {
namespace {

std::string help(std::string_view advice) { return "\n  help: " + std::string(advice); }

std::string name_of(const object_label& object) {
  const std::string quoted = " '" + std::string(object.name) + "'";
  const bool is_named = !object.name.empty();
  switch (object.kind) {
    case object_kind::local: return is_named ? "the local" + quoted : "a local array";
    case object_kind::constant: return is_named ? "the constant" + quoted : "a constant or an argument";
    case object_kind::input: return is_named ? "the array" + quoted : "an array";
    case object_kind::shared: return is_named ? "the shared" + quoted : "a shared object";
    default: return is_named ? "the result" + quoted : "the result";
  }
}

/// As in "[2, 5]", for a number in row-major order.
std::string position_in(const shape& extents, std::size_t number) {
  std::string text = "]";
  for (int axis = extents.rank - 1; axis > 0; --axis) {
    text.insert(0, ", " + std::to_string(number % extents.extents[axis]));
    number /= extents.extents[axis];
  }
  return '[' + std::to_string(number) + text;
}

std::string place_in(const object_label& object, std::size_t byte) {
  if (object.element_size == 0) return "byte " + std::to_string(byte) + " of " + name_of(object);
  std::string text = "element " + position_in(object.extents, byte / object.element_size);
  const std::size_t bit = 8 * (byte % object.element_size);
  for (const element_number& number : numbers_of(*object.element)) {
    if (number.first_bit >= bit + 8 || number.first_bit + number.bits <= bit) continue;
    text += number.path;
    break;
  }
  return text + " of " + name_of(object);
}

std::string verb_of(access_kind kind) {
  switch (kind) {
    case access_kind::read: return "reads";
    case access_kind::atomic_read: return "atomically reads";
    case access_kind::write: return "writes";
    default: return "atomically writes";
  }
}

std::string_view wait_at(action what) {
  switch (what) {
    case action::end: return "has finished";
    case action::group_barrier: return "waits for its group";
    default: return "waits for its subgroup";
  }
}

bool is_atomic(access_kind kind) { return kind != access_kind::read && kind != access_kind::write; }

}  // namespace

std::string findings::race(const object_label& object, std::size_t byte, actor first, access_kind first_kind,
                           actor second, access_kind second_kind) const {
  std::string_view advice = "put the two accesses in separate thread loops, so that a barrier stands between them";
  if (first.group != second.group) {
    advice = "groups run in any order: give each its own elements, use std::atomic_ref, or launch a second kernel";
  } else if (is_atomic(first_kind) || is_atomic(second_kind)) {
    advice = "make both accesses through std::atomic_ref, or put them in separate thread loops";
  } else if (first_kind == second_kind) {
    advice = "let only one thread of a loop write each element, or use std::atomic_ref";
  }
  return heading("has a data race on " + place_in(object, byte)) + line_of(first, verb_of(first_kind) + " it") +
         line_of(second, verb_of(second_kind) + " it") + help(advice);
}

std::string findings::unset_read(const object_label& object, std::size_t byte, actor by, access_kind kind) const {
  const bool is_shared = object.kind == object_kind::shared;
  return heading("reads " + place_in(object, byte) + ", which " + (is_shared ? "its group has not" : "no thread has") +
                 " written") +
         line_of(by, kind == access_kind::atomic_update ? "atomically updates it" : verb_of(kind) + " it") +
         help(is_shared ? "shared memory starts unset in every group: write it in an earlier thread loop"
                        : "write it first, or remove sheen::no_init, so that the result starts as zeros");
}

std::string findings::unwritten(const object_label& object, std::size_t byte, std::size_t elements) const {
  return heading("never writes " + place_in(object, byte) + " (" + std::to_string(elements) + " of " +
                 std::to_string(object.size / object.element_size) + " elements are not wholly written)") +
         help("launch enough groups to write all of it, or remove sheen::no_init, so that it starts as zeros");
}

std::string findings::outside(const object_label& object, std::int64_t byte, actor by, access_kind kind) const {
  // Kernels compute byte offsets in 32 bits, where one just before the start looks huge.
  if (byte >= static_cast<std::int64_t>(kernel_abi::buffer_size_limit)) byte = static_cast<std::int32_t>(byte);
  const auto unit = static_cast<std::int64_t>(std::max<std::size_t>(object.element_size, 1));
  const std::string noun = object.kind == object_kind::local ? "scalar" : object.element_size != 0 ? "element" : "byte";
  const std::string extent = object.extents.rank > 1 ? to_string(object.extents) : std::to_string(object.size / unit);
  const std::int64_t number = (byte < 0 ? byte - unit + 1 : byte) / unit;
  return heading("goes outside " + name_of(object) + ", which has " + extent + ' ' + noun +
                 (extent == "1" ? "" : "s")) +
         line_of(by, verb_of(kind) + ' ' + noun + ' ' + std::to_string(number) +
                         (object.extents.rank > 1 ? ", counting row by row" : "")) +
         help(object.kind == object_kind::input || object.kind == object_kind::result
                  ? "compare the subscript with the extent first: the last group may have threads to spare"
                  : "check the subscript against the object's extents");
}

std::string findings::division_by_zero(actor by) const {
  return heading("divides an integer by zero") + line_of(by, "divides") +
         help("test the divisor first: on a device this is undefined even if the result is not used");
}

std::string findings::endless_wait(actor by) const {
  return heading("waits for a thread that need not run meanwhile") + line_of(by, "keeps reading the same") +
         help("threads and groups run in any order: use another thread loop, or a second kernel");
}

std::string findings::divergence(actor first, action first_at, actor second, action second_at) const {
  return heading("has a barrier or a subgroup operation that only some threads reach") +
         line_of(first, wait_at(first_at)) + line_of(second, wait_at(second_at)) +
         help("conditions outside thread loops must come out the same in every thread");
}

std::string findings::heading(const std::string& fault) const {
  return "sheen: kernel '" + std::string(kernel_) + "' " + fault;
}

std::string findings::line_of(actor by, std::string_view deed) const {
  std::string group = std::to_string(by.group);
  if (groups_.z > 1) {
    group = position_in({.rank = 3, .extents = {groups_.z, groups_.y, groups_.x}}, by.group);
  } else if (groups_.y > 1) {
    group = position_in({.rank = 2, .extents = {groups_.y, groups_.x}}, by.group);
  }
  return "\n  " + program_.lines[by.line] + ": thread " + std::to_string(by.thread) + " of group " + group + ' ' +
         std::string(deed);
}

}  // namespace sheen::detail::interpreter
