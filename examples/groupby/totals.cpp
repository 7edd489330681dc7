#include "groupby/totals.hpp"

#include <sheen/sheen.hpp>

namespace examples::groupby {

struct tally {
  std::int64_t total, rows;
};

sheen::array<group> top_groups(const sheen::array<int>& keys, const sheen::array<std::int64_t>& amounts, int key_count,
                               int count, const sheen::device& device) {
  const auto add = [](int key, std::int64_t amount, sheen::sums<tally> groups) { groups[key] += {amount, 1}; };
  const auto label = [](sheen::index<1> key, tally sum) { return group{sum.total, int(sum.rows), key}; };
  return (sheen::zip(keys, amounts) | sheen::step(add).over(key_count) | sheen::map(label) |
          sheen::top_k(count, &group::total))
      .run(device);
}

}  // namespace examples::groupby
