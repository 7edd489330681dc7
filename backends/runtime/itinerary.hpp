// What a run of a chain would do, and how that is put to a reader.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include <sheen/detail/operation.hpp>
#include <sheen/detail/shape.hpp>

namespace sheen::detail {

/// An array, a host function, or all the launches of one kernel that have the same extents.
struct waypoint {
  std::string name;
  shape extents;  ///< Of what it gives.
  std::size_t element_size = 0;
  std::set<std::size_t> sources = {};

  const kernel_entry* kernel = nullptr;
  std::uint64_t launches = 0, bytes_read = 0, bytes_written = 0;
  std::uint64_t kept_in_cache = 0;  ///< The launches whose output went to the next kernel a band at a time.
  bool has_planes = false;
  bool exceeds_memory = false;
  bool could_be_recomputed = false;
};

struct itinerary {
  std::string device;
  bool is_cpu = false;
  std::vector<waypoint> waypoints = {};
  std::set<std::string> assumptions = {};
};

std::string as_text(const itinerary& run);
std::string as_graphviz(const itinerary& run);

}  // namespace sheen::detail
