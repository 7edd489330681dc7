#include "language/compare.hpp"

#include <random>
#include <set>
#include <sstream>

namespace language_test {
namespace {

/// Edge values first, then random ones.
std::vector<probe> inputs() {
  constexpr int integers[] = {0, 1, -1, 2, -7, 100, -100, 64};
  constexpr std::uint32_t words[] = {0, 1, 0xFFFFFFFF, 0x80000000, 0x7FFFFFFF, 0x80, 0xFF, 0x8000, 0xFFFF, 0x1000001};
  constexpr float reals[] = {0.0f, 0.5f, -0.0f, -1.5f, 2.5f, 1.0f, -0.5f, 0.49999997f, 50.0f};
  std::mt19937_64 random(1);
  std::vector<probe> all(48);
  for (std::size_t i = 0; probe& p : all) {
    const auto integer = [&] { return int(random() % 201) - 100; };
    const auto real = [&] { return float(int(random() % 100001) - 50000) / 1000; };
    p.a = i < 16 ? integers[i % 8] : integer();
    p.b = i < 16 ? integers[(i + i / 8 * 3) % 8] : integer();
    p.n = int(i * 5 % 8);
    p.u = i < 10 ? words[i] : std::uint32_t(random());
    p.x = i < 18 ? reals[i % 9] : real();
    p.y = i < 9 ? reals[i] : real();
    p.w = i < 10 ? std::uint64_t(words[i]) << 32 | words[i * 6 % 10] : random();
    if (p.b == 0) p.b = 3;
    if (p.y == 0) p.y = 3;
    p.wanted = -1;
    ++i;
  }
  return all;
}

template <class Real> bool within(Real got, Real want, int ulps) {
  for (int i = 0; i < ulps; ++i) got = std::nextafter(got, want);
  return got == want;
}

bool agree(const probe& got, const probe& want) {
  if (got.count != want.count || got.line != want.line || got.type != want.type) return false;
  if (got.bits == want.bits || want.ulps == 0) return got.bits == want.bits;
  const auto from = std::bit_cast<double>(got.bits), to = std::bit_cast<double>(want.bits);
  return want.type == 204 ? within(float(from), float(to), want.ulps) : within(from, to, want.ulps);
}

std::ostream& operator<<(std::ostream& out, const probe& p) {
  if (p.type > 200) {
    out << std::bit_cast<double>(p.bits) << " (float";
  } else if (p.type > 100) {
    out << std::int64_t(p.bits) << " (int";
  } else {
    out << p.bits << " (uint";
  }
  return out << p.type % 100 * 8 << ", line " << p.line << ", of " << p.count << " assertions)";
}

}  // namespace

std::string differences(std::string_view name, on_host host, on_device device) try {
  static const sheen::device devices[] = {sheen::device::open("vulkan"), sheen::device::open("cpu")};
  std::vector<probe> probes;
  for (probe p : inputs()) {
    for (const int count = host(p).count; ++p.wanted < count;) probes.push_back(p);
  }
  if (probes.empty()) return std::string(name) + " asserts nothing\n";

  std::ostringstream report;
  report.precision(17);
  std::set<int> reported;
  for (const sheen::device& tested : devices) {
    const sheen::array<probe> results = device(sheen::array<probe>(probes), tested);
    for (const probe* got = results.host().data(); const probe& p : probes) {
      if (const probe want = host(p); !agree(*got, want) && reported.insert(want.line).second) {
        report << name << ": " << tested.info().name << " " << *got << ", host " << want << ", for a=" << p.a
               << " b=" << p.b << " n=" << p.n << " u=" << p.u << " x=" << p.x << " y=" << p.y << " w=" << p.w << "\n";
      }
      ++got;
    }
  }
  return report.str();
} catch (const std::exception& failure) {
  return std::string(name) + ": " + failure.what() + "\n";
}

}  // namespace language_test
