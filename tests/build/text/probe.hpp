// Reads the index without the rest of Sheen, which would take five times as long to compile.
#pragma once

#include <cstdio>
#include <sheen/generator/reflect/embedded_index.hpp>

/// The number that the last "scanned =" of the translation unit is followed by.
consteval long scanned_number() {
  using namespace sheen::generator;
  source_index index(find_index());
  int at = index.field(index_field::token_count) - 1;
  while (index.token_at(at).word != "scanned"_n || index.token_at(at + 1).word != "="_n) --at;
  return static_cast<long>(read_number(index.spell(at + 2)).bits);
}

#define REPORT(number)                                               \
  int main() {                                                       \
    constexpr long scanned = number;                                 \
    std::printf("host %ld, index %ld\n", scanned, scanned_number()); \
    return 0;                                                        \
  }
