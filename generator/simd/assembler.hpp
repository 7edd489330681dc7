// The list of vector instructions in the making. An instruction's number is also the slot of its result.
#pragma once

#include <cstdint>

#include <sheen/abi/vector_program.hpp>
#include <sheen/generator/support/list.hpp>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

namespace sheen::generator::simd {

using vector_abi::form;
using vector_abi::instruction;
using op = vector_abi::opcode;

/// It points to nothing, so that it can outlive the evaluation that made it.
struct listing {
  vector_abi::requirements needs;
  bounded_list<instruction, 1 << 19> backwards;
  bounded_list<std::uint32_t, pool_capacity> tables;
  bounded_list<char, 1 << 12> remarks;
};

class assembler {
 public:
  constexpr assembler() {
    const instruction zero{op::nothing, vector_abi::u32};
    at[0] = zero;
    links_[0] = {};
  }
  assembler(const assembler&) = delete;
  assembler& operator=(const assembler&) = delete;
  constexpr ~assembler() {
    raw_memory::deallocate(&at);
    raw_memory::deallocate(&links_);
  }

  /// Adds it before the `cursor`. Zero is the end.
  constexpr int put(op code, form of, form from = {}, int a = 0, int b = 0, int c = 0, std::int64_t bits = 0) {
    if (size == pool_capacity) throw pool_exhausted{};
    const instruction made{code, of, from, 0, size, a, b, c, 0, 0, 0, bits};
    const link place{links_[cursor].previous, cursor};
    at[size] = made;
    links_[size] = place;
    cost += of >= vector_abi::varying;
    return links_[cursor].previous = links_[place.previous].next = size++;
  }

  /// On operands of one form.
  constexpr int compute(op code, int a, int b = 0, int c = 0) { return put(code, at[a].of, at[a].of, a, b, c); }

  constexpr int with_variant(int made, int variant) const {
    at[made].variant = static_cast<std::uint8_t>(variant);
    return made;
  }

  constexpr int constant(form of, std::int64_t bits) { return put(op::constant, of, of, 0, 0, 0, bits); }
  constexpr int marker() { return put(op::nothing, vector_abi::u32); }
  constexpr int copy(int from) { return compute(op::copy, from); }
  constexpr void assign(int variable, int from) { at[copy(from)].to = variable; }

  /// Further results of an instruction that has just been put.
  constexpr void add_results(int first, int count) {
    for (int i = 1; i < count; ++i) put(op::nothing, at[first].of, {}, first);
  }

  /// Copies operands to consecutive slots, and gives the first.
  constexpr int side_by_side(const list<int>& given) {
    for (const int each : given) keep(copy(each));
    return size - given.size();
  }

  /// For a slot whose use comes before it is set, or is not named.
  constexpr int keep(int slot) const {
    is_live_[slot] = true;
    return slot;
  }

  constexpr int control(op code, vector_abi::test when, int condition, int target = 0) {
    const int made = with_variant(put(code, vector_abi::u32, at[condition].of, condition), when);
    if (target) at[made].to = target;
    return made;
  }

  [[nodiscard]] constexpr int after(int each) const { return links_[each].next; }

  /// Leaves out what nothing uses. A function comes after its callers, and an `end` names its opener.
  constexpr void finish(listing& made) const {
    zeroed<int> places;
    instruction* const out = made.backwards.items;
    int count = 0;
    if (size > static_cast<int>(std::size(made.backwards.items))) throw pool_exhausted{};
    for (int each = links_[0].previous; each != 0; each = links_[each].previous) {
      instruction& it = at[each];
      if (it.code < op::store && !is_live_[it.to]) continue;
      is_live_[it.a] = is_live_[it.b] = is_live_[it.c] = is_live_[it.mask] = true;
      if (it.code == op::nothing) continue;
      if (it.code == op::end) {
        places[it.to] = count;
      } else if (it.code >= op::block) {
        it.to = out[places[each]].to = count - places[each];
        places[each] = count;
      } else if (it.code >= op::call) {
        it.to = count - places[it.to];
      }
      out[count++] = it;
    }
    made.backwards.size = count;
    made.needs.slots = size;
  }

  items_of<instruction>& at = *raw_memory::allocate<items_of<instruction>>();
  int size = 1, cursor = 0;
  int cost = 0;     ///< The instructions on vectors so far.
  int hazards = 0;  ///< Those that must not run without an active lane.

 private:
  struct link {
    int previous, next;
  };

  items_of<link>& links_ = *raw_memory::allocate<items_of<link>>();
  zeroed<bool> is_live_;
};

}  // namespace sheen::generator::simd

#pragma GCC diagnostic pop
