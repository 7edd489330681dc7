#include "runtime/shaders/interface.hpp"

#include <spirv/unified1/spirv.hpp11>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>

#include <sheen/error.hpp>

#include "runtime/kernels/spirv_module.hpp"

namespace sheen::detail {
namespace {

using spirv_module::instruction;
using spirv_module::opcode_of;
using spv::Decoration;
using spv::Op;

constexpr std::size_t most_scalars = 1 << 16;
constexpr std::uint32_t no_member = UINT32_MAX;

std::string text_in(instruction words) {
  const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  return std::string(bytes.substr(0, bytes.find('\0')));
}

void require_valid(std::span<const std::uint32_t> module) {
  if (module.size() < spirv_module::header_size || module[0] != spv::MagicNumber) throw error("it is not SPIR-V");
  if (const auto faults = spirv_module::faults_of(module))
    throw error("it is not valid SPIR-V for Vulkan 1.2:" + *faults);
}

void note_capability(shader_needs& needs, spv::Capability wanted) {
  using enum spv::Capability;
  if (wanted >= GroupNonUniform && wanted <= GroupNonUniformQuad) {
    // Vulkan's flags have the same order.
    needs.subgroup_operations |= 1U << (std::to_underlying(wanted) - std::to_underlying(GroupNonUniform));
    return;
  }
  switch (wanted) {
    case Matrix:
    case Shader: break;
    case Int64: needs.int64 = true; break;
    case Float64: needs.float64 = true; break;
    case Int64Atomics: needs.int64_atomics = true; break;
    default:
      throw error(std::string("it needs the capability ") + spv::CapabilityToString(wanted) +
                  ", which a step cannot have");
  }
}

// NOLINTBEGIN(misc-no-recursion): as deep as types nest.
class interface_reader {
 public:
  explicit interface_reader(std::span<const std::uint32_t> module) {
    for (const instruction it : spirv_module::instructions_of(module)) {
      note_declaration(it);
      note_access(it);
    }
    if (entry_points_ != 1 || found.entry_point.empty())
      throw error("it must have one entry point, for a compute shader");
    read_group();
    for (const instruction each : variables_)
      read_variable(each[2], definitions_.at(each[1])[3], static_cast<spv::StorageClass>(each[3]));
    std::ranges::sort(found.buffers, {}, &shader_buffer::binding);
    if (const auto twin = std::ranges::adjacent_find(found.buffers, {}, &shader_buffer::binding);
        twin != found.buffers.end()) {
      throw error("it has two buffers at binding " + std::to_string(twin->binding));
    }
  }

  shader_interface found;

 private:
  /// How the matrices in a member are laid out.
  struct matrix_layout {
    std::uint32_t stride = 0;
    bool is_row_major = false;
  };

  void note_declaration(instruction it) {
    switch (opcode_of(it)) {
      case Op::OpCapability: note_capability(found.needs, static_cast<spv::Capability>(it[1])); break;
      case Op::OpExtension:
        if (const std::string name = text_in(it.subspan(1));
            name != "SPV_KHR_storage_buffer_storage_class" && name != "SPV_KHR_no_integer_wrap_decoration") {
          throw error("it needs the extension " + name + ", which a step cannot have");
        }
        break;
      case Op::OpEntryPoint:
        ++entry_points_;
        if (static_cast<spv::ExecutionModel>(it[1]) == spv::ExecutionModel::GLCompute)
          found.entry_point = text_in(it.subspan(3));
        break;
      case Op::OpExecutionMode:
        if (static_cast<spv::ExecutionMode>(it[2]) == spv::ExecutionMode::LocalSize)
          found.group = {it[3], it[4], it[5]};
        break;
      case Op::OpName: names_[{it[1], no_member}] = text_in(it.subspan(2)); break;
      case Op::OpMemberName: names_[{it[1], it[2]}] = text_in(it.subspan(3)); break;
      case Op::OpDecorate: decorations_[{it[1], no_member, static_cast<Decoration>(it[2])}] = it.back(); break;
      case Op::OpMemberDecorate: decorations_[{it[1], it[2], static_cast<Decoration>(it[3])}] = it.back(); break;
      case Op::OpDecorationGroup: throw error("it has groups of decorations, which Sheen does not read");
      case Op::OpVariable:
        variables_.push_back(it);
        roots_[it[2]] = it[2];
        break;
      default:
        bool has_result = false, has_type = false;
        spv::HasResultAndType(opcode_of(it), &has_result, &has_type);
        if (has_result) definitions_[it[has_type ? 2 : 1]] = it;
    }
  }

