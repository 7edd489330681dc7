// A record in the first format, as version 0.1.0 wrote them. The test also makes its module invalid, which the
// generator never would.
#include <sheen/abi/kernel_record.hpp>

/// Each list ends in a spare entry.
struct record {
  sheen::kernel_abi::record_mark mark;
  std::uint32_t counts[6];  ///< Of parameters, features, checks, prints, words and letters.
  std::uint32_t numbers[18];
  std::uint32_t parameters[2][7]{}, features[3]{}, checks[6]{}, prints[4]{};
  std::uint32_t words[36];
  char text[6];
};

constexpr std::uint32_t bound = 5;

extern const record kernel;
const record kernel{.mark = {.format = 1, .size = sizeof(record), .size_complement = ~std::uint32_t{sizeof(record)}},
                    .counts = {1, 0, 0, 0, 35, 5},
                    .numbers = {0, 5, 3},
                    // clang-format off
                    .words = {0x07230203, 0x10500, 0, bound, 0,
                              0x20011, 1,                    // OpCapability Shader
                              0x3000e, 0, 1,                 // OpMemoryModel Logical GLSL450
                              0x5000f, 5, 1, 0x6e69616d, 0,  // OpEntryPoint GLCompute %1 "main"
                              0x60010, 1, 17, 1, 1, 1,       // OpExecutionMode %1 LocalSize 1 1 1
                              0x20013, 2,                    // %2 = OpTypeVoid
                              0x30021, 3, 2,                 // %3 = OpTypeFunction %2
                              0x50036, 2, 1, 0, 3,           // %1 = OpFunction %2 None %3
                              0x200f8, 4,                    // %4 = OpLabel
                              0x100fd,                       // OpReturn
                              0x10038},                      // OpFunctionEnd
                    // clang-format on
                    .text = "first"};
