// Loads, stores and atomic operations on the memory that the threads of a kernel can all change: shared memory and the
// result. A scalar narrower than a word is reached atomically, since other threads may own the rest of that word.
#pragma once

#include <sheen/generator/lower/allocations.hpp>
#include <sheen/generator/lower/words.hpp>

namespace sheen::generator::lower {

struct atomic_request {
  atomic_operation operation{};
  bool acquires = false, releases = false;
  id operand{}, expected{};
};

class common_memory {
 public:
  constexpr common_memory(spirv::builder& code, arithmetic& compute, flow& control, pointers& places, words& packed,
                          team& threads)
      : workers(threads),
        pieces(code, control, places, threads),
        code_(code),
        compute_(compute),
        flow_(control),
        places_(places),
        packed_(packed) {}

  [[nodiscard]] constexpr bool holds(const pointer& it) const {
    if (it.condition) return holds(places_[it.first]) || holds(places_[it.second]);
    const object& whole = places_.objects[it.root];
    return whole.kind == storage::shared || (whole.kind == storage::buffer && whole.number == writable_buffer);
  }

  constexpr id load(const pointer& from, const layout& form) {
    id loaded{};
    as(phase_kind::load, [&] {
      loaded =
          has_long_words(from)
              ? compute_.bit_cast(code_.emit(SpvOpLoad, code_.long_word, address(from, 8), {}, {}, alignment(from, 8)),
                                  form.held_as)
              : load_pieces(from, form);
      workers.accesses.add({from, form.size, false, false, loaded});
    });
    // Another group may be changing the word that is read after a failure, and the threads have to agree.
    return workers.current == level::thread ? loaded : places_.failure.guarded(loaded);
  }

  constexpr void store(const pointer& to, const layout& form, id stored) {
    as(phase_kind::leader, [&] {
      workers.accesses.add({to, form.size, true});
      if (!has_long_words(to)) return store_pieces(to, form, stored);
      code_.emit(SpvOpStore, {}, address(to, 8), compute_.bit_cast(stored, code_.long_word), {}, alignment(to, 8));
    });
  }

  constexpr id load_block(const pointer& from, int size) {
    id loaded{};
    as(phase_kind::load,
       [&] { workers.accesses.add({from, size, false, false, loaded = packed_.load_block(from, size)}); });
    return loaded;
  }

  constexpr void store_block(const pointer& to, const list<id>& bits) {
    as(phase_kind::leader, [&] {
      workers.accesses.add({to, 4 * bits.size(), true});
      packed_.store_words(to, bits);
    });
  }

  /// Gives the old value.
  constexpr id atomic(const pointer& target, const layout& form, const atomic_request& request, position blamed) {
    const bool is_shared = places_.objects[target.root].kind == storage::shared;
    if (!words::is_aligned(target, form.size) || (form.size == 8 && is_shared && !has_long_words(target))) {
      refuse(blamed, "a device has no atomic operations on a packed member, or on a 64-bit member in shared memory",
             "keep the number in a shared or an array of its own");
    }
    if (form.size == 8) {
      code_.require(SpvCapabilityInt64Atomics);
      (is_shared ? first_shared_long_atomic : first_long_atomic) = code_.where;
    }
    uses_atomics = true;
    accumulates = accumulates || !is_shared;
    if (workers.current == level::thread) return own_atomic(target, form, request);
    return workers.current == level::group ? group_atomic(target, form, request)
                                           : subgroup_atomic(target, form, request);
  }

  team& workers;
  allocations pieces;
  bool uses_atomics = false;
  bool accumulates = false;  ///< It uses them on its result.
  position first_long_atomic{}, first_shared_long_atomic{};

 private:
  template <class Body> constexpr void as(phase_kind outside_threads, Body body) {
    const auto guarded = [&] {
      outside_threads == phase_kind::load ? body() : places_.failure.unless_set(flow_, body);
    };
    workers.current == level::thread ? guarded() : workers.in_phase(outside_threads, guarded);
  }

  [[nodiscard]] constexpr bool has_long_words(const pointer& it) const {
    const object& whole = places_.objects[it.root];
    return whole.kind == storage::shared && pieces.unit_of(whole) == 8;
  }

  /// Of the word of `unit` bytes that holds a place.
  constexpr id address(const pointer& it, int unit) {
    const object& whole = places_.objects[it.root];
    if (whole.kind == storage::buffer) return unit == 8 ? packed_.long_address(it) : packed_.block_address(it, unit);
    const id index = places_.failure.guarded(places_.place_of(it, unit));
    ++code_.hazards;
    const id type = code_.pointer_type(SpvStorageClassWorkgroup, unit == 8 ? code_.long_word : code_.word);
    const id made = code_.emit(SpvOpAccessChain, type, whole.base, index);
    code_.at[made].is_watched = true;
    return made;
  }

