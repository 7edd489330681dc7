// The memory behind `shared` and `per_thread`. Each declaration that is lowered has one piece, however often it runs.
#pragma once

#include <sheen/generator/lower/locals.hpp>
#include <sheen/generator/lower/workgroup.hpp>

namespace sheen::generator::lower {

class allocations {
 public:
  constexpr allocations(ir::builder& out, flow& control, pointers& places, workgroup& workers)
      : code_(out.code), compute_(out.compute), flow_(control), places_(places), workgroup_(workers) {}

  /// Shared memory holds the host's bytes in words, which are of 64 bits for numbers that atomics may need whole.
  constexpr value make_shared(const layout& element, std::int64_t count, position blamed) {
    if (workgroup_.current == level::thread) {
      refuse(blamed, "shared memory cannot be declared inside a thread loop", "declare it before the loop");
    }
    if (element.holds_pointers) refuse(blamed, "shared memory cannot hold a pointer", "store an index instead");
    if (element.size * count > size_limit) {
      refuse(blamed, "this is " + decimal(element.size * count) + " bytes of shared memory, which no device has",
             "devices have 16 to 228 KiB for a group: use smaller tiles");
    }
    const int unit = element.is_scalar && element.size == 8 ? 8 : 4;
    const int size = static_cast<int>(((element.size * count) + unit - 1) / unit * unit);
    int which = 1;
    while (which < pieces_.size() && !suits(pieces_[which], element, unit, size)) ++which;
    if (which == pieces_.size()) pieces_.add({declare(element, unit, size), size, unit, workgroup_.current});
    piece& taken = take(which);
    return taken.within == level::subgroup ? places_.advance(taken.start, workgroup_.threads.subgroup, taken.size)
                                           : taken.start;
  }

  /// Makes a local object one that thread loops may store to.
  constexpr value make_private(value local) {
    object& made = places_.objects[places_[local].root];
    made.is_per_thread = true;
    return take(made.number = pieces_.add({local})).start;
  }

  /// Two words through which the leader tells the others a value.
  constexpr value mailbox() {
    return mailbox_ ? mailbox_ : mailbox_ = code_.memory({.kind = ir::space::shared, .size = 8, .is_writable = true});
  }

  /// Notes that a pointer is stored in a local object.
  constexpr void note_holder(value stored, const object& holder, position blamed) {
    const pointer& it = places_[stored];
    if (it.condition) {
      note_holder(it.first, holder, blamed);
      return note_holder(it.second, holder, blamed);
    }
    const object& target = places_.objects[places_.underlying(it.root)];
    if (target.kind != storage::shared && !target.is_per_thread) return;
    piece& held = pieces_[target.number];
    if (holder.birth < held.loop_start) {
      refuse(blamed,
             "this keeps memory that is declared inside a loop beyond its trip, and a device reuses it on the next",
             "declare the shared or per_thread before the loop");
    }
    if (holder.birth < held.oldest_holder) held.oldest_holder = holder.birth;
    if (target.base && !code_.at[target.base].named) code_.at[target.base].named = holder.named;
  }

  /// Lets later declarations reuse what was declared since `time`, unless an older object points to it.
  constexpr void release(int time) {
    for (int i = 1; i < pieces_.size(); ++i) pieces_[i].is_free = pieces_[i].is_free || pieces_[i].oldest_holder > time;
  }

 private:
  static constexpr std::int64_t size_limit = 1 << 30;

  struct piece {
    value start{};
    int size = 0, unit = 0;  ///< Zero if it is private.
    level within{};
    int loop_start = 0, oldest_holder = 0;
    bool is_free = false;
  };

  [[nodiscard]] constexpr bool suits(const piece& it, const layout& element, int unit, int size) const {
    // Pointers are stored in units of their type's alignment, which a subgroup's part must start at.
    return it.is_free && it.unit == unit && it.size >= size && it.within == workgroup_.current && !element.is_packed &&
           (it.within == level::group || it.size == size) && !places_.objects[places_[it.start].root].form->is_packed;
  }

  constexpr piece& take(int which) {
    piece& it = pieces_[which];
    it.is_free = false;
    it.loop_start = flow_.loop_start;
    it.oldest_holder = ++flow_.time;
    return it;
  }

  constexpr value declare(const layout& element, int unit, int size) {
    const bool is_per_subgroup = workgroup_.current == level::subgroup;
    const value base = code_.memory({ir::space::shared, pieces_.size(), size, unit, true, is_per_subgroup});
    object made{storage::shared, &element, 0, {}, pieces_.size(), base};
    made.size = size;
    made.is_per_subgroup = is_per_subgroup;
    made.is_writable = true;
    return places_.add_object(made);
  }

  ir::kernel& code_;
  ir::arithmetic& compute_;
  flow& flow_;
  pointers& places_;
  workgroup& workgroup_;
  pool<piece> pieces_;
  value mailbox_{};
};

}  // namespace sheen::generator::lower
