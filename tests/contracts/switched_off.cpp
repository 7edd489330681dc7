// Passes by compiling: once with the host's contracts ignored and NDEBUG, and once with SHEEN_CONTRACTS=0.
#include <spirv/unified1/spirv.h>

#include <cassert>
#include <sheen/sheen.hpp>
#include <vector>

namespace switched_off {

int only_on_host(int x);

[[= sheen::stage]] int careful(int x, std::span<const int> table) pre(only_on_host(x) > 0) post(r : r > 0) {
  contract_assert(x < int(table.size()));
  assert(x != 3);
  return table[x] / x;
}

[[= sheen::stage]] int careless(int x, std::span<const int> table) { return table[x] / x; }

[[= sheen::stage]] int divide(int x) pre(x > 100) { return 100 / x; }

/// The opcodes of a module, but for those that only give names and lines.
consteval std::vector<std::uint32_t> opcodes_of(std::span<const std::uint32_t> module) {
  std::vector<std::uint32_t> found;
  for (std::size_t at = 5; at < module.size(); at += module[at] >> SpvWordCountShift) {
    const std::uint32_t opcode = module[at] & SpvOpCodeMask;
    if (opcode != SpvOpLine && opcode != SpvOpName) found.push_back(opcode);
  }
  return found;
}

static_assert(opcodes_of(sheen::spirv<careful>) == opcodes_of(sheen::spirv<careless>));
static_assert(sheen::signature<careful>.block_size == sheen::signature<careless>.block_size);

// No switch of contracts turns off the checks of memory and divisions.
constexpr auto checks = sheen::signature<divide>.report.checks;
static_assert(checks.size() == 1 && checks[0].kind == sheen::check_kind::division);

}  // namespace switched_off
