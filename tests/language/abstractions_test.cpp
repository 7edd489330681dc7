// Classes, templates and lambdas.
#include <gtest/gtest.h>

#include "language/compare.hpp"

#include "language/classes.hpp"
#include "language/elision.hpp"
#include "language/lambdas.hpp"
#include "language/operators.hpp"
#include "language/substitution.hpp"
#include "language/templates.hpp"
#include "language/views.hpp"

namespace language_test {

TEST(language, classes) { EXPECT_EQ(differences<^^classes>(), ""); }
TEST(language, elision) { EXPECT_EQ(differences<^^elision>(), ""); }
TEST(language, lambdas) { EXPECT_EQ(differences<^^lambdas>(), ""); }
TEST(language, operators) { EXPECT_EQ(differences<^^operators>(), ""); }
TEST(language, substitution) { EXPECT_EQ(differences<^^substitution>(), ""); }
TEST(language, templates) { EXPECT_EQ(differences<^^templates>(), ""); }
TEST(language, views) { EXPECT_EQ(differences<^^views>(), ""); }

}  // namespace language_test
