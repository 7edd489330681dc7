// Emits the code that writes a kernel's report, which abi/kernel_description.hpp lays out.
#pragma once

#include <cstddef>
#include <cstdint>

#include <sheen/generator/ir/builder.hpp>

namespace sheen::generator::passes {

/// Whether a kernel must not run on what a failed one wrote. Any other computes rubbish, but does no harm.
constexpr bool heeds_alarm(const ir::builder& out) {
  const ir::function& whole = out.code.functions.back();
  return whole.loops > 0 || whole.has_prints || out.skips_checks;
}

class report_writer {
 public:
  /// The thread of an invocation that prints nothing.
  static constexpr std::uint32_t silent = 0xFFFFFFFF;

  constexpr explicit report_writer(ir::builder& out) : out_(out) {}

  /// Notes that check `number` failed at these places. Each is a word, or none.
  constexpr void record(ir::value number, ir::value element, ir::value group = {}, ir::value thread = {}) {
    const ir::value present = begin_if_present({});
    const int size = sizeof(kernel_abi::check_record);
    const ir::value places[] = {element, group, thread};
    update(atomic_operation::bit_or, {report_, {}, 0, offsetof(kernel_abi::report_header, failed)}, code_.number(1));
    for (int i = 0; i < 3; ++i) {
      if (!places[i]) continue;
      update(atomic_operation::max, {report_, number, size, std::int64_t{out_.records_offset()} - size + (4 * i)},
             compute_.unary(ir::opcode::complement, places[i]));
    }
    if (out_.block.alarm_offset != 0) raise_alarm();
    code_.end(present);
  }

  /// Whether no launch that this one depends on has failed. Those have ended, so all invocations find the same.
  constexpr ir::value may_run() {
    const ir::value stops = code_.variable(ir::int32), zero = code_.number(0);
    code_.store(stops, zero);
    const ir::value present = begin_if_alarm(2);
    const ir::value raised = code_.begin_if(compute_.is_not_zero(code_.read(ir::int32, {alarm_})));
    ir::count(code_, compute_, zero, code_.number(kernel_abi::alarm_words), [&](ir::value word, ir::value /*loop*/) {
      const ir::value failed = code_.read(ir::int32, {alarm_, word, 4, offsetof(kernel_abi::alarm, failed)});
      const std::int64_t offset = out_.report_size() + offsetof(kernel_abi::launch_ticket, unrelated);
      const ir::value related =
          compute_.unary(ir::opcode::complement, code_.read(ir::int32, {report(), word, 4, offset}));
      code_.store(stops, compute_.merge(code_.load(stops), compute_.binary(ir::opcode::bit_and, failed, related)));
    });
    code_.end(raised);
    code_.end(present);
    return compute_.is_zero(code_.load(stops));
  }

  /// Appends a message, if there is room and this invocation speaks for the code that it runs. A full report is left
  /// alone, or the count of its words could wrap around.
  constexpr void append(const ir::instruction& print) {
    list<ir::value> message;
    message.push(code_.number(static_cast<std::int64_t>(print.bits)));
    for (const ir::global each : {ir::global::place, ir::global::phase, ir::global::thread})
      message.push(code_.load(code_.global(each)));
    for (int i = print.operands; code_.operands[i]; ++i) message.push(code_.operands[i]);

    const ir::value present = begin_if_present(compute_.below(message[3], code_.number(silent)));
    const ir::kernel::address reserved{report_, {}, 0, offsetof(kernel_abi::report_header, reserved)};
    const ir::value last_start = code_.number(std::int64_t{kernel_abi::message_words} - message.size() + 1);
    update(atomic_operation::add, {report_, {}, 0, offsetof(kernel_abi::report_header, printed)}, code_.number(1));
    const ir::value open = code_.begin_if(compute_.below(update(atomic_operation::load, reserved, {}), last_start));
    const ir::value start = update(atomic_operation::add, reserved, code_.number(message.size()));
    const ir::value fits = code_.begin_if(compute_.below(start, last_start));
    for (int i = 0; i < message.size(); ++i)
      code_.write({report_, start, 4, std::int64_t{sizeof(kernel_abi::report_header)} + (4 * i)}, message[i]);
    code_.end(fits);
    code_.end(open);
    code_.end(present);
  }

 private:
  constexpr ir::value report() {
    if (!report_) report_ = code_.memory({.kind = ir::space::report, .is_writable = true, .needs_barriers = false});
    return report_;
  }

  /// `level` is the least value of `alarm_constant`.
  constexpr ir::value begin_if_alarm(int level) {
    if (!alarm_) alarm_ = code_.memory({.kind = ir::space::alarm, .is_writable = true, .needs_barriers = false});
    return code_.begin_if(compute_.below(code_.number(level - 1), code_.built_in(ir::built_in::has_alarm)));
  }

  constexpr void raise_alarm() {
    const ir::value present = begin_if_alarm(1);
    const ir::value number = code_.read(ir::int32, {report_, {}, 0, out_.report_size()});
    const ir::value bit = compute_.binary(ir::opcode::shift_left, code_.number(1), compute_.mask(number, 31));
    update(atomic_operation::bit_or, {alarm_, compute_.shift_right(number, 5), 4, offsetof(kernel_abi::alarm, failed)},
           bit);
    update(atomic_operation::bit_or, {alarm_}, code_.number(1));
    code_.end(present);
  }

  constexpr ir::value begin_if_present(ir::value condition) {
    report();
    const int first = static_cast<int>(out_.block.report_offset / 4);
    const ir::value address = compute_.merge(out_.block.word(first), out_.block.word(first + 1));
    return code_.begin_if(compute_.both(condition, compute_.is_not_zero(address)));
  }

  constexpr ir::value update(atomic_operation how, const ir::kernel::address& place, ir::value operand) {
    return code_.atomic(how, ir::int32, place, operand);
  }

  ir::builder& out_;
  ir::kernel& code_ = out_.code;
  ir::arithmetic& compute_ = out_.compute;
  ir::value report_{}, alarm_{};
};

/// Puts the whole of the entry point under `may_run`.
constexpr void heed_alarm(ir::builder& out) {
  ir::kernel& code = out.code;
  const ir::editing edited(code, code.functions.back());
  code.where = {};
  code.cursor = code.at[code.current.self].next;
  const ir::value runs = code.begin_if(report_writer(out).may_run());
  code.cursor = code.current.last;
  code.end(runs);
}

}  // namespace sheen::generator::passes