  /// Many shaders leave out `readonly`, so what counts is whether a pointer into the buffer is ever written through.
  void note_access(instruction it) {
    const auto write = [&](instruction pointers) {
      for (const std::uint32_t each : pointers) {
        if (const auto root = roots_.find(each); root != roots_.end()) written_.insert(root->second);
      }
    };
    const Op opcode = opcode_of(it);
    if (opcode == Op::OpAccessChain || opcode == Op::OpInBoundsAccessChain || opcode == Op::OpCopyObject) {
      if (const auto root = roots_.find(it[3]); root != roots_.end()) roots_[it[2]] = root->second;
    } else if (opcode == Op::OpStore || opcode == Op::OpCopyMemory || opcode == Op::OpAtomicStore) {
      write(it.subspan(1, 1));
    } else if (opcode >= Op::OpAtomicExchange && opcode <= Op::OpAtomicXor) {
      write(it.subspan(3, 1));
    } else if (opcode == Op::OpFunctionCall || opcode == Op::OpExtInst) {
      write(it.subspan(opcode == Op::OpExtInst ? 5 : 4));
    }
  }

  [[nodiscard]] std::optional<std::uint32_t> decoration(std::uint32_t id, Decoration kind,
                                                        std::uint32_t member = no_member) const {
    const auto known = decorations_.find({id, member, kind});
    return known == decorations_.end() ? std::nullopt : std::optional(known->second);
  }

  [[nodiscard]] std::string name_of(std::uint32_t id, std::uint32_t member = no_member) const {
    const auto known = names_.find({id, member});
    return known == names_.end() ? "" : known->second;
  }

  /// A specialisation constant keeps its default.
  [[nodiscard]] std::uint32_t number(std::uint32_t id) const {
    const instruction it = definitions_.at(id);
    if (opcode_of(it) != Op::OpConstant && opcode_of(it) != Op::OpSpecConstant) {
      throw error("it computes a size from specialisation constants, which Sheen does not follow");
    }
    return it[3];
  }

  void read_group() {
    for (const auto& [where, value] : decorations_) {
      const auto& [id, member, kind] = where;
      if (kind != Decoration::BuiltIn || static_cast<spv::BuiltIn>(value) != spv::BuiltIn::WorkgroupSize) continue;
      const instruction it = definitions_.at(id);
      if (it.size() == 6) found.group = {number(it[3]), number(it[4]), number(it[5])};
    }
    if (std::ranges::contains(found.group, 0U)) throw error("its groups have no invocations");
  }

  void list_member(std::vector<placed_scalar>& scalars, std::uint32_t record, std::uint32_t member, std::uint32_t type,
                   std::uint64_t offset, const std::string& name) const {
    list(scalars, type, offset, name,
         {.stride = decoration(record, Decoration::MatrixStride, member).value_or(0),
          .is_row_major = decoration(record, Decoration::RowMajor, member).has_value()});
  }

  void list(std::vector<placed_scalar>& scalars, std::uint32_t type, std::uint64_t offset, const std::string& name,
            matrix_layout matrices) const {
    if (scalars.size() > most_scalars) throw error("an element or a constant of it has more than 65536 numbers");
    const instruction it = definitions_.at(type);
    const auto part = [&](std::uint64_t at) { return name + '[' + std::to_string(at) + ']'; };
    switch (opcode_of(it)) {
      case Op::OpTypeFloat: scalars.push_back({8 * offset, it[2], field_kind::floating, name}); break;
      case Op::OpTypeInt:
        scalars.push_back(
            {8 * offset, it[2], it[3] != 0 ? field_kind::signed_integer : field_kind::unsigned_integer, name});
        break;
      case Op::OpTypeVector: {
        const std::uint64_t step =
            matrices.stride != 0 && matrices.is_row_major ? matrices.stride : measure(it[2]).size;
        for (std::uint64_t at = 0; at < it[3]; ++at) list(scalars, it[2], offset + (at * step), part(at), {});
        break;
      }
      case Op::OpTypeMatrix: {
        const std::uint64_t step = matrices.is_row_major ? measure(definitions_.at(it[2])[2]).size : matrices.stride;
        for (std::uint64_t at = 0; at < it[3]; ++at) list(scalars, it[2], offset + (at * step), part(at), matrices);
        break;
      }
      case Op::OpTypeArray: {
        const std::uint64_t step = decoration(type, Decoration::ArrayStride).value_or(0);
        const std::uint64_t length = std::min<std::uint64_t>(number(it[3]), most_scalars + 2);
        for (std::uint64_t at = 0; at < length; ++at) list(scalars, it[2], offset + (at * step), part(at), matrices);
        break;
      }
      case Op::OpTypeStruct:
        for (std::uint32_t at = 0; at + 2 < it.size(); ++at) {
          list_member(scalars, type, at, it[at + 2], offset + decoration(type, Decoration::Offset, at).value_or(0),
                      name + '.' + name_of(type, at));
        }
        break;
      default: throw error("'" + name + "' is not made of numbers");
    }
  }

