// A small kernel that is given as text, for the tests of one pass.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include <sheen/generator/ir/interpreter.hpp>
#include <sheen/generator/ir/printer.hpp>
#include <sheen/generator/ir/verifier.hpp>

#include "parser.hpp"

namespace sheen::generator::testing {

class listing {
 public:
  explicit listing(std::string_view text) { parse_ir(text, out_->code); }

  /// Runs a pass, with the verifier before and after it.
  template <class Subject> listing& after(void (*pass)(Subject&)) {
    EXPECT_EQ(fault(), "");
    if constexpr (std::is_same_v<Subject, ir::builder>)
      pass(*out_);
    else
      pass(out_->code);
    EXPECT_EQ(fault(), "") << text();
    return *this;
  }

  [[nodiscard]] std::string fault() const { return ir::verifier(out_->code).verify(); }
  [[nodiscard]] std::string text() const { return ir::printer(out_->code, nullptr).print(); }

  [[nodiscard]] int count(std::string_view part) const {
    const std::string all = text();
    int found = 0;
    for (std::size_t at = all.find(part); at != std::string::npos; at = all.find(part, at + 1)) ++found;
    return found;
  }

  /// Calls the last function.
  [[nodiscard]] ir::interpreter::scalars results_for(const ir::interpreter::scalars& given) const {
    return ir::interpreter(out_->code).call(code().functions.back(), given);
  }

  [[nodiscard]] const ir::kernel& code() const { return out_->code; }
  [[nodiscard]] ir::builder& builder() const { return *out_; }

 private:
  std::unique_ptr<ir::builder> out_ = std::make_unique<ir::builder>();
};

/// As the printer would write it.
inline std::string printed(std::string_view text) { return listing(text).text(); }

}  // namespace sheen::generator::testing
