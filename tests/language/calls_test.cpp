// Which function or object a name means.
#include <gtest/gtest.h>

#include "language/compare.hpp"

#include "language/enclosing.hpp"
#include "language/names.hpp"
#include "language/overloading.hpp"
#include "language/scalar_functions.hpp"
#include "language/visibility.hpp"

// Last, since its <math.h> changes what the names in the others mean.
#include "language/text.hpp"

namespace language_test {

TEST(language, enclosing) { EXPECT_EQ(enclosing::in_function() + enclosing::in_template<8>(), ""); }
TEST(language, nesting) { EXPECT_EQ(enclosing::nesting<float>()(std::integral_constant<int, 8>()), ""); }
TEST(language, names) { EXPECT_EQ(differences<^^names>(), ""); }
TEST(language, overloading) { EXPECT_EQ(differences<^^overloading>(), ""); }
TEST(language, scalar_functions) { EXPECT_EQ(differences<^^scalar_functions>(), ""); }
TEST(language, text) { EXPECT_EQ(differences<^^text>(), ""); }
TEST(language, visibility) { EXPECT_EQ(differences<^^visibility>(), ""); }

}  // namespace language_test
