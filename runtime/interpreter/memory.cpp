#include "runtime/interpreter/memory.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include <sheen/error.hpp>

#include "runtime/diagnostics/element_numbers.hpp"
#include "runtime/interpreter/arithmetic.hpp"
#include "runtime/kernels/argument_block.hpp"

namespace sheen::detail::interpreter {
namespace {

// A loop that waits for an unset value to change must not run for ever.
constexpr int unset_read_limit = 1 << 20;

constexpr unsigned acquiring = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsAcquireReleaseMask;
constexpr unsigned releasing = SpvMemorySemanticsReleaseMask | SpvMemorySemanticsAcquireReleaseMask;

std::size_t scalar_size(const instruction& it) { return it.wide ? 8 : 4; }

std::uint64_t read_scalar(const std::byte* from, bool wide) {
  std::uint64_t value = 0;
  wide ? std::memcpy(&value, from, 8) : std::memcpy(&value, from, 4);
  return value;
}

void write_scalar(std::byte* to, std::uint64_t value, bool wide) {
  wide ? std::memcpy(to, &value, 8) : std::memcpy(to, &value, 4);
}

object_label label_of(object_kind kind, const kernel_abi::kernel_parameter& parameter, shape extents) {
  const std::size_t count = extents.count();
  if (parameter.rank <= 1) extents = {.rank = 1, .extents = {static_cast<int>(count)}};
  return {kind, parameter.name, (parameter.is_planar ? kernel_abi::plane_length(count) : count) * parameter.size,
          parameter.size, extents};
}

}  // namespace

memory::memory(const kernel_abi::kernel_description& kernel, const program& code, const launch& work,
               const findings& words)
    : program_(code),
      findings_(words),
      shared_(code.invocations, code.subgroup_size),
      device_(code.invocations, code.subgroup_size),
      is_stage_(!kernel.workgroup.is_workgroup_kernel) {
  objects_.resize(code.variables.size());
  first_output_ = objects_.size();

  std::vector<address> addresses;
  for (const launch_output& each : work.outputs) {
    object_label label = label_of(object_kind::result, kernel.parameters[addresses.size()], each.extents);
    label.element = each.element.fields;
    addresses.push_back(add_object(label, each.start == output_start::kept ? std::span(each.array->read(), label.size)
                                                                           : std::span<const std::byte>()));
    if (each.start == output_start::unset) std::ranges::fill(objects_.back().bytes, std::byte{0x4E});
    if (!is_stage_) objects_.back().accesses = history(label.size, device_, false, each.start != output_start::unset);
  }
  for (std::size_t at = 0; at < work.arguments.size() && addresses.size() < kernel.parameters.size(); ++at) {
    const launch_argument& argument = work.arguments[at];
    const kernel_abi::kernel_parameter& parameter = kernel.parameters[addresses.size()];
    const object_label input = label_of(object_kind::input, parameter, argument.extents);
    if (parameter.kind == kernel_abi::parameter_kind::value) {
      addresses.push_back(0);
    } else {
      addresses.push_back(add_object(
          input, argument.array ? std::span(argument.array->read(), input.size) : std::span<const std::byte>()));
    }
  }

  argument_block block(kernel, work, addresses);
  if (is_stage_) block.set_first_invocation(work.skipped_before / code.shape.segment);
  report_ = objects_.size();
  block.set_report(kernel, add_object({.kind = object_kind::report, .size = kernel.report.size()}));
  const auto tables = std::as_bytes(kernel.tables.words);
  block.set_tables(kernel, add_object({.size = tables.size()}, tables));
  const address spilled = add_object({.size = block.bytes().size()}, block.bytes());
  const auto push_constants = kernel.block_in_buffer() ? std::as_bytes(std::span(&spilled, 1)) : block.bytes();

  for (std::size_t at = 0; at < code.variables.size(); ++at) {
    const variable& each = code.variables[at];
    object& made = objects_[at];
    made.label = {.name = each.name, .size = each.size};
    if (each.first_register != 0) {
      made.label.kind = object_kind::local;
      made.label.element_size = sizeof(std::uint64_t);
      continue;
    }
    const auto contents =
        each.storage == SpvStorageClassPushConstant ? push_constants : std::as_bytes(std::span(each.words));
    made.bytes.assign(contents.begin(), contents.end());
    made.bytes.resize(each.size + kernel_abi::buffer_alignment);
    if (each.storage != SpvStorageClassWorkgroup) continue;
    made.label.kind = object_kind::shared;
    made.accesses = history(each.size, shared_, true, false);
  }
}

address memory::add_object(const object_label& label, std::span<const std::byte> contents) {
  objects_.push_back({.label = label, .bytes = std::vector<std::byte>(label.size + kernel_abi::buffer_alignment)});
  std::ranges::copy(contents, objects_.back().bytes.begin());
  return address_of(objects_.size() - 1);
}

void memory::begin_group(std::size_t number) {
  groups_.push_back(number);
  shared_.begin_group();
  device_.begin_group();
}

void memory::end_group() {
  if (unset_reads_ != 0 && objects_[unset_object_].label.kind != object_kind::result) throw error(unset_read_);
}

void memory::barrier(const instruction& it, int subgroup) {
  const bool of_group = it.what == action::group_barrier;
  ++(of_group ? counts.group_barriers : counts.subgroup_barriers);
  const auto pass = [&](ordering& order) { of_group ? order.group_barrier() : order.subgroup_barrier(subgroup); };
  if ((it.semantics & acquiring) == 0 || (it.semantics & releasing) == 0) return;
  if (it.semantics & SpvMemorySemanticsWorkgroupMemoryMask) pass(shared_);
  if (it.semantics & SpvMemorySemanticsUniformMemoryMask) pass(device_);
}

void memory::execute(const instruction& it, std::uint64_t* frame, int thread) {
  has_failed_ = frame[program_.failure] != 0;
  const address place = frame[it.a];
  switch (it.what) {
    case action::load_local: std::copy_n(local(it, frame, thread), it.count, frame + it.to); break;
    case action::store_local: std::copy_n(frame + it.b, it.count, local(it, frame, thread)); break;
    case action::load:
    case action::load_beyond: load(it, frame, thread); break;
    case action::store: store(it, frame, thread); break;
    case action::load_bytes: {
      const std::size_t size = frame[it.c] / 8;
      const std::byte* bytes = touch(it, thread, place + (frame[it.b] / 8), size, access_kind::read);
      frame[it.to] = bit_field(read_scalar(bytes, false), 0, 8 * size);
      count(place, false);
      break;
    }
    case action::clear_bytes: clear_bytes(it, frame, thread); break;
    case action::set_bytes: {
      std::byte* word = objects_[object_of(place)].bytes.data() + offset_of(place);
      write_scalar(word, read_scalar(word, false) | frame[it.b], false);
      break;
    }
    default: atomic(it, frame, thread);
  }
}

void memory::finish(std::span<const launch_output> outputs) {
  if (unset_reads_ != 0) throw error(unset_read_);
  for (std::size_t at = 0; at < outputs.size(); ++at) {
    if (!is_stage_ && outputs[at].start == output_start::unset) check_complete(objects_[first_output_ + at]);
  }
  for (std::size_t at = 0; at < outputs.size(); ++at)
    std::copy_n(objects_[first_output_ + at].bytes.begin(), objects_[first_output_ + at].label.size,
                outputs[at].array->write());
}

void memory::fail(const std::string& message) const { throw error(unset_reads_ != 0 ? unset_read_ : message); }

std::byte* memory::touch(const instruction& it, int thread, address place, std::size_t size, access_kind kind) {
  object& whole = objects_.at(object_of(place));
  const std::int64_t offset = offset_of(place);
  const bool is_watched = !has_failed_ && !is_stage_ && whole.label.kind != object_kind::report;
  const bool is_inside =
      is_watched ? offset + size <= whole.label.size : offset + std::max<std::size_t>(size, 4) <= whole.bytes.size();
  if (offset < 0 || !is_inside) fail(findings_.outside(whole.label, offset, actor_at(it, thread), kind));
  if (!is_watched) return whole.bytes.data() + offset;
  if (whole.label.kind >= object_kind::shared) {
    record(it, thread, place, size, kind);
  } else if (kind != access_kind::read && kind != access_kind::atomic_read) {
    unsupported("write to read-only object", object_of(place));
  }
  return whole.bytes.data() + offset;
}

void memory::record(const instruction& it, int thread, address place, std::size_t size, access_kind kind) {
  object& whole = objects_[object_of(place)];
  const ordering& order = order_of(whole);
  const conflict found =
      whole.accesses.add(offset_of(place), size, kind, {order.now(), static_cast<std::uint16_t>(thread), it.line});
  if (found.kind == conflict::race) {
    if (unset_object_ == object_of(place)) unset_reads_ = 0;
    const actor other{groups_[order.group_of(found.other)], found.other.thread, found.other.line};
    fail(findings_.race(whole.label, found.byte, other, found.other_kind, actor_at(it, thread), kind));
  }
  if (found.kind == conflict::unset) {
    if (unset_reads_++ == 0) {
      unset_read_ = findings_.unset_read(whole.label, found.byte, actor_at(it, thread), kind);
      unset_object_ = object_of(place);
    }
    if (unset_reads_ == unset_read_limit) throw error(unset_read_);
  }
  if (kind == access_kind::write || kind == access_kind::atomic_write) {
    shared_.overwrite(place);
    device_.overwrite(place);
  }
}

void memory::count(address place, bool is_store) {
  const object_kind kind = objects_[object_of(place)].label.kind;
  if (kind == object_kind::shared) {
    ++(is_store ? counts.shared_stores : counts.shared_loads);
  } else if (kind > object_kind::constant) {
    ++(is_store ? counts.device_stores : counts.device_loads);
  }
}

std::uint64_t* memory::local(const instruction& it, std::uint64_t* frame, int thread) const {
  const std::size_t which = object_of(frame[it.a]);
  const std::int64_t offset = offset_of(frame[it.a]);
  if (offset < 0 || std::cmp_greater_equal(offset, program_.variables[which].size)) {
    const access_kind kind = it.what == action::load_local ? access_kind::read : access_kind::write;
    fail(findings_.outside(objects_[which].label, offset, actor_at(it, thread), kind));
  }
  return frame + program_.variables[which].first_register + (offset / sizeof(std::uint64_t));
}

void memory::load(const instruction& it, std::uint64_t* frame, int thread) {
  const address place = frame[it.a];
  const object& whole = objects_.at(object_of(place));
  const std::size_t size = it.count * scalar_size(it);
  if (whole.label.kind >= object_kind::shared) {
    touch(it, thread, place, size, access_kind::read);
  } else if (it.what == action::load) {
    // An input is read in words, of which the last may be partly spare.
    touch(it, thread, place + (frame[it.c] & 3), size - 3, access_kind::read);
  } else {
    touch(it, thread, place - 4, 1, access_kind::read);
  }
  const std::byte* from = whole.bytes.data() + offset_of(place);
  for (int at = 0; at < it.count; ++at) frame[it.to + at] = read_scalar(from + (at * scalar_size(it)), it.wide);
  count(place, false);
}

void memory::store(const instruction& it, const std::uint64_t* frame, int thread) {
  std::byte* to = touch(it, thread, frame[it.a], it.count * scalar_size(it), access_kind::write);
  for (int at = 0; at < it.count; ++at) write_scalar(to + (at * scalar_size(it)), frame[it.b + at], it.wide);
  count(frame[it.a], true);
}

void memory::clear_bytes(const instruction& it, const std::uint64_t* frame, int thread) {
  const auto mask = static_cast<std::uint32_t>(~frame[it.b]);
  const std::size_t size = std::popcount(mask) / 8;
  std::memset(touch(it, thread, frame[it.a] + (std::countr_zero(mask) / 8), size, access_kind::write), 0, size);
  count(frame[it.a], true);
}

void memory::atomic(const instruction& it, std::uint64_t* frame, int thread) {
  const address place = frame[it.a];
  object& whole = objects_.at(object_of(place));
  const bool is_shared = whole.label.kind == object_kind::shared;
  const std::int64_t offset = offset_of(place);
  const bool is_inside = offset >= 0 && offset + scalar_size(it) <= whole.bytes.size();
  const std::uint64_t old = is_inside ? read_scalar(whole.bytes.data() + offset, it.wide) : 0;

  const bool fails = is_inside && it.code == SpvOpAtomicCompareExchange && old != frame[it.c];
  const access_kind kind = fails || it.code == SpvOpAtomicLoad ? access_kind::atomic_read
                           : it.code == SpvOpAtomicStore       ? access_kind::atomic_write
                                                               : access_kind::atomic_update;
  const unsigned semantics = fails ? it.failure_semantics : it.semantics;
  const auto synchronise = [&](auto operation) {
    if (semantics & SpvMemorySemanticsWorkgroupMemoryMask) (shared_.*operation)(thread, place, is_shared);
    if (semantics & SpvMemorySemanticsUniformMemoryMask) (device_.*operation)(thread, place, is_shared);
  };

  if (kind != access_kind::atomic_write && (semantics & acquiring) != 0) synchronise(&ordering::acquire);
  std::byte* bytes = touch(it, thread, place, scalar_size(it), kind);
  if (kind != access_kind::atomic_read) {
    write_scalar(bytes, compute_update(it, old, frame[it.b]), it.wide);
    if ((semantics & releasing) != 0) synchronise(&ordering::release);
  }
  if (kind != access_kind::atomic_write) frame[it.to] = old;
  if (whole.label.kind != object_kind::report) ++counts.atomics;
}

void memory::check_complete(const object& result) const {
  std::vector<std::size_t> needed;
  for (const element_number& number : numbers_of(*result.label.element)) {
    for (std::size_t byte = number.first_bit / 8; 8 * byte < number.first_bit + number.bits; ++byte) {
      needed.push_back(byte);
    }
  }
  std::size_t first = 0;
  std::size_t incomplete = 0;
  for (std::size_t start = 0; start < result.label.size; start += result.label.element_size) {
    const auto missing =
        std::ranges::find_if(needed, [&](std::size_t at) { return !result.accesses.is_set(start + at); });
    if (missing != needed.end() && incomplete++ == 0) first = start + *missing;
  }
  if (incomplete != 0) throw error(findings_.unwritten(result.label, first, incomplete));
}

}  // namespace sheen::detail::interpreter
