// Small aids to writing assertions.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include <sheen/array.hpp>

namespace sheen::test {

template <class T, int Rank> std::vector<T> values_of(const array<T, Rank>& from) {
  return {from.host().begin(), from.host().end()};
}

/// `make(0)`, `make(1)` and so on.
template <class Make> auto generated(int count, Make make) {
  std::vector<decltype(make(0))> values;
  values.reserve(count);
  for (int at = 0; at < count; ++at) values.push_back(make(at));
  return values;
}

/// Passes if `text` has `part` in it.
inline testing::AssertionResult contains(std::string_view text, std::string_view part) {
  if (text.contains(part)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << text << "\" does not contain \"" << part << '"';
}

/// The message of the exception that `action` throws, or a note that it threw none.
template <class Exception, class Action> std::string message_of(Action action) {
  try {
    static_cast<void>(action());
  } catch (const Exception& thrown) {
    return thrown.what();
  }
  return "(nothing was thrown)";
}

}  // namespace sheen::test
