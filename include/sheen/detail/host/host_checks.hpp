// The device "host" runs the host's build of a stage, whose failed checks would end the program. This lets it see them
// first. It defines neither the program's violation handler nor the C library's `__assert_fail`: both stay what they
// are, and get every failure that is not inside a kernel.
#pragma once

#include <cstdint>  // For `__GLIBC__`.

#ifdef __cpp_contracts
#include <contracts>
#endif

#include <sheen/detail/host/host_reports.hpp>

namespace sheen::detail {

inline bool is_in_kernel() noexcept { return is_watched != nullptr && is_watched(); }

}  // namespace sheen::detail

#if defined(__cpp_contracts) && !defined(__clang__)

namespace sheen::detail {

void call_violation_handler(const std::contracts::contract_violation& violation) asm(
    "_Z25handle_contract_violationRKNSt9contracts18contract_violationE");

[[noreturn, gnu::cold, gnu::noinline]] inline void abandon_for(
    const std::contracts::contract_violation& violation) noexcept {
  using kind = kernel_abi::check_kind;
  using host_kind = std::contracts::assertion_kind;
  abandon_kernel(violation.kind() == host_kind::pre    ? kind::precondition
                 : violation.kind() == host_kind::post ? kind::postcondition
                                                       : kind::assertion,
                 violation.location().file_name(), violation.location().line(), violation.comment());
}

}  // namespace sheen::detail

// For a failed contract, GCC calls the first global function of this name that takes a violation, and hidden friends
// come first. This overload is found in no other way, and has a symbol of its own.
struct sheen_violation_relay {
  [[gnu::used]] friend void handle_contract_violation(const std::contracts::contract_violation&& violation) {
    if (sheen::detail::is_in_kernel()) sheen::detail::abandon_for(violation);
    sheen::detail::call_violation_handler(violation);
  }
};

#endif

#if defined(__GLIBC__) && !defined(__clang__)

namespace sheen::detail {

[[noreturn]] void call_assert_fail(const char* predicate, const char* file, unsigned line,
                                   const char* function) noexcept asm("__assert_fail");

[[noreturn, gnu::cold, gnu::noinline]] inline void relay_assertion(const char* predicate, const char* file,
                                                                   unsigned line, const char* function) noexcept {
  if (is_in_kernel()) abandon_kernel(kernel_abi::check_kind::assertion, file, line, predicate);
  call_assert_fail(predicate, file, line, function);
}

}  // namespace sheen::detail

// Only ever inlined, as the C library's own fortified functions are.
extern "C" [[noreturn, gnu::gnu_inline, gnu::always_inline]] inline void __assert_fail(const char* predicate,
                                                                                       const char* file, unsigned line,
                                                                                       const char* function) noexcept {
  sheen::detail::relay_assertion(predicate, file, line, function);
}

#endif
