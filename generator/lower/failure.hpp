// A compute shader cannot be stopped, and a thread that left early would miss its barriers. So after a failed check an
// invocation sets a flag and runs on, harmlessly: it addresses only first words, divides by one, enters no loop and
// changes nothing that other threads can see. Code that no check can precede has none of these guards.
#pragma once

#include <sheen/generator/lower/flow.hpp>

namespace sheen::generator::lower {

class failure_flag {
 public:
  constexpr failure_flag(spirv::builder& code, arithmetic& compute) : code_(code), compute_(compute) {}

  /// A word that each invocation has for itself, in all functions. The name tells the checked device what it is for.
  constexpr id private_word(id& known, std::string_view label) {
    if (known) return known;
    known = code_.declare(SpvOpVariable, code_.pointer_type(SpvStorageClassPrivate, code_.word), {},
                          code_.literal(SpvStorageClassPrivate));
    code_.at[known].is_watched = true;
    code_.labels.push({known, label});
    return known;
  }

  /// Zero, or the number of the first check that failed.
  constexpr id load() { return code_.emit(SpvOpLoad, code_.word, private_word(variable_, "(failure)")); }
  constexpr void store(id number) { code_.emit(SpvOpStore, {}, private_word(variable_, "(failure)"), number); }
  constexpr id is_clear() { return compute_.equal(load(), code_.number(0)); }

  /// Sets it to `number` unless `holds`. After a failure `holds` may be undefined, so the earlier one decides first.
  constexpr void set_unless(id holds, id number) {
    const id found = compute_.select(holds, code_.number(0), number);
    const id before = is_possible ? load() : code_.number(0);
    store(compute_.select(compute_.equal(before, code_.number(0)), found, before));
    ++risks;
    ++code_.hazards;
    is_possible = true;
  }

  /// A scalar, or else `harmless` after a failure. What is inserted at the start of a function needs no guard.
  constexpr id guarded(id scalar, std::uint32_t harmless = 0) {
    ++risks;
    if (!is_possible || code_.inserting_at) return scalar;
    return compute_.select(is_clear(), scalar, code_.constant(code_.at[scalar].type, harmless));
  }

  /// Emits `body` so that it does not run after a failure.
  template <class Body> constexpr void unless_set(flow& control, Body body) {
    ++risks;
    if (!is_possible) return body();
    const fork clear = control.begin_if(is_clear());
    is_possible = false;
    body();
    control.end_if(clear);
    is_possible = true;
  }

  bool is_possible = false;  ///< Whether it may be set where code is now emitted.
  int risks = 0;             ///< Counts the places that have a guard, or would if it might be set.

 private:
  spirv::builder& code_;
  arithmetic& compute_;
  id variable_{};
};

}  // namespace sheen::generator::lower
