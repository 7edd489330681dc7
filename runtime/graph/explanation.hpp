// What a run of a chain would do, and how that is put to a reader.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <sheen/detail/runtime/operation.hpp>
#include <sheen/detail/runtime/shape.hpp>

namespace sheen::detail {

/// An array, a host function, or all the launches of one kernel that have the same extents.
struct explained_node {
  std::string name;
  shape extents;  ///< Of what it gives.
  std::size_t element_size = 0;
  std::vector<std::pair<shape, std::size_t>> further_outputs = {};  ///< The same of each.
  std::set<std::size_t> sources = {};

  const kernel_entry* kernel = nullptr;
  std::uint64_t launches = 0, bytes_read = 0, bytes_written = 0;
  std::uint64_t kept_in_cache = 0;  ///< The launches whose output went to the next kernel a band at a time.
  bool has_planes = false;
  bool exceeds_memory = false;
  bool recomputes = false;
};

struct explained_run {
  std::string device;
  bool is_cpu = false;
  bool has_vectors = false;  ///< It runs vector programs.
  std::vector<explained_node> nodes = {};
  std::set<std::string> assumptions = {};
};

std::string as_text(const explained_run& run);
std::string as_graphviz(const explained_run& run);

}  // namespace sheen::detail
