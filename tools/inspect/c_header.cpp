#include "inspect/c_header.hpp"

#include <format>
#include <set>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "inspect/listing.hpp"
#include "inspect/names.hpp"

namespace sheen::inspect {
namespace {

// The numbers are those of kernel_description.hpp. Any change here is a new `export_format`.
constexpr std::string_view shared_types = R"(
enum { sheen_export_output, sheen_export_input, sheen_export_view, sheen_export_value };

enum {
  sheen_export_int64 = 1,
  sheen_export_float64 = 2,
  sheen_export_subgroups = 4,
  sheen_export_int64_atomics = 8,
  sheen_export_shared_int64_atomics = 16
};

typedef struct sheen_export_parameter {
  const char* name;
  uint32_t kind;   /* An array is a 64-bit address and then `rank` 32-bit extents. A value is its bytes. */
  uint32_t offset; /* In the argument block. */
  uint32_t size;   /* Of the value, or of one element. */
  uint32_t rank;
  uint32_t is_planar;
} sheen_export_parameter;

typedef struct sheen_export_kernel {
  const char* name;
  const uint32_t* words;
  const sheen_export_parameter* parameters;
  uint32_t word_count;
  uint32_t parameter_count;
  uint32_t convention;
  uint32_t block_size; /* Up to 128 bytes, the block is the push constants. Else they hold its address. */
  uint32_t group_size;
  uint32_t elements_per_invocation;
  uint32_t is_workgroup_kernel;
  uint32_t shared_size;
  uint32_t shared_size_per_subgroup;
  uint32_t features; /* The bits above. */
  uint32_t exact_floats;
  uint32_t report_offset; /* Of the report's address in the block, unless `report_size` is zero. */
  uint32_t report_size;
} sheen_export_kernel;
)";

// Apart from the others, so that a header which lacks these can be included beside one that has them.
constexpr std::string_view detail_types = R"(
#ifndef SHEEN_EXPORT_RECONVERGENCE
#define SHEEN_EXPORT_RECONVERGENCE
enum { sheen_export_reconvergence = 32 };
#endif

#ifndef SHEEN_EXPORT_DETAILS
#define SHEEN_EXPORT_DETAILS

/* What specialisation constants 2 and 3 may be set to. */
typedef struct sheen_export_shapes {
  uint32_t long_stretch;
  uint32_t has_strips;
  uint32_t has_rows;
} sheen_export_shapes;

/* The buffer that a module of convention 4 needs. */
typedef struct sheen_export_tables {
  const uint32_t* words;
  uint32_t word_count;
  uint32_t offset; /* Of its address in the argument block. */
} sheen_export_tables;

typedef struct sheen_export_details {
  sheen_export_shapes shapes;
  sheen_export_tables tables;
} sheen_export_details;

#endif
)";

/// A question mark could start a trigraph.
std::string c_string(std::string_view text) {
  std::string made = "\"";
  for (const unsigned char each : text) {
    const bool is_plain = each >= ' ' && each <= '~' && each != '"' && each != '\\' && each != '?';
    made += is_plain ? std::string(1, static_cast<char>(each)) : std::format("\\{:03o}", each);
  }
  return made + '"';
}

class header_writer {
 public:
  explicit header_writer(const std::string& prefix) : prefix_(prefix) {}

  std::string write(std::span<const found_kernel> kernels) {
    text_ = std::format(
        "/* Written by sheen-inspect. Sheen's calling convention says how to dispatch these modules. */\n"
        "#ifndef SHEEN_EXPORT_{0}_H\n#define SHEEN_EXPORT_{0}_H\n\n#include <stdint.h>\n\n"
        "#ifndef SHEEN_EXPORT_FORMAT\n#define SHEEN_EXPORT_FORMAT {1}\n{2}\n#elif SHEEN_EXPORT_FORMAT != {1}\n"
        "#error \"{0}.h has another export format than an earlier header: export both with one Sheen\"\n#endif\n",
        prefix_, export_format, shared_types);
    text_ += detail_types;
    std::string table;
    std::string details;
    for (const found_kernel& kernel : kernels) {
      table += std::format("  &{},\n", write_kernel(kernel));
      details += std::format("  &{},\n", write_details(kernel));
    }
    text_ += std::format("\nenum {{ {} = {} }};\nstatic const sheen_export_kernel* const {}[] = {{\n{}}};\n",
                         declare("kernel_count"), kernels.size(), declare("kernels"), table);
    text_ += std::format("static const sheen_export_details* const {}[] = {{\n{}}};\n\n#endif\n", declare("details"),
                         details);
    return text_;
  }

