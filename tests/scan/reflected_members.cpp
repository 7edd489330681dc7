#include "reflected_members.hpp"

#include <bits/stdc++.h>

#include <meta>

namespace reflected {
namespace {

struct member_list {
  member items[1 << 16]{};
  int count = 0;

  consteval void add_members(std::meta::info space, int number) {
    for (const std::meta::info each : members_of(space, std::meta::access_context::unchecked())) {
      const bool is_space = is_namespace(each) && !is_namespace_alias(each);
      const bool is_named = has_identifier(each);
      if ((!is_named && !is_space) || each == ^^reflected) continue;
      const std::source_location where = source_location_of(each);
      items[count++] = {number,
                        is_named ? identifier_of(each).data() : "",
                        where.file_name(),
                        int(where.line()),
                        is_function(each) || is_function_template(each),
                        is_type(each) && !is_type_alias(each)};
      if (is_space) add_members(each, count - 1);
    }
  }

  consteval member_list() { add_members(^^::, -1); }
};

constexpr member_list all;

}  // namespace

std::span<const member> members() { return {all.items, all.items + all.count}; }
const char* source_file() { return __FILE__; }

}  // namespace reflected
