// Loads, stores and copies through any pointer, whatever kind of storage it leads to.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include <sheen/generator/lower/common_memory.hpp>
#include <sheen/generator/lower/group_failures.hpp>
#include <sheen/generator/lower/locals.hpp>
#include <sheen/generator/lower/words.hpp>
#include <sheen/generator/source/refusal.hpp>

namespace sheen::generator::lower {

/// A kernel's input arrays, as its stages see them.
class surroundings {
 public:
  constexpr virtual ~surroundings() = default;

  /// The place of an element of a window, given a word for each axis.
  constexpr virtual value element_at(int input, const id* distances) = 0;

  /// A scalar of an object of `storage::neighbour`.
  constexpr virtual id read(const pointer& from, const layout& form) = 0;
};

/// The stages that are fused into a workgroup kernel.
class block_source {
 public:
  constexpr virtual ~block_source() = default;

  /// Gives the place of a block of their results, which is `into` if there is one.
  constexpr virtual value read(id number, const layout& block, value into) = 0;
};

/// The layers that code is emitted through.
class memory {
 public:
  constexpr explicit memory(program& lowered) : ir(lowered) {}

  constexpr value load(value from, const layout& form) {
    const pointer& it = places.all[-from];
    if (it.condition) {
      return either(it, [&](value arm) { return load(arm, form); });
    }
    if (ir.options.is_checked) check_bounds(it, form.size);
    const storage kind = places.objects[it.root].kind;
    if (kind == storage::local) return local.load(it, form);
    if (kind == storage::nowhere || kind == storage::zeros) return zero(form);
    if (form.is_pointer) {
      refuse(blamed, "this reads a pointer that was made on the host, which a device cannot follow",
             "store an index instead of the pointer");
    }
    if (common && common->holds(it)) return common->load(it, form);
    if (kind == storage::neighbour) return inputs->read(it, form);
    if (kind == storage::buffer) ++buffer_reads;
    return packed.read(it, form);
  }

  constexpr void store(value to, const layout& form, value stored) {
    const pointer& it = places.all[-to];
    if (it.condition) {
      either(it, [&](value arm) {
        store(arm, form, stored);
        return value{};
      });
      return;
    }
    const object& whole = places.objects[it.root];
    if (ir.options.is_checked) check_bounds(it, form.size);
    if (common && whole.kind == storage::local) check_local_store(whole, stored);
    if (whole.kind == storage::local) return local.store(it, form, stored);
    if (common && common->holds(it)) return common->store(it, form, stored);
    if (whole.kind == storage::nowhere) return;
    if (whole.kind == storage::buffer && whole.number == writable_buffer) return packed.write(it, form, stored);
    refuse(blamed, "this may write to a constant, an input or an argument, which a device can only read",
           "copy it to a local variable first");
  }

  /// In the checked mode, whatever a pointer has been through, what it reaches must lie in its object.
  constexpr void check_bounds(const pointer& it, int size) {
    if (!ir.options.is_checked || code.inserting_at) return;
    const object& whole = places.objects[it.root];
    const bool is_fixed =
        whole.kind == storage::table || (whole.kind == storage::local && (it.index || !whole.is_parameter));
    const id bytes = is_fixed ? code.number(whole.form->size) : whole.size;
    if (!bytes) return;
    // An offset is compared in the unit that it is computed in, where it has not wrapped around.
    const int unit = words::is_aligned(it, 4) && size % 4 == 0 ? 4 : 1;
    const id limit = compute.shift_right(bytes, unit / 2);
    const id first = places.place_of(it, unit);
    id holds = compute.both(compute.below(first, limit), compute.below(compute.plus(first, (size / unit) - 1), limit));
    if (it.scale > unit) {
      const id reach = code.number(buffer_size_limit / it.scale);
      const id is_near = compute.below(code.extended(GLSLstd450SAbs, code.word, it.index), reach);
      holds = compute.both(holds, is_near);
    }
    written.check(holds, check_kind::bounds);
  }

  /// The same for bytes that move as one, and so must be aligned.
  constexpr void check_block(const pointer& it, int size) {
    if (!ir.options.is_checked) return;
    check_bounds(it, size);
    written.check(compute.equal(compute.mask(places.place_of(it, 1), size - 1), code.number(0)), check_kind::alignment);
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
    const type& whole = ir.types[form.type];
    if (whole.kind == type_kind::array) {
      const layout& element = forms.element_of(form);
      return control.count(code.number(0), code.number(whole.length), [&](id index) {
        const value source = from ? places.advance(from, index, element.size) : from;
        copy(places.advance(to, index, element.size), source, element);
      });
    }
    for (int i = 0; i < whole.fields.count; ++i) {
      const field& member = ir.types.fields[whole.fields.first + i];
      copy(places.offset_by(to, member.offset), from ? places.offset_by(from, member.offset) : from,
           forms[member.type]);
    }
  }

  /// Like `flow::end_choice`, for pointers too.
  constexpr value end_choice(const choice& open, value first, value second) {
    if (first >= 0) return control.end_choice(open, first, second);
    if (control.may_run_both(open) || (is_fixed(first) && is_fixed(second))) {
      control.end_choice(open);
      return places.choose_compactly(open.condition, first, second);
    }
    // What an arm computed cannot be used after it.
    const layout& form = forms.pointer_in(places.common_unit(first, second));
    const value kept = local.make(form);
    store(kept, form, second);
    {
      const spirv::insertion between(code, open.middle);
      store(kept, form, first);
    }
    control.end_choice(open);
    return load(kept, form);
  }

  /// Applies `use` to the arm that a choice between pointers takes. Nothing valid uses a null one.
  template <class Use> constexpr value either(const pointer& it, Use use) {
    if (is_null(it.first)) return use(it.second);
    if (is_null(it.second)) return use(it.first);
    choice open = control.begin_choice(it.condition);
    const value first = use(it.first);
    control.next_arm(open);
    return end_choice(open, first, use(it.second));
  }

  program& ir;
  spirv::builder code;
  layouts forms{ir.types, code};
  arithmetic compute{ir.types, code, forms};
  flow control{code, compute};
  pointers places{code, compute};
  locals local{code, forms, compute, control, places};
  words packed{ir, code, compute, places};
  report written{ir, code, compute, control, places.failure, packed};
  surroundings* inputs = nullptr;
  block_source* fused = nullptr;
  common_memory* common = nullptr;     ///< Of a workgroup kernel.
  group_failures* failures = nullptr;  ///< Likewise.

  position blamed{};     ///< For a refusal.
  int buffer_reads = 0;  ///< Those that stages make for themselves.

 private:
  constexpr void check_local_store(const object& whole, value stored) const {
    if (whole.birth < common->workers.spread_start && !whole.is_per_thread) {
      refuse(
          blamed,
          "this changes a variable that is declared outside the loop over threads or subgroups, which all run at once",
          "give each thread its own with sheen::per_thread, or use sheen::shared and std::atomic_ref");
    }
    if (stored < 0) common->pieces.note_holder(stored, whole, blamed);
  }

  [[nodiscard]] constexpr bool is_null(value which) const { return !places[which].condition && !places[which].root; }
  [[nodiscard]] constexpr bool is_fixed(value which) const { return !places[which].condition && !places[which].index; }
};

}  // namespace sheen::generator::lower
