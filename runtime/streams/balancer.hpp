// Decides which of several processors takes each item of a stream, from the times that they took for earlier ones.
//
// Giving each free processor the next item would not do. Results leave in order and only so many items are under way,
// so a processor that is far slower than the rest would hold them all up. Instead, each waiting item is planned for the
// processor that would finish it first.
#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace sheen::detail {

/// An item is known by its bytes. Times are seconds on any steady clock.
class balancer {
 public:
  /// A processor has one item to work on and one that waits, so that it need not idle while the host catches up.
  static constexpr std::size_t slots = 2;

  /// The items that may be under way for each processor. A slow one helps only if the others can go on meanwhile.
  static constexpr std::size_t window = 8;

  explicit balancer(std::size_t processors) : processors_(processors) {}

  /// For each waiting item, in the source's order, the processor that starts it now. If none has anything to do, the
  /// first item is always started.
  [[nodiscard]] std::vector<std::optional<std::size_t>> assign(std::span<const std::size_t> waiting, double now);

  void finished(std::size_t processor, std::size_t bytes, double now);

 private:
  static constexpr double unknown = std::numeric_limits<double>::infinity();

  struct estimate {
    double seconds_a_byte = unknown;
    double last_given = 0;
  };

  struct record {
    /// A class for each factor of four, since a GPU may be the faster for large items and the slower for small ones.
    std::array<estimate, 32> sizes;
    std::vector<std::size_t> under_way;
    double busy_since = 0;  ///< Or since it last finished an item, if that is later.
    bool is_warm = false;

    [[nodiscard]] double seconds_for(std::size_t bytes) const;
    [[nodiscard]] bool needs_trial(std::size_t bytes, double now) const;
    void start(std::size_t bytes, double now);
  };

  std::vector<record> processors_;
};

}  // namespace sheen::detail
