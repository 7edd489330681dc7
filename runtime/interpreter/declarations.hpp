// What a module's ids stand for: its types, constants and variables, and the registers that hold its values.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "runtime/interpreter/program.hpp"

namespace sheen::detail::interpreter {

/// The words of an instruction after its first.
using operands = std::span<const std::uint32_t>;

struct definition {
  SpvOp opcode = SpvOpNop;
  std::uint32_t type = 0;
  operands given;    ///< Those after the result.
  std::string name;  ///< Or the text of a string.
  int built_in = -1, specialization = -1;

  // Of a type.
  std::uint32_t scalars = 0;
  std::uint64_t size = 0;  ///< In memory that is not local.

  // Of a value.
  bool is_constant = false;  ///< A scalar, or an address.
  bool is_used = false;
  std::uint64_t bits = 0;
  std::uint32_t first_register = 0;
  std::uint32_t target = 0;    ///< The register that a pointer is known to lead to.
  std::uint32_t position = 0;  ///< In the code: of a label, a function, or the access that gives this value.
};

class declarations {
 public:
  declarations(program& decoded, std::uint32_t bound) : program_(decoded), all_(bound) {}

  /// Returns whether it is an annotation, a type, a constant or a variable.
  bool declare(SpvOp opcode, operands words);

  /// Records an instruction that has a type and a result.
  definition& define(SpvOp opcode, operands words);

  definition& operator[](std::uint32_t id) { return all_.at(id); }
  definition& type_of(std::uint32_t id) { return all_.at(all_.at(id).type); }

  /// The first register of a value. A constant gets one only now, since most are in tables.
  std::uint32_t use(std::uint32_t id);

  std::uint32_t add_registers(std::uint32_t count, std::uint64_t value = 0);

  [[nodiscard]] bool is_number(std::uint32_t id, std::uint64_t value) const {
    return all_.at(id).is_constant && all_.at(id).bits == value;
  }

  /// Whether the scalars of a type have 64 bits.
  static bool is_wide(const definition& type) { return type.size == 8 * std::uint64_t{type.scalars}; }

  /// Whether a storage class lives in the frame.
  static bool is_local(std::uint32_t storage) {
    return storage == SpvStorageClassFunction || storage == SpvStorageClassInput;
  }

 private:
  void declare_type(SpvOp opcode, operands words);
  void declare_constant(SpvOp opcode, operands words);
  void declare_variable(operands words);

  program& program_;
  std::vector<definition> all_;
};

}  // namespace sheen::detail::interpreter
