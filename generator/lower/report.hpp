// Writes a kernel's report, which kernel_description.hpp lays out: the checks that failed, and what was printed.
#pragma once

#include <cstddef>
#include <string_view>

#include <sheen/generator/kernel_description.hpp>
#include <sheen/generator/lower/words.hpp>

namespace sheen::generator::lower {

struct emitted_check {
  check_kind kind{};
  position where{};
  position text{};  ///< The token before its predicate.
};

class report {
 public:
  constexpr report(const program& ir, spirv::builder& code, arithmetic& compute, flow& control, failure_flag& failure,
                   words& packed)
      : ir_(ir), code_(code), compute_(compute), flow_(control), failure_(failure), packed_(packed) {}

  [[nodiscard]] constexpr bool may_check() const { return ir_.has_checks || ir_.options.is_checked; }
  [[nodiscard]] constexpr bool may_be_used() const { return may_check() || ir_.has_prints; }

  [[nodiscard]] constexpr std::uint32_t records_offset() const {
    return sizeof(report_header) + (ir_.has_prints ? 4 * message_words : 0);
  }

  constexpr void check(id holds, const emitted_check& site) {
    if (code_.at[holds].is_constant && code_.at[holds].bits) return;
    int& number = check_numbers_[(std::uint64_t(site.where) << 8) | std::uint8_t(site.kind), site.text];
    if (!number) {
      checks.push(site);
      number = checks.size();
    }
    failure_.set_unless(holds, code_.number(number));
    ++checks_emitted;
  }

  /// A check of the checked mode, which is blamed on the user's statement.
  constexpr void check(id holds, check_kind kind) { check(holds, {kind, code_.where, {}}); }

  /// Notes that check `number` failed at these places. Each is a word, or none.
  constexpr void record(id number, id element, id group = {}, id thread = {}) {
    if_present({}, [&](id base) {
      const std::int64_t size = sizeof(check_record) / 4;
      const id first = compute_.plus(compute_.times(number, size), (records_offset() / 4) - size);
      const id places[] = {element, group, thread};
      atomic(SpvOpAtomicOr, base, code_.number(offsetof(report_header, failed) / 4), code_.number(1));
      for (int i = 0; i < size; ++i) {
        if (!places[i]) continue;
        atomic(SpvOpAtomicUMax, base, compute_.plus(first, i),
               compute_.unary(op::complement, places[i], compute_.unsigned_word));
      }
    });
  }

  /// Appends a message, if there is room and this invocation speaks for the code that it runs.
  constexpr void print(expression_id call, const list<id>& arguments) {
    if (!prints.contains(call)) prints.push(call);
    int number = 1;
    while (prints[number - 1] != call) ++number;
    list<id> message;
    message.push(code_.number(number));
    for (int i = 0; i < 3; ++i) message.push(load(order_word(i)));
    for (const id word : arguments) message.push(word);
    const id speaks = compute_.below(message[3], code_.number(silent));
    failure_.unless_set(flow_, [&] { if_present(speaks, [&](id base) { append(base, message); }); });
    ++prints_emitted;
  }

  /// The words of a `message_header` after the first. `silent` is the thread of an invocation that prints nothing.
  constexpr void set_order(id place, id phase, id thread) {
    const id given[] = {place, phase, thread};
    for (int i = 0; i < 3 && ir_.has_prints; ++i) {
      if (given[i]) code_.emit(SpvOpStore, {}, order_word(i), given[i]);
    }
  }

  static constexpr std::uint32_t silent = 0xFFFFFFFF;

  list<emitted_check> checks;
  list<expression_id> prints;
  int checks_emitted = 0, prints_emitted = 0;  ///< A call counts for those of its function.

 private:
  constexpr id order_word(int which) { return failure_.private_word(order_[which], "(order)"); }
  constexpr id load(id variable) { return code_.emit(SpvOpLoad, code_.word, variable); }

  template <class Body> constexpr void if_present(id condition, Body body) {
    const scoped_value unguarded(failure_.is_possible, false);
    const id low = packed_.block->report_address(0);
    const id high = packed_.block->report_address(1);
    const fork present =
        flow_.begin_if(compute_.both(condition, compute_.below(code_.number(0), compute_.merge(low, high))));
    body(packed_.view(low, high, 1, true));
    flow_.end_if(present);
  }

  constexpr id atomic(SpvOp opcode, id base, id index, id operand) {
    const id made = code_.emit(opcode, code_.word, packed_.word_address(base, index), code_.number(SpvScopeDevice),
                               code_.number(0), operand ? code_.tail_of(&operand, 1) : 0);
    code_.at[made].has_effects = true;
    return made;
  }

  // A full report is left alone, or the count of its words could wrap around.
  constexpr void append(id base, const list<id>& message) {
    const id reserved = code_.number(offsetof(report_header, reserved) / 4);
    const id last_start = code_.number(std::int64_t{message_words} - message.size() + 1);
    atomic(SpvOpAtomicIAdd, base, code_.number(offsetof(report_header, printed) / 4), code_.number(1));
    const fork open = flow_.begin_if(compute_.below(atomic(SpvOpAtomicLoad, base, reserved, {}), last_start));
    const id start = atomic(SpvOpAtomicIAdd, base, reserved, code_.number(message.size()));
    const fork fits = flow_.begin_if(compute_.below(start, last_start));
    for (int i = 0; i < message.size(); ++i)
      packed_.store(base, compute_.plus(start, std::int64_t{sizeof(report_header) / 4} + i), message[i]);
    flow_.end_if(fits);
    flow_.end_if(open);
  }

  const program& ir_;
  spirv::builder& code_;
  arithmetic& compute_;
  flow& flow_;
  failure_flag& failure_;
  words& packed_;
  table<int> check_numbers_;
  id order_[3]{};
};

}  // namespace sheen::generator::lower
