// Loads, stores and copies through any pointer, whatever kind of storage it leads to.
#pragma once

#include <sheen/generator/lower/group_memory.hpp>
#include <sheen/generator/lower/locals.hpp>
#include <sheen/generator/lower/windows.hpp>

namespace sheen::generator::lower {

/// The stages that are fused into a workgroup kernel.
class block_source {
 public:
  constexpr virtual ~block_source() = default;

  /// Gives the place of a block of their results, which is `into` if there is one.
  constexpr virtual value read(value number, const layout& block, value into) = 0;
};

/// The layers that code is emitted through.
class memory {
 public:
  constexpr memory(program& lowered, ir::builder& target) : tree(lowered), out(target) {}

  constexpr value load(value from, const layout& form) {
    const pointer& given = places.all[-from];
    if (given.condition) {
      return either(given, [&](value arm) { return load(arm, form); });
    }
    const pointer& it = is_own_local(given, form) ? given : guarded(given, form.size);
    const storage kind = places.objects[it.root].kind;
    if (form.is_extended && kind != storage::alias) return load_extended(it, form);
    if (kind == storage::local) return local.load(it, form);
    if (kind >= storage::host) return access_alias(it, form, {});
    if (kind == storage::nowhere || kind == storage::zeros) return zero(form);
    if (form.is_pointer) {
      refuse(blamed, "this reads a pointer that was made on the host, which a device cannot follow",
             "store an index instead of the pointer");
    }
    if (kind == storage::table && !it.index) return constant_at(it, form);
    if (kind != storage::neighbour || it.index || !inputs.is_cheap(places.objects[it.root])) note_access();
    return code.read(form.held_as, places.address_of(it));
  }

  constexpr void store(value to, const layout& form, value stored) {
    const pointer& given = places.all[-to];
    if (given.condition) {
      either(given, [&](value arm) {
        store(arm, form, stored);
        return value{};
      });
      return;
    }
    const pointer& it = is_own_local(given, form) ? given : guarded(given, form.size);
    const object& whole = places.objects[it.root];
    if (whole.kind == storage::alias) return void(access_alias(it, form, stored));
    if (form.is_extended && (it.index || whole.kind != storage::local)) refuse_extended();
    if (group && whole.kind == storage::local) check_local_store(whole, stored);
    if (whole.kind == storage::local) return local.store(it, form, stored);
    if (whole.kind == storage::nowhere) return;
    if (whole.is_writable) return form.is_pointer ? refuse_bytes(form) : write(it, stored);
    refuse(blamed, "this may write to a constant, an input or an argument, which a device can only read",
           "copy it to a local variable first");
  }

  /// The same address as a pointer to another type.
  constexpr value reinterpret(value given, const layout& from, const layout& to);
  constexpr value bit_field(value first_byte, const field& declared);
  [[noreturn]] constexpr void refuse_bytes(const layout& form) const;

  /// Padding is not kept, and reads as zeros. That is refused for a type whose padding is also written.
  enum padding_use : std::uint8_t { padding_read = 1, padding_written = 2 };
  constexpr void use_padding(const layout& form, padding_use how, int byte = -1);
  [[nodiscard]] constexpr bool may_have_other_type(value place) const;

  [[noreturn]] constexpr void refuse_extended() const {
    refuse(blamed, "a device has no 'long double', and this one is not a constant",
           "compute in double; a library may have a setting that keeps it from promoting to long double");
  }

  /// To an output or to shared memory.
  constexpr void write(const pointer& to, value stored) {
    note_access();
    group ? group->write(to, stored) : code.write(places.address_of(to), stored);
  }

  /// Appends the words of any multiple of 4 bytes of a buffer, which are aligned to the largest vector that divides
  /// them.
  constexpr void read_words(const pointer& from, int size, list<value>& words) {
    const int piece = static_cast<int>(ir::common_divisor(size, 16));
    ir::kernel::address at = places.address_of(from);
    for (int byte = 0; byte < size; byte += piece, at.offset += piece) {
      note_access();
      out.packed.add_words(words, code.read(ir::words_type(piece / 4), at));
    }
  }

  /// Names the element that a failure from here on belongs to.
  constexpr void work_on(value element) {
    ++code.hazards;
    code.emit(opcode::work_on, ir::none, element);
  }

  constexpr void note_access() {
    ++code.hazards;
    code.cost += access_cost;
  }

  constexpr const pointer& guarded(const pointer& it, int size) {
    return places[places.make(safety.guarded_pointer(it, size))];
  }

  constexpr value convert(value given, const layout& from, const layout& to) {
    return compute.convert(given, from.is_signed, to.held_as, to.is_signed);
  }

  constexpr value zero(const layout& form) { return form.is_pointer ? places.null : code.constant(form.held_as, 0); }

  /// Without a source, it fills with zeros.
  constexpr void copy(value to, value from, const layout& form) {
    if (form.scalars <= small_object_limit) {
      const part* parts = forms.parts_of(form);
      for (int i = 0; i < form.scalars; ++i) {
        const part& each = parts[i];
        const value moved = from ? load(places.offset_by(from, each.offset), *each.form) : zero(*each.form);
        store(places.offset_by(to, each.offset), *each.form, moved);
      }
      return;
    }
    if (const layout* element = form.element) {
      return control.count(0, code.number(form.size / element->size), [&](value index) {
        const value source = from ? places.advance(from, index, element->size) : from;
        copy(places.advance(to, index, element->size), source, *element);
      });
    }
    forms.each_field(form.type, [&](const layout& member, int offset) {
      copy(places.offset_by(to, offset), from ? places.offset_by(from, offset) : from, member);
    });
  }

