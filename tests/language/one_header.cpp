// Checks the stages of the one header that FEATURE and FEATURE_HEADER name.
#include "language/compare.hpp"

#include FEATURE_HEADER

#include <cstdio>

int main() {
  const std::string report = language_test::differences<^^language_test::FEATURE>();
  std::fputs(report.c_str(), stdout);
  return report.empty() ? 0 : 1;
}