  struct measures {
    std::uint64_t size, alignment;
    [[nodiscard]] std::uint64_t after(std::uint64_t offset) const {
      return (offset + alignment - 1) / alignment * alignment;
    }
  };

  /// In the standard layout of storage buffers, which bounds what a type takes of shared memory.
  [[nodiscard]] measures measure(std::uint32_t type) const {
    const instruction it = definitions_.at(type);
    switch (opcode_of(it)) {
      case Op::OpTypeInt:
      case Op::OpTypeFloat: return {it[2] / 8, it[2] / 8};
      case Op::OpTypeVector: return {measure(it[2]).size * it[3], measure(it[2]).size * (it[3] == 2 ? 2 : 4)};
      case Op::OpTypeMatrix:
      case Op::OpTypeArray: {
        const measures each = measure(it[2]);
        const std::uint64_t length = opcode_of(it) == Op::OpTypeArray ? number(it[3]) : it[3];
        return {std::min<std::uint64_t>(each.after(each.size), UINT32_MAX) * length, each.alignment};
      }
      case Op::OpTypeStruct: {
        measures whole{0, 4};
        for (const std::uint32_t member : it.subspan(2)) {
          const measures each = measure(member);
          whole = {each.after(whole.size) + each.size, std::max(whole.alignment, each.alignment)};
        }
        return {whole.after(whole.size), whole.alignment};
      }
      default: return {4, 4};
    }
  }

  void read_variable(std::uint32_t variable, std::uint32_t type, spv::StorageClass where) {
    const instruction record = definitions_.at(type);
    const std::string name = name_of(variable).empty() ? name_of(type) : name_of(variable);
    const bool is_old_buffer = where == spv::StorageClass::Uniform && decoration(type, Decoration::BufferBlock);
    if (where == spv::StorageClass::StorageBuffer || is_old_buffer) {
      read_buffer(variable, type, name);
    } else if (where == spv::StorageClass::Uniform || where == spv::StorageClass::UniformConstant) {
      throw error(
          "'" + name +
          "' is a uniform buffer, an image or a sampler, but a step has only storage buffers and push constants");
    } else if (where == spv::StorageClass::Workgroup) {
      found.needs.shared_size = measure(type).after(found.needs.shared_size) + measure(type).size;
    } else if (where == spv::StorageClass::PushConstant) {
      if (!found.constants.empty()) throw error("it has two blocks of push constants");
      for (std::uint32_t at = 0; at + 2 < record.size(); ++at) {
        shader_constant& added =
            found.constants.emplace_back(name_of(type, at), decoration(type, Decoration::Offset, at).value_or(0));
        list_member(added.scalars, type, at, record[at + 2], 0, added.name);
      }
    }
  }

  void read_buffer(std::uint32_t variable, std::uint32_t type, const std::string& name) {
    const instruction record = definitions_.at(type);
    if (opcode_of(record) != Op::OpTypeStruct || record.size() != 3 ||
        opcode_of(definitions_.at(record[2])) != Op::OpTypeRuntimeArray ||
        decoration(type, Decoration::Offset, 0) != 0U) {
      throw error("buffer '" + name + "' must hold one array without a size, and nothing else");
    }
    const std::optional<std::uint32_t> binding = decoration(variable, Decoration::Binding);
    if (!binding || decoration(variable, Decoration::DescriptorSet) != 0U)
      throw error("buffer '" + name + "' must be in set 0");
    shader_buffer& added = found.buffers.emplace_back(name, *binding, written_.contains(variable),
                                                      decoration(record[2], Decoration::ArrayStride).value_or(0));
    list_member(added.element, type, 0, definitions_.at(record[2])[2], 0, name_of(type, 0) + "[]");
  }

  int entry_points_ = 0;
  std::vector<instruction> variables_;
  std::map<std::uint32_t, instruction> definitions_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::string> names_;
  std::map<std::tuple<std::uint32_t, std::uint32_t, Decoration>, std::uint32_t> decorations_;
  std::map<std::uint32_t, std::uint32_t> roots_;  // The variable that each pointer points into.
  std::set<std::uint32_t> written_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

shader_interface interface_of(std::span<const std::uint32_t> module) {
  require_valid(module);
  shader_interface found = interface_reader(module).found;
  found.has_loops = std::ranges::contains(spirv_module::instructions_of(module), Op::OpLoopMerge, opcode_of);
  return found;
}

}  // namespace sheen::detail
