// Stores and atomic operations on the memory that the threads of a kernel can all change: shared memory and the
// outputs. Outside the thread loops, one thread makes them for all.
#pragma once

#include <sheen/generator/lower/allocations.hpp>

namespace sheen::generator::lower {

struct atomic_request {
  atomic_operation operation{};
  bool acquires = false, releases = false;
  value operand{}, expected{};
  bool is_unshared = false;
};

class group_memory {
 public:
  constexpr group_memory(ir::builder& out, flow& control, pointers& places, workgroup& threads)
      : workers(threads), pieces(out, control, places, threads), out_(out), places_(places) {}

  [[nodiscard]] constexpr bool holds(const pointer& it) const {
    return it.condition ? holds(places_[it.first]) || holds(places_[it.second])
                        : places_.objects[places_.underlying(it.root)].is_writable;
  }

  constexpr void write(const pointer& to, value stored) {
    if (places_.objects[to.root].kind == storage::buffer) output_indices.push(to.index);
    const auto body = [&] { code_.write(places_.address_of(to), stored); };
    workers.current == level::thread ? body() : workers.in_phase(ir::phase::leader, body);
  }

  /// Gives the old value.
  constexpr value atomic(const pointer& target, const layout& form, const atomic_request& request, position blamed) {
    const object& whole = places_.objects[target.root];
    const bool is_shared = whole.kind == storage::shared;
    if (whole.original || target.scale % form.size != 0 || target.offset % form.size != 0 ||
        (form.size == 8 && is_shared && code_.object_of(whole.base).unit != 8)) {
      refuse(blamed, "a device has no atomic operations on a packed member, or on a 64-bit member in shared memory",
             "keep the number in a shared or an array of its own");
    }
    if (form.size == 8) (is_shared ? first_shared_long_atomic : first_long_atomic) = code_.where;
    uses_atomics = true;
    accumulates = accumulates || !is_shared;
    ++code_.hazards;
    if (workers.current == level::thread) return own_atomic(target, form, request);
    return workers.current == level::group ? group_atomic(target, form, request)
                                           : subgroup_atomic(target, form, request);
  }

  workgroup& workers;
  allocations pieces;
  list<value> output_indices;  ///< Of the plain stores to the outputs.
  bool uses_atomics = false;
  bool accumulates = false;  ///< It uses them on an output.
  position first_long_atomic{}, first_shared_long_atomic{};

 private:
  constexpr value own_atomic(const pointer& place, const layout& form, const atomic_request& request) {
    using enum atomic_operation;
    const value made = code_.atomic(request.operation, form.held_as, places_.address_of(place),
                                    request.operation == load ? value{} : request.operand);
    ir::instruction& it = code_.at[made];
    it.is_signed = form.is_signed && request.operation >= min;
    it.acquires = request.acquires && request.operation != store;
    it.releases = request.releases && request.operation != load;
    it.is_unshared = request.is_unshared;
    it.has_effects = it.has_effects || it.acquires;
    if (request.operation == compare_exchange) it.operands = code_.add_operands(&request.expected, 1);
    if (ir::is_float(form.held_as) && request.operation > compare_exchange) {
      out_.compute.note_floats();
      ++code_.loops;
    }
    return request.operation == store ? request.operand : made;
  }

  constexpr value group_atomic(const pointer& place, const layout& form, const atomic_request& request) {
    const ir::kernel::address mailbox{pieces.mailbox()};
    workers.in_phase(ir::phase::leader, [&] { code_.write(mailbox, own_atomic(place, form, request)); });
    return code_.read(form.held_as, mailbox);
  }

  constexpr value subgroup_atomic(const pointer& place, const layout& form, const atomic_request& request) {
    const value kept = code_.declare(opcode::variable, form.held_as, 0, code_.size);
    code_.store(kept, code_.constant(form.held_as, 0));
    workers.in_phase(ir::phase::leader, [&] { code_.store(kept, own_atomic(place, form, request)); });
    value bits[2]{};
    out_.packed.pack(bits, 0, code_.load(kept));
    for (int i = 0; 4 * i < form.size; ++i) bits[i] = workers.read_lane(bits[i], code_.number(0));
    return out_.packed.unpack(bits, 0, form.held_as);
  }

  ir::builder& out_;
  ir::kernel& code_ = out_.code;
  pointers& places_;
};

}  // namespace sheen::generator::lower
