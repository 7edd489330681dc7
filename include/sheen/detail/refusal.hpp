// Misuse of the API as one readable `static_assert`: checks throw a refusal, which is caught within the evaluation.
#pragma once

#include <cstddef>
#include <meta>
#include <string>
#include <string_view>

#include <sheen/detail/signature.hpp>

namespace sheen::detail {

/// The outcome of a check, in the form that `static_assert` takes as a message.
struct refusal {
  const char* text = "";
  std::size_t length = 0;

  [[nodiscard]] constexpr const char* data() const { return text; }
  [[nodiscard]] constexpr std::size_t size() const { return length; }
  [[nodiscard]] constexpr bool none() const { return length == 0; }
};

/// A piece of a message: text, a count, or the name of a function or type.
struct phrase {
  std::string text;

  consteval phrase(const char* literal) : text(literal) {}
  consteval phrase(int number) : phrase(static_cast<std::size_t>(number)) {}
  consteval phrase(std::size_t number) {
    do {
      text.insert(0, 1, static_cast<char>('0' + (number % 10)));
      number /= 10;
    } while (number != 0);
  }
  consteval phrase(std::meta::info entity) : text("'") {
    text += std::meta::is_function(entity) ? std::string_view(name_of(entity)) : std::meta::display_string_of(entity);
    text += '\'';
  }
};

[[noreturn]] consteval void refuse(std::initializer_list<phrase> phrases) {
  std::string message = "sheen: ";
  for (const phrase& each : phrases) message += each.text;
  throw refusal{std::define_static_string(std::string_view(message)), message.size()};
}

}  // namespace sheen::detail
