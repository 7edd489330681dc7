// Code and options that were not chosen for Sheen.
#include <gtest/gtest.h>

#include "language/compare.hpp"

#include "language/packages.hpp"
#include "language/standard.hpp"

namespace language_test {
namespace foreign {

struct counted {
  int copies = 0;
  counted() = default;
  counted(const counted& other) : copies(other.copies + 1) {}
};

counted returned() {
  counted local;
  return local;
}

[[= sheen::stage]] probe copies(probe p) {
  SAME(returned().copies);
  return p;
}

#ifdef __SIZEOF_FLOAT128__
// As Boost.Math writes its constants under GNU extensions. The second is just above the middle between two floats.
[[= sheen::stage]] probe wide_literals(probe p) {
  const auto narrowed = [](auto wide) { return static_cast<double>(wide); };
  SAME(narrowed(-0.1Q) * p.x), SAME(float(1.00000005960464477539062500000001Q));
  return p;
}
#endif

}  // namespace foreign

TEST(language, foreign) { EXPECT_EQ(differences<^^foreign>(), ""); }
TEST(language, packages) { EXPECT_EQ(differences<^^packages>(), ""); }
TEST(language, standard) { EXPECT_EQ(differences<^^standard>(), ""); }

}  // namespace language_test
