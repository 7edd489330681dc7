// Emits the code that writes a kernel's report, which abi/kernel_description.hpp lays out.
#pragma once

#include <cstddef>
#include <cstdint>

#include <sheen/generator/ir/builder.hpp>

namespace sheen::generator::passes {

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
    code_.end(present);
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
  constexpr ir::value begin_if_present(ir::value condition) {
    if (!report_) report_ = code_.memory({.kind = ir::space::report, .is_writable = true, .needs_barriers = false});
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
  ir::value report_{};
};

}  // namespace sheen::generator::passes
