// Lets accesses to buffers share an address, and differ by a constant that a GPU adds for free. A driver cannot do that
// itself, since `i + 1` might wrap around. But an index that an earlier access has used is known not to be negative.
#pragma once

#include <sheen/generator/passes/loops.hpp>

namespace sheen::generator::spirv {

/// After `word_accesses`.
class shared_addresses {
 public:
  constexpr explicit shared_addresses(ir::kernel& code) : code_(code) {}

  constexpr void run() {
    for (const ir::function& whole : code_.functions) {
      if (!whole.has_accesses) continue;
      list<int> starts;  // In `leaders_`, of the regions that are open.
      for (value each = whole.self; each != whole.last; each = at_[each].next) {
        const opcode code = at_[each].code;
        if (code < opcode::read) continue;
        if (code == opcode::read || code == opcode::write) share(at_[each]);
        if (code >= opcode::else_ && code <= opcode::end) leaders_.truncate(starts.pop());
        if (code >= opcode::if_ && code < opcode::end) starts.push(leaders_.size());
      }
      leaders_.truncate(0);
    }
  }

 private:
  using opcode = ir::opcode;
  using value = ir::value;

  static constexpr int depth_limit = 6, distance_limit = 1 << 15;

  /// A word, as a constant and a number that stands for all the rest.
  struct form {
    int rest;
    std::uint32_t constant;
  };

  struct leader {
    form index;
    value used;
  };

  constexpr void share(ir::instruction& access) {
    if (code_.object_of(access.a).kind != ir::space::array || at_[access.b].is_constant) return;
    const form own = index_form(access.b);
    int& place = places_[own.rest];
    if (place < leaders_.size() && leaders_[place].index.rest == own.rest) {
      const std::uint32_t distance = own.constant - leaders_[place].index.constant;
      if (distance < distance_limit) {
        access.b = leaders_[place].used;
        access.bits += std::uint64_t{distance} * access.scale;
        return;
      }
    }
    place = leaders_.size();
    leaders_.push({own, access.b});
  }

  /// A sum that wraps around before a signed shift gives a negative index, which no access has.
  constexpr form index_form(value index) {
    const ir::instruction& it = at_[index];
    if (it.code != opcode::shift_right || !it.is_signed || !at_[it.b].is_constant || at_[it.b].bits > 4)
      return form_of(index, depth_limit);
    const form whole = form_of(it.a, depth_limit);
    const auto shift = static_cast<int>(at_[it.b].bits);
    return {number(opcode::shift_right, whole.rest, (whole.constant % (1U << shift) * 8) + shift),
            static_cast<std::uint32_t>(static_cast<std::int32_t>(whole.constant) >> shift)};
  }

  constexpr form form_of(value each, int depth) {
    const ir::instruction& it = at_[each];
    if (it.is_constant) return {0, static_cast<std::uint32_t>(it.bits)};
    if (it.code == opcode::copy) return form_of(it.a, depth);
    if (depth == 0 || it.code < opcode::add || it.code > opcode::multiply) return {each, 0};
    const form a = form_of(it.a, depth - 1), b = form_of(it.b, depth - 1);
    if (it.code != opcode::multiply) {
      const bool adds = it.code == opcode::add;
      return {b.rest == 0           ? a.rest
              : a.rest == 0 && adds ? b.rest
                                    : number(it.code, a.rest, b.rest),
              adds ? a.constant + b.constant : a.constant - b.constant};
    }
    if (a.rest != 0 && b.rest != 0) return {each, 0};
    return {number(it.code, a.rest | b.rest, a.rest != 0 ? b.constant : a.constant), a.constant * b.constant};
  }

  /// Negative, unlike a value.
  constexpr int number(opcode code, int a, std::uint32_t b) {
    int& known = numbers_[(std::uint64_t{b} << 32) | static_cast<std::uint32_t>(a), static_cast<int>(code)];
    return known != 0 ? known : known = --last_number_;
  }

  ir::kernel& code_;
  items_of<ir::instruction>& at_ = code_.at;
  list<leader> leaders_;
  table<int> places_, numbers_;
  int last_number_ = 0;
};

}  // namespace sheen::generator::spirv
