// Runs the verifier after each step of a kernel's making. `SHEEN_VERIFY_IR` turns it on for a translation unit.
#pragma once

#include <string>

#include <sheen/generator/ir/verifier.hpp>
#include <sheen/generator/passes/passes.hpp>
#include <sheen/generator/support/refusal.hpp>

namespace sheen::generator::passes {

class verifying_observer : public observer {
 public:
  constexpr void after(const char* step, const ir::kernel& code) override {
    std::string fault = ir::verifier(code).verify();
    if (!fault.empty()) internal_error({}, (std::string("after ") + step + ", " + fault).c_str());
  }
};

}  // namespace sheen::generator::passes
