// Which function or object a name means.
#include "language/compare.hpp"

#include "language/enclosing.hpp"
#include "language/names.hpp"
#include "language/overloading.hpp"
#include "language/scalar_functions.hpp"
#include "language/visibility.hpp"

// Last, because the generator must assume that a header which it cannot read may declare anything.
#include <gtest/gtest.h>

namespace language_test {

TEST(language, enclosing) { EXPECT_EQ(enclosing::in_function() + enclosing::in_template<8>(), ""); }
TEST(language, names) { EXPECT_EQ(differences<^^names>(), ""); }
TEST(language, overloading) { EXPECT_EQ(differences<^^overloading>(), ""); }
TEST(language, scalar_functions) { EXPECT_EQ(differences<^^scalar_functions>(), ""); }
TEST(language, visibility) { EXPECT_EQ(differences<^^visibility>(), ""); }

}  // namespace language_test