  constexpr int alignment(const pointer& it, int unit) {
    return places_.objects[it.root].kind == storage::buffer ? packed_.aligned(unit / 4) : 0;
  }

  constexpr id scope_of(const pointer& it) {
    return code_.number(places_.objects[it.root].kind == storage::buffer ? SpvScopeDevice : SpvScopeWorkgroup);
  }

  /// The name tells the checked device that these atomic operations stand for a plain access.
  constexpr id address_of_bytes(const pointer& it) {
    const id made = address(it, 4);
    code_.labels.push({made, "(bytes)"});
    return made;
  }

  constexpr id emit_atomic(SpvOp opcode, id type, id target, id scope, id semantics, const id* operands, int count) {
    const id made = code_.emit(opcode, type, target, scope, semantics, count ? code_.tail_of(operands, count) : 0);
    code_.at[made].has_effects = opcode != SpvOpAtomicLoad || code_.at[semantics].bits != 0;
    return made;
  }

  constexpr id load_pieces(const pointer& from, const layout& form) {
    id found[2]{};
    const int piece = words::piece_size(from, form);
    for (int byte = 0; byte < form.size; byte += piece) {
      const pointer at{from.root, from.index, from.scale, from.offset + byte};
      if (piece == 4) {
        found[byte / 4] = code_.emit(SpvOpLoad, code_.word, address(at, 4), {}, {}, alignment(at, 4));
        continue;
      }
      const id shift = packed_.shift_of(places_.place_of(at, 1));
      const id word =
          emit_atomic(SpvOpAtomicLoad, code_.word, address_of_bytes(at), scope_of(at), code_.number(0), nullptr, 0);
      const id bits = compute_.shift_left(
          code_.emit(SpvOpBitFieldUExtract, code_.word, word, shift, code_.number(8 * piece)), byte % 4 * 8);
      found[byte / 4] = found[byte / 4] ? compute_.merge(found[byte / 4], bits) : bits;
    }
    return packed_.unpack(found, 0, form);
  }

  constexpr void store_pieces(const pointer& to, const layout& form, id stored) {
    id bits[2]{};
    packed_.pack(bits, 0, form, stored);
    const int piece = words::piece_size(to, form);
    for (int byte = 0; byte < form.size; byte += piece) {
      const pointer at{to.root, to.index, to.scale, to.offset + byte};
      if (piece == 4) {
        code_.emit(SpvOpStore, {}, address(at, 4), bits[byte / 4], {}, alignment(at, 4));
        continue;
      }
      const words::splice change = packed_.splice_in(at, piece, compute_.shift_right(bits[byte / 4], byte % 4 * 8));
      const id target = address_of_bytes(at);
      emit_atomic(SpvOpAtomicAnd, code_.word, target, scope_of(at), code_.number(0), &change.kept, 1);
      emit_atomic(SpvOpAtomicOr, code_.word, target, scope_of(at), code_.number(0), &change.added, 1);
    }
  }

  constexpr id semantics(bool acquires, bool releases) {
    if (!acquires && !releases) return code_.number(SpvMemorySemanticsMaskNone);
    const int order = !releases   ? SpvMemorySemanticsAcquireMask
                      : !acquires ? SpvMemorySemanticsReleaseMask
                                  : SpvMemorySemanticsAcquireReleaseMask;
    return code_.number(order | SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsWorkgroupMemoryMask);
  }

  static constexpr SpvOp opcode_of(atomic_operation operation, bool is_signed) {
    switch (operation) {
      case atomic_operation::load: return SpvOpAtomicLoad;
      case atomic_operation::store: return SpvOpAtomicStore;
      case atomic_operation::exchange: return SpvOpAtomicExchange;
      case atomic_operation::compare_exchange: return SpvOpAtomicCompareExchange;
      case atomic_operation::add: return SpvOpAtomicIAdd;
      case atomic_operation::subtract: return SpvOpAtomicISub;
      case atomic_operation::bit_and: return SpvOpAtomicAnd;
      case atomic_operation::bit_or: return SpvOpAtomicOr;
      case atomic_operation::bit_xor: return SpvOpAtomicXor;
      case atomic_operation::least: return is_signed ? SpvOpAtomicSMin : SpvOpAtomicUMin;
      default: return is_signed ? SpvOpAtomicSMax : SpvOpAtomicUMax;
    }
  }

