// The members of a scope, by the sketches of their names.
#pragma once

#include <meta>

#include <sheen/generator/front/oracle.hpp>

namespace sheen::generator {

inline constexpr std::meta::access_context all_access = std::meta::access_context::unchecked();

struct member_index {
  static constexpr int capacity = 1 << 16;
  static constexpr int chain_count = 1021;

  struct entry {
    std::meta::info member;
    const char* label;
    int sketch;
    int earlier;
  };

  entry entries[capacity]{};
  int chains[chain_count]{};
  int size = 1;

  consteval member_index(std::meta::info scope, bool with_c_functions) : with_c_functions_(with_c_functions) {
    add_all(is_type(scope) && is_enum_type(scope) ? enumerators_of(scope) : members_of(scope, all_access));
  }

 private:
  consteval void add_all(const std::vector<std::meta::info>& members) {
    std::meta::info result{};
    bool is_unusable = false;
    for (const std::meta::info *at = members.data(), *end = at + members.size(); at != end; ++at) {
      const std::meta::info member = *at;
      // Reading a name is the dear part, and half of the C library's functions are such as `sinf64x`.
      if (has_c_language_linkage(member) && is_function(member)) {
        if (!with_c_functions_) continue;
        try {
          if (return_type_of(member) != result) is_unusable = is_extended_float(result = return_type_of(member));
          if (is_unusable) continue;
        } catch (const std::meta::exception&) {  // Its result is still to be deduced.
        }
      }
      int sketch = 0;
      const char* text = "";
      if (has_identifier(member)) {
        const std::string_view label = identifier_of(member);
        sketch = static_cast<unsigned char>(*(text = label.data())) + (static_cast<int>(label.size()) << 8);
      }
      if (sketch == 0 && is_constructor_template(member) && is_listed(member)) continue;
      entries[size] = {member, text, sketch, chains[sketch % chain_count]};
      chains[sketch % chain_count] = size++;
      if (!is_function(member)) add_contents(member, sketch != 0);
    }
  }

  /// `_Float32` and its wider kin, which no device has.
  static consteval bool is_extended_float(std::meta::info type) {
    // GCC counts vectors as floating-point types too.
    return is_floating_point_type(type) && size_of(type) >= 4 && display_string_of(dealias(type)).starts_with("_Float");
  }

  /// GCC lists a constructor template once more for each of the variants that it emits.
  [[nodiscard]] consteval bool is_listed(std::meta::info constructor) const {
    const std::source_location where = source_location_of(constructor);
    for (int i = chains[0]; i != 0; i = entries[i].earlier) {
      if (!is_constructor_template(entries[i].member)) continue;
      const std::source_location other = source_location_of(entries[i].member);
      if (other.line() == where.line() && other.column() == where.column() &&
          __builtin_strcmp(display_string_of(entries[i].member).data(), display_string_of(constructor).data()) == 0)
        return true;
    }
    return false;
  }

  /// Only the generator asked for these, and they have thousands of enumerators.
  static consteval bool is_from_spirv_headers(std::meta::info enumeration) {
    if (!has_identifier(enumeration)) return false;
    const char* label = identifier_of(enumeration).data();
    if (label[0] != 'S' || label[1] != 'p' || label[2] != 'v') return false;
    return std::string_view(source_location_of(enumeration).file_name()).ends_with("/spirv.h");
  }

  consteval void add_contents(std::meta::info member, bool is_named) {
    if (!is_named && is_nonstatic_data_member(member))
      return add_all(nonstatic_data_members_of(type_of(member), all_access));
    if (!is_type(member) || !is_enum_type(member) || is_type_alias(member)) return;
    if (is_scoped_enum_type(member) || !is_enumerable_type(member)) return;
    if (is_from_spirv_headers(member)) return;
    const std::vector<std::meta::info> names = enumerators_of(member);
    // The C library has hundreds of enumerators such as _SC_PAGESIZE.
    const std::string_view first = names.empty() ? "" : identifier_of(names[0]);
    const bool is_reserved = first.size() > 1 && first[0] == '_' && first[1] >= 'A' && first[1] <= 'Z';
    if (!is_reserved || parent_of(member) != ^^::) add_all(names);
  }

  bool with_c_functions_;
};

/// A namespace can grow, so an index is shared only among the evaluations that have one `Key`.
template <std::meta::info Scope, std::meta::info Key, bool WithCFunctions>
inline constexpr member_index index_of_scope(Scope, WithCFunctions);

}  // namespace sheen::generator
