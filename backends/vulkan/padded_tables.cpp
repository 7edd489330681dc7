#include "vulkan/padded_tables.hpp"

#include "vulkan/declaring_rewriter.hpp"

namespace sheen::detail::vulkan {
namespace {

class table_rewriter : public declaring_rewriter {
 public:
  explicit table_rewriter(std::span<const std::uint32_t> module) : declaring_rewriter(module) {
    constexpr std::uint32_t fewest_words = 16;
    rewrite([&](instruction it) {
      if (spirv_module::opcode_of(it) != OpVariable || it.size() != 5 || it[3] != number(spv::StorageClass::Private))
        return false;
      const instruction contents = definitions.at(it[4]);
      if (spirv_module::opcode_of(contents) != OpConstantComposite || contents.size() >= 3 + fewest_words) return false;
      const std::uint32_t array = type(OpTypeArray, word_type(), constant(fewest_words));
      std::vector<std::uint32_t> padded{array, new_id()};
      padded.append_range(contents.subspan(3));
      padded.resize(2 + fewest_words, constant(0));
      declare(OpConstantComposite, padded);
      declare(OpVariable, std::array{type(OpTypePointer, spv::StorageClass::Private, array), it[2], it[3], padded[1]});
      return true;
    });
  }
};

}  // namespace

std::vector<std::uint32_t> with_padded_tables(std::span<const std::uint32_t> module) {
  return table_rewriter(module).words;
}

}  // namespace sheen::detail::vulkan
