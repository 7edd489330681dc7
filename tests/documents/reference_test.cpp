// The API reference against the public names that reflection finds. It runs in the root of the source tree.
#include <sheen/fft.hpp>
#include <sheen/glsl.hpp>
#include <sheen/npy.hpp>
#include <sheen/shader.hpp>
#include <sheen/sheen.hpp>
#include <sheen/vulkan.hpp>

#include <gtest/gtest.h>

#include <cctype>
#include <fstream>
#include <meta>
#include <set>
#include <sstream>
#include <string>
#include <utility>

namespace {

namespace meta = std::meta;

/// Those of a namespace, a class or an enumeration, and of the types in it, each followed by a space.
consteval std::string names_in(meta::info scope) {
  const bool is_enumeration = is_type(scope) && is_enum_type(scope);
  std::string names;
  for (const meta::info member :
       is_enumeration ? enumerators_of(scope) : members_of(scope, meta::access_context::unprivileged())) {
    if (!has_identifier(member) || is_namespace(member)) continue;
    names += std::string(identifier_of(member)) + ' ';
    if (is_type(member) && is_enumerable_type(member)) names += names_in(dealias(member));
  }
  return names;
}

[[= sheen::stage]] int same(int x) { return x; }
using any_chain = decltype(sheen::array<int, 0>() | sheen::step<same>());

/// A class template shows its members only in an instance.
consteval std::string public_names() {
  using namespace sheen;
  std::string names;
  for (const meta::info scope : {^^sheen, ^^algorithms, ^^compose, ^^vulkan, ^^vulkan::recording<array<int>>,
                                 ^^shader<void(std::span<int>)>, ^^array<int>, ^^any_chain, ^^sheen::index<3>,
                                 ^^window<int, 1>, ^^group<1>, ^^thread<1>, ^^shared<int>, ^^per_thread<int>}) {
    names += names_in(dealias(scope));
  }
  return names;
}

/// The identifiers that stand between backticks.
std::set<std::string> quoted_names(std::ifstream page) {
  std::set<std::string> found;
  std::string name;
  bool is_quoted = false;
  for (char next = 0; page.get(next);) {
    if (is_quoted && (std::isalnum(static_cast<unsigned char>(next)) != 0 || next == '_')) {
      name += next;
    } else {
      found.insert(std::exchange(name, {}));
    }
    is_quoted ^= next == '`';
  }
  return found;
}

TEST(reference, has_every_public_name) {
  const std::set<std::string> documented = quoted_names(std::ifstream("docs/reference.md"));
  std::istringstream names(std::define_static_string(public_names()));
  int count = 0;
  for (std::string name; names >> name; ++count) EXPECT_TRUE(documented.contains(name)) << name;
  EXPECT_GT(count, 200);
}

}  // namespace
