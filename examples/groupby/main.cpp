#include <cstdio>
#include <exception>

#include "common/files.hpp"
#include "common/options.hpp"
#include "groupby/table.hpp"
#include "groupby/totals.hpp"

int main(int argc, char** argv) try {
  using namespace examples;
  const auto options = parse_groupby_options(argc, argv);
  const auto device = options.open_device();
  const groupby::table rows = parse_text(
      options.input, [&](std::string_view text) { return groupby::parse_table(text, options.key, options.amount); });

  const auto top = groupby::top_groups(sheen::array<int>(rows.keys), sheen::array<std::int64_t>(rows.amounts),
                                       int(rows.names.size()), options.count, device);
  std::printf("%20s %10s  %s\n", options.amount.c_str(), "rows", options.key.c_str());
  for (const groupby::group& each : top.host())
    std::printf("%20s %10d  %s\n", rows.text_of(each.total).c_str(), each.rows, rows.names[each.key].c_str());
  std::printf("%zu rows in %zu groups, on %s\n", rows.keys.size(), rows.names.size(), device.name().c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "groupby: %s\n", error.what());
  return 1;
}