  constexpr id own_atomic(const pointer& place, const layout& form, const atomic_request& request) {
    ++places_.failure.risks;
    if (!places_.failure.is_possible) return unguarded_atomic(place, form, request);
    const id old = code_.variable(form.held_as);
    code_.emit(SpvOpStore, {}, old, code_.constant(form.held_as, 0));
    places_.failure.unless_set(flow_, [&] { code_.emit(SpvOpStore, {}, old, unguarded_atomic(place, form, request)); });
    return code_.emit(SpvOpLoad, form.held_as, old);
  }

  constexpr id unguarded_atomic(const pointer& place, const layout& form, const atomic_request& request) {
    using enum atomic_operation;
    const id type = form.size == 8 ? code_.long_word : code_.word;
    const id target = address(place, form.size);
    const id scope = scope_of(place);
    const id order =
        semantics(request.acquires && request.operation != store, request.releases && request.operation != load);
    const id on_failure = semantics(request.acquires, false);
    const SpvOp opcode = opcode_of(request.operation, form.is_signed);
    const bool computes = request.operation > compare_exchange;
    id old{};
    if (computes && compute_.is_float(form)) {
      old = add_by_exchange(target, scope, order, form, request);
    } else if (request.operation == compare_exchange) {
      const id operands[] = {on_failure, compute_.bit_cast(request.operand, type),
                             compute_.bit_cast(request.expected, type)};
      old = emit_atomic(opcode, type, target, scope, order, operands, 3);
    } else {
      const id operand = compute_.bit_cast(request.operand, type);
      old = emit_atomic(opcode, request.operation == store ? id{} : type, target, scope, order, &operand,
                        request.operation != load);
    }
    const bool is_ordered = code_.at[order].bits != 0 && places_.objects[place.root].kind == storage::buffer;
    workers.accesses.add({place, form.size, request.operation != load || is_ordered, is_ordered, old,
                          computes && !compute_.is_float(form) ? opcode : SpvOpNop});
    return request.operation == store ? request.operand : compute_.bit_cast(old, form.held_as);
  }

  // Adding floats atomically is an optional feature, and this loop is not.
  constexpr id add_by_exchange(id target, id scope, id order, const layout& form, const atomic_request& request) {
    const id type = form.size == 8 ? code_.long_word : code_.word;
    const id seen = code_.variable(type);
    code_.at[seen].is_watched = true;
    code_.emit(SpvOpStore, {}, seen, emit_atomic(SpvOpAtomicLoad, type, target, scope, code_.number(0), nullptr, 0));
    flow_.begin_loop();
    const id before = code_.emit(SpvOpLoad, type, seen);
    const op change = request.operation == atomic_operation::add ? op::add : op::subtract;
    const id after = compute_.binary(change, compute_.bit_cast(before, form.held_as), request.operand, form);
    const id operands[] = {code_.number(0), compute_.bit_cast(after, type), before};
    const id found = emit_atomic(SpvOpAtomicCompareExchange, type, target, scope, order, operands, 3);
    code_.emit(SpvOpStore, {}, seen, found);
    const id again = code_.emit(SpvOpINotEqual, code_.boolean, found, before);
    flow_.begin_step();
    flow_.end_loop(again);
    return code_.emit(SpvOpLoad, type, seen);
  }

  constexpr id group_atomic(const pointer& place, const layout& form, const atomic_request& request) {
    const pointer& mailbox = places_[pieces.mailbox(compute_.unsigned_word)];
    workers.in_phase(phase_kind::leader, [&] {
      const id old = own_atomic(place, form, request);
      store(mailbox, form, old);
    });
    return load(mailbox, form);
  }

  constexpr id subgroup_atomic(const pointer& place, const layout& form, const atomic_request& request) {
    const id kept = code_.variable(form.held_as);
    code_.emit(SpvOpStore, {}, kept, code_.constant(form.held_as, 0));
    workers.in_phase(phase_kind::leader, [&] { code_.emit(SpvOpStore, {}, kept, own_atomic(place, form, request)); });
    id bits[2]{};
    packed_.pack(bits, 0, form, code_.emit(SpvOpLoad, form.held_as, kept));
    for (int i = 0; 4 * i < form.size; ++i) bits[i] = workers.read_lane(bits[i], code_.number(0));
    return packed_.unpack(bits, 0, form);
  }

  spirv::builder& code_;
  arithmetic& compute_;
  flow& flow_;
  pointers& places_;
  words& packed_;
};

}  // namespace sheen::generator::lower
