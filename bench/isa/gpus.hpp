// What the instrument knows of each of Mesa's drivers.
#pragma once

#include <array>
#include <string_view>

namespace bench::isa {

/// Regular expressions for the lines of a listing.
struct assembly_syntax {
  const char* label = nullptr;                   ///< It captures the name. Null if the listing is not read.
  const char* instruction = nullptr;             ///< It captures the operation.
  const char* jump = nullptr;                    ///< It captures the label, or nothing for the end.
  const char* always = nullptr;                  ///< Of the jumps.
  const char *load = nullptr, *store = nullptr;  ///< They capture the width.
};

struct gpu {
  std::string_view name;

  // The names of the driver's statistics.
  std::string_view registers, occupancy;
  std::array<std::string_view, 2> spills;

  assembly_syntax syntax = {};
};

inline constexpr std::array gpus{
    gpu{"amd",
        "VGPRs",
        "Subgroups per SIMD",
        {"Spilled VGPRs", "Scratch size"},
        {R"(^(BB\d+):)", R"(^\t(\w+))", R"(s_c?branch\w* (BB\d+)|s_endpgm)", "s_branch|s_endpgm",
         R"(global_load_(?:d16_(?:hi_)?)?[biu](\d+))", R"(global_store_(?:d16_hi_)?b(\d+))"}},
    gpu{"nvidia",
        "Number of GPRs",
        "Max warps/SM",
        {"Spills to memory", "SLM size"},
        {R"(^block\S* \d+ (L\d+))", R"(^(?:[^=]*= |\S* +)([a-z][\w.]*).*// delay)", R"( bra \S+ (L\d+)| exit )",
         R"(^ +(bra pT|exit) )", R"( ld\.global\S*\.[biu](\d+) )", R"( st\.global\S*\.[biu](\d+) )"}},
    gpu{"intel",
        "Max live registers",
        "Max dispatch width",
        {"Spills", "Scratch Memory Size"},
        {R"(^(L\d+):)", R"(([\w.]+) \(\d+(\|M\d+)?\) )",
         R"( (?:(?:if|else) .*jip:|(?:break|cont) .*uip:|(?:while|jmpi) .* )(L\d+))",
         R"(^(\(W\))? +(else|break|cont|jmpi) )", R"(a64_untyped_read:([xyzw]+))", R"(a64_untyped_write:([xyzw]+))"}},
    gpu{"adreno", "Registers used", "Max Waves Per Core", {"STP Count"}},
    gpu{"apple", "GPRs", "Threads", {"Spills", "Scratch"}}};

}  // namespace bench::isa
