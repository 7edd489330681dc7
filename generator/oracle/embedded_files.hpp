// Finds the embedded texts, and keeps each file's tokens for all the kernels of a translation unit.
#pragma once

#include <meta>

#include <sheen/embedded.hpp>
#include <sheen/generator/library/library.hpp>
#include <sheen/generator/oracle/member_index.hpp>
#include <sheen/generator/text/unit.hpp>

namespace sheen::generator {

/// The reflection keeps the value, and the text that it points to, out of the binary.
template <class T> struct compile_time_only {
  std::meta::info mark;
  T value;
};

template <std::meta::info Text> inline constexpr compile_time_only<source_file> user_file{
    {}, {[:Text:].path, [:Text:].bytes, sizeof[:Text:].bytes - 1}};

/// Extracting the array itself would put a copy into the global namespace, with the whole text in its name.
template <std::meta::info Text> inline constexpr const unsigned char* first_byte = [:Text:];

/// The user's files, then Sheen's own, which have their stems for paths.
struct file_list {
  source_file items[file_limit]{};
  int count = 0;
  int user_count = 0;

  consteval file_list(std::meta::info user_texts, std::meta::info own_texts) {
    for (const std::meta::info text : members_of(members_of(user_texts, all_access).back(), all_access))
      items[count++] = extract<const compile_time_only<source_file>&>(substitute(^^user_file,
                                                                                 {
                                                                                     reflect_constant(text)}))
                           .value;
    user_count = count;
    for (const std::meta::info text : members_of(^^embedded::own, all_access)) add_own(text);
    for (const std::meta::info text : members_of(own_texts, all_access)) add_own(text);
  }

  consteval void add_own(std::meta::info text) {
    const auto* bytes = extract<const unsigned char*>(substitute(^^first_byte, {
                                                                                   reflect_constant(text)}));
    items[count++] = {identifier_of(text).data(), bytes, static_cast<int>(size_of(type_of(text))) - 1};
  }
};

// Templates, so that a file without kernels pays nothing.
template <std::meta::info Texts> inline constexpr compile_time_only<file_list> all_files{{}, {Texts, ^^library_texts}};

template <std::meta::info Texts, int Root> inline constexpr compile_time_only<unit> kept_unit{
    {}, {{all_files<Texts>.value.items, all_files<Texts>.value.count}, Root}};

class embedded_files final : public source_texts {
 public:
  consteval embedded_files()
      : listing(extract<const compile_time_only<file_list>&>(substitute(^^all_files,
                                                                        {
                                                                            reflect_constant(texts_)}))
                    .value) {}
  constexpr ~embedded_files() override = default;

  [[nodiscard]] consteval source_files files() const override { return {listing.items, listing.count}; }

  consteval const unit& unit_of(int root) override {
    if (!units_[root]) {
      const std::meta::info kept =
          substitute(^^kept_unit, {
                                      reflect_constant(texts_), std::meta::reflect_constant(root)});
      units_[root] = &extract<const compile_time_only<unit>&>(kept).value;
    }
    return *units_[root];
  }

 private:
  std::meta::info texts_ = ^^embedded;
  const unit* units_[file_limit]{};

 public:
  const file_list& listing;
};

}  // namespace sheen::generator