 private:
  std::string declare(const std::string& name) {
    std::string whole = prefix_ + '_' + name;
    if (!declared_.insert(whole).second) {
      throw std::runtime_error(std::format("the C header would define '{}' twice; rename the stage", whole));
    }
    return whole;
  }

  std::string write_words(const std::string& identifier, std::span<const std::uint32_t> words) {
    const std::string name = declare(identifier);
    text_ += std::format("\nstatic const uint32_t {}[] = {{", name);
    for (std::size_t i = 0; i < words.size(); ++i) {
      text_ += std::format("{}0x{:08x},", i % 8 == 0 ? "\n  " : " ", words[i]);
    }
    text_ += "\n};\n";
    return name;
  }

  /// As constants, and as a table.
  std::string write_parameters(const found_kernel& kernel) {
    std::vector<std::string> names;
    for (const kernel_abi::kernel_parameter& each : kernel.parameters) names.emplace_back(each.name);
    names = distinct_identifiers(names);
    text_ += "\nenum {\n";
    for (std::size_t i = 0; i < names.size(); ++i) {
      text_ += std::format("  {} = {},\n", declare(kernel.identifier + "_offset_of_" + names[i]),
                           kernel.parameters[i].offset);
    }
    text_ += std::format("  {} = {}\n}};\n", declare(kernel.identifier + "_block_size"), kernel.block_size);

    const std::string name = declare(kernel.identifier + "_parameters");
    text_ += std::format("\nstatic const sheen_export_parameter {}[] = {{\n", name);
    for (const kernel_abi::kernel_parameter& each : kernel.parameters) {
      text_ += std::format("  {{{}, sheen_export_{}, {}, {}, {}, {:d}}},\n", c_string(each.name), name_of(each.kind),
                           each.offset, each.size, each.rank, each.is_planar);
    }
    text_ += "};\n";
    return name;
  }

  std::string write_kernel(const found_kernel& kernel) {
    const std::string words = write_words(kernel.identifier + "_words", kernel.words);
    const std::string parameters = write_parameters(kernel);
    std::string features;
    for (const kernel_abi::feature_use& use : kernel.features) {
      features += std::format("{}sheen_export_{}", features.empty() ? "" : " | ", name_of(use.feature));
    }
    const std::string name = declare(kernel.identifier + "_kernel");
    text_ += std::format("\nstatic const sheen_export_kernel {} = {{\n  {}, {}, {},\n", name, c_string(kernel.name),
                         words, parameters);
    text_ +=
        std::format("  {}, {}, {}, {}, {}, {}, {:d}, {}, {}, {}, {:d}, {}, {}\n}};\n", kernel.words.size(),
                    kernel.parameters.size(), kernel.convention, kernel.block_size, kernel.group_size,
                    kernel.elements_per_invocation, kernel.workgroup.is_workgroup_kernel, kernel.workgroup.shared_size,
                    kernel.workgroup.shared_size_per_subgroup, features.empty() ? "0" : features, kernel.exact_floats,
                    kernel.report.offset, kernel.report.size());
    return name;
  }

  std::string write_details(const found_kernel& kernel) {
    const auto& [tables, offset] = kernel.tables;
    const std::string words = tables.empty() ? "0" : write_words(kernel.identifier + "_tables", tables);
    const std::string name = declare(kernel.identifier + "_details");
    text_ += std::format("\nstatic const sheen_export_details {} = {{{{{}, {:d}, {:d}}}, {{{}, {}, {}}}}};\n", name,
                         kernel.shapes.long_stretch, kernel.shapes.has_strips, kernel.shapes.has_rows, words,
                         tables.size(), offset);
    return name;
  }

  const std::string& prefix_;
  std::string text_;
  std::set<std::string> declared_;
};

}  // namespace

std::string c_header_for(std::span<const found_kernel> kernels, const std::string& prefix) {
  return header_writer(prefix).write(kernels);
}

}  // namespace sheen::inspect
