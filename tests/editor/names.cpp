// Prints the public names of the API that has stand-ins. It is built with and without SHEEN_EDITOR, and must print the
// same.
#include <sheen/sheen.hpp>

#include <cstdio>
#include <meta>
#include <string>

namespace {

consteval std::string names_in(const std::string& heading, std::meta::info scope) {
  std::string names;
  for (const std::meta::info member : members_of(dealias(scope), std::meta::access_context::unprivileged())) {
    const bool is_operator = is_operator_function(member) || is_operator_function_template(member);
    if (is_namespace(member) || (!is_operator && !has_identifier(member))) continue;
    names += heading + std::string(is_operator ? symbol_of(operator_of(member)) : identifier_of(member)) + '\n';
  }
  return names;
}

[[= sheen::stage]] int same(int x) { return x; }
using any_chain = decltype(sheen::array<int, 0>() | sheen::step<same>());

constexpr const char* all_names =
    std::define_static_string(names_in("", ^^sheen) + names_in("", ^^sheen::algorithms) +
                              names_in("arithmetic ", ^^sheen::arithmetic) + names_in("chain ", ^^any_chain));

}  // namespace

int main() { std::puts(all_names); }
