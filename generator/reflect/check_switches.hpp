// Which checks a translation unit's kernels have: those that the host's build has, unless a macro says otherwise.
#pragma once

#include <meta>
#include <string_view>

#include <sheen/generator/front/tree/program.hpp>

#define SHEEN_SPELLING(...) #__VA_ARGS__
#define SHEEN_EXPANSION(...) SHEEN_SPELLING(__VA_ARGS__)

namespace sheen::generator {

/// The macros that change what the generator makes, as they stood when it was parsed.
inline constexpr std::string_view switches = SHEEN_EXPANSION(SHEEN_CHECKED, SHEEN_CONTRACTS, SHEEN_KEEP_IR);

// No macro gives the host's evaluation semantic, and a predicate may change nothing that a constant expression can see.
// But it can instantiate a class, and that defines a friend.
namespace semantic_probe {
namespace {

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
struct witness {
  friend auto testify(witness);
};

template <class> struct testimony {
  friend auto testify(witness) {}
};
#pragma GCC diagnostic pop

consteval bool pass_a_contract() {
#ifdef __cpp_contracts
  contract_assert(size_of(substitute(^^testimony, {
                                                      ^^void})) > 0);
#endif
  return true;
}

static_assert(pass_a_contract());

template <class Witness>
concept has_testified = requires(Witness asked) { testify(asked); };

constexpr bool is_evaluated = has_testified<witness>;

}  // namespace
}  // namespace semantic_probe

inline constexpr bool host_evaluates_contracts = semantic_probe::is_evaluated;

consteval check_options switched_checks() {
  check_options options{.contracts = host_evaluates_contracts};
#ifdef SHEEN_CONTRACTS
  options.contracts = options.assertions = SHEEN_CONTRACTS;
#endif
#ifdef SHEEN_CHECKED
  options.is_checked = SHEEN_CHECKED;
#endif
  return options;
}

}  // namespace sheen::generator
