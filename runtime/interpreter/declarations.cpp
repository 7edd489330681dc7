#include "runtime/interpreter/declarations.hpp"

#include <utility>

#include <sheen/error.hpp>

namespace sheen::detail::interpreter {
namespace {

std::string text_of(operands words) {
  const std::string padded(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  return padded.substr(0, padded.find('\0'));
}

}  // namespace

void unsupported(const char* what, std::uint32_t number) {
  throw error(std::string("sheen: internal error, please report it: the checked device does not know SPIR-V's ") +
              what + ' ' + std::to_string(number));
}

bool declarations::declare(SpvOp opcode, operands words) {
  switch (opcode) {
    case SpvOpCapability:
    case SpvOpExtInstImport:
    case SpvOpMemoryModel:
    case SpvOpExecutionMode:
    case SpvOpMemberDecorate: break;
    case SpvOpString:
    case SpvOpName: all_.at(words[0]).name = text_of(words.subspan(1)); break;
    case SpvOpDecorate:
      if (words[1] == SpvDecorationBuiltIn) all_.at(words[0]).built_in = static_cast<int>(words[2]);
      if (words[1] == SpvDecorationSpecId) all_.at(words[0]).specialization = static_cast<int>(words[2]);
      break;
    case SpvOpTypeVoid:
    case SpvOpTypeBool:
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
    case SpvOpTypeVector:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
    case SpvOpTypeStruct:
    case SpvOpTypePointer:
    case SpvOpTypeFunction: declare_type(opcode, words); break;
    case SpvOpConstant:
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpSpecConstant:
    case SpvOpSpecConstantOp: declare_constant(opcode, words); break;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite: define(opcode, words); break;
    case SpvOpVariable: declare_variable(words); break;
    default: return false;
  }
  return true;
}

definition& declarations::define(SpvOp opcode, operands words) {
  definition& made = all_.at(words[1]);
  made.opcode = opcode;
  made.type = words[0];
  made.given = words.subspan(2);
  return made;
}

std::uint32_t declarations::use(std::uint32_t id) {
  definition& value = all_.at(id);
  value.is_used = true;
  if (value.first_register != 0) return value.first_register;
  if (!value.is_constant) unsupported("operand made by opcode", value.opcode);
  return value.first_register = add_registers(1, value.bits);
}

std::uint32_t declarations::add_registers(std::uint32_t count, std::uint64_t value) {
  const auto first = static_cast<std::uint32_t>(program_.frame.size());
  program_.frame.resize(std::size_t{first} + count, value);
  return first;
}

// The generator's layouts have no gaps, so its decorations say nothing more.
void declarations::declare_type(SpvOp opcode, operands words) {
  definition& made = all_.at(words[0]);
  made.opcode = opcode;
  made.given = words.subspan(1);
  const auto add = [&](std::uint32_t part, std::uint64_t count) {
    made.scalars += all_.at(part).scalars * count;
    made.size += all_.at(part).size * count;
  };
  const auto scalar_of = [&](std::uint32_t bits) {
    if (bits != 32 && bits != 64) unsupported("scalar of width", bits);
    made.scalars = 1;
    made.size = bits / 8;
  };
  switch (opcode) {
    case SpvOpTypeBool: scalar_of(32); break;
    case SpvOpTypePointer: scalar_of(64); break;
    case SpvOpTypeInt:
    case SpvOpTypeFloat: scalar_of(words[1]); break;
    case SpvOpTypeVector: add(words[1], words[2]); break;
    case SpvOpTypeArray: add(words[1], all_.at(words[2]).bits); break;
    case SpvOpTypeStruct:
      for (const std::uint32_t member : made.given) add(member, 1);
      break;
    default: break;
  }
}

void declarations::declare_constant(SpvOp opcode, operands words) {
  definition& made = define(opcode, words);
  made.is_constant = true;
  if (opcode == SpvOpConstant) {
    made.bits = words[2] | (words.size() > 3 ? std::uint64_t{words[3]} << 32 : 0);
  } else if (opcode == SpvOpSpecConstant) {
    if (made.specialization == kernel_abi::subgroup_size_constant) {
      made.bits = program_.subgroup_size;
    } else if (made.specialization == kernel_abi::invocation_count_constant) {
      made.bits = program_.invocations;
    } else if (made.specialization == kernel_abi::segment_length_constant) {
      made.bits = program_.shape.segment;
    } else if (made.specialization == kernel_abi::strip_length_constant) {
      made.bits = program_.shape.strip;
    } else if (made.specialization == kernel_abi::whole_segments_constant) {
      made.bits = program_.shape.has_whole_segments ? 1 : 0;
    } else if (made.specialization == kernel_abi::alarm_constant ||
               made.specialization == kernel_abi::float_atomics_constant) {
      made.bits = 0;
    } else {
      unsupported("specialisation constant", made.specialization);
    }
  } else if (opcode == SpvOpSpecConstantOp) {
    if (words[2] != SpvOpIMul && words[2] != SpvOpUDiv) unsupported("constant made by opcode", words[2]);
    const std::uint64_t a = all_.at(words[3]).bits;
    const std::uint64_t b = all_.at(words[4]).bits;
    made.bits = static_cast<std::uint32_t>(words[2] == SpvOpIMul ? a * b : a / b);
  } else {
    made.bits = opcode == SpvOpConstantTrue ? 1 : 0;
  }
}

void declarations::declare_variable(operands words) {
  definition& made = define(SpvOpVariable, words);
  const definition& type = all_.at(all_.at(made.type).given[1]);
  variable object{.storage = static_cast<SpvStorageClass>(words[2]), .name = made.name, .size = type.size};
  if (is_local(object.storage) || (object.storage == SpvStorageClassPrivate && words.size() == 3)) {
    if (words[1] == kernel_abi::failure_flag_id) program_.failure = static_cast<std::uint32_t>(program_.frame.size());
    object.size = type.scalars * sizeof(std::uint64_t);
    object.first_register = made.target = add_registers(type.scalars);
    if (made.built_in >= 0) program_.built_ins.push_back({static_cast<SpvBuiltIn>(made.built_in), made.target});
  } else if (object.storage == SpvStorageClassPrivate && words.size() > 3) {
    for (const std::uint32_t item : all_.at(words[3]).given) object.words.push_back(all_.at(item).bits);
  } else if (object.storage != SpvStorageClassWorkgroup && object.storage != SpvStorageClassPushConstant) {
    unsupported("storage class", object.storage);
  }
  made.is_constant = true;
  made.bits = address_of(program_.variables.size());
  program_.variables.push_back(std::move(object));
}

}  // namespace sheen::detail::interpreter