  /// Like `flow::end_conditional`, for pointers too.
  constexpr value end_conditional(const conditional& open, value first, value second) {
    if (first >= 0) return control.end_conditional(open, first, second);
    if (control.may_run_both(open) || (is_fixed(first) && is_fixed(second))) {
      control.end_conditional(open);
      return places.choose_compactly(open.condition, first, second);
    }
    // What an arm computed cannot be used after it.
    const layout& form = forms.pointer_in(places.common_unit(first, second));
    const value kept = local.make(form);
    store(kept, form, second);
    {
      const ir::insertion between(code, open.middle);
      store(kept, form, first);
    }
    control.end_conditional(open);
    return load(kept, form);
  }

  /// Applies `use` to the arm that a choice between pointers takes. Nothing valid uses a null one.
  template <class Use> constexpr value either(const pointer& it, Use use) {
    if (is_null(it.first)) return use(it.second);
    if (is_null(it.second)) return use(it.first);
    conditional open = control.begin_conditional(it.condition);
    const value first = use(it.first);
    control.next_arm(open);
    return end_conditional(open, first, use(it.second));
  }

  program& tree;
  ir::builder& out;
  ir::kernel& code = out.code;
  ir::arithmetic& compute = out.compute;
  layouts forms{tree.types};
  flow control{code, compute};
  pointers places{code, compute};
  locals local{code, forms, control, places};
  report_sites checks{code};
  safety_checks safety{out, places, checks};
  windows inputs{out, places, safety};
  block_source* fused = nullptr;
  group_memory* group = nullptr;  ///< Of a workgroup kernel.

  position blamed{};  ///< For a refusal.

 private:
  static constexpr int access_cost = 3;

  struct alias {
    /// The type that was cast from, if the pointer was to one of several that lie `stride` bytes apart from `start` on.
    const layout* hint = nullptr;
    int start = 0, stride = 0;
    bool is_bounded = false;  ///< Nothing else is within reach.
    int first_bit = 0, width = 0;
  };

  /// A place as an offset in an object of a known type. Others follow it every `period` bytes, unless that is zero.
  struct frame {
    const layout* form = nullptr;
    int offset = 0, period = 0;
  };

  /// The commonest access, which needs no check. What lies beyond a parameter makes its function be inlined.
  [[nodiscard]] constexpr bool is_own_local(const pointer& it, const layout& form) const {
    const object& whole = places.objects[it.root];
    return !it.index && whole.kind == storage::local &&
           (whole.is_parameter || (it.offset >= 0 && it.offset + form.size <= whole.form->size));
  }

  /// Stores, or else loads if there is nothing to store.
  constexpr value access(value place, const layout& form, value stored) {
    return stored ? store(place, form, stored), value{} : load(place, form);
  }

  // aliases.hpp
  [[nodiscard]] constexpr bool holds_bytes(const object& whole) const;
  constexpr value with_alias(const pointer& it, const alias& wanted);
  constexpr alias describe_source(const pointer& it, const layout& source);
  constexpr frame frame_of(const pointer& it, int size);
  constexpr const layout* uniform_scalar(const pointer& it);
  constexpr value access_alias(const pointer& it, const layout& form, value stored);
  constexpr value access_parts(value place, const frame& around, const layout& form, value stored);
  constexpr value access_shifted(const pointer& it, const layout& scalar, const layout& form, value stored);
  constexpr value access_copy(const pointer& it, const layout& form, value stored);
  constexpr value access_bits(value first_byte, const alias& bits, const layout& form, value stored);

  constexpr value load_extended(const pointer& it, const layout& form) {
    const object& whole = places.objects[it.root];
    if (whole.kind == storage::local && !it.index) return local.load(it, form);
    if (whole.kind != storage::table || it.index || it.offset < 0 || it.offset >= whole.form->size) refuse_extended();
    return code.number(
        static_cast<int>(tree.types.extended.from_words(&tree.data[whole.number + static_cast<int>(it.offset / 4)])));
  }

  constexpr value constant_at(const pointer& it, const layout& form) {
    const object& whole = places.objects[it.root];
    value words[3]{};
    for (int i = 0; 4 * i < (it.offset & 3) + form.size; ++i) {
      const std::int64_t word = (it.offset >> 2) + i;
      words[i] =
          code.number(word >= 0 && 4 * word < whole.form->size ? tree.data[whole.number + static_cast<int>(word)] : 0);
    }
    return out.packed.unpack(words, static_cast<int>(it.offset & 3), form.held_as);
  }

  constexpr void check_local_store(const object& whole, value stored) const {
    if (whole.birth < group->workers.spread_start && !whole.is_per_thread) {
      refuse(
          blamed,
          "this changes a variable that is declared outside the loop over threads or subgroups, which all run at once",
          "give each thread its own with sheen::per_thread, or use sheen::shared and std::atomic_ref");
    }
    if (stored < 0) group->pieces.note_holder(stored, whole, blamed);
  }

  [[nodiscard]] constexpr bool is_null(value which) const { return !places[which].condition && !places[which].root; }
  [[nodiscard]] constexpr bool is_fixed(value which) const { return !places[which].condition && !places[which].index; }

  pool<alias> aliases_;
  table<int> padding_uses_;
  table<int> alias_roots_;
  numbering alias_keys_;
};

}  // namespace sheen::generator::lower
