// Values, objects and statements.
#include <gtest/gtest.h>

#include "language/compare.hpp"

#include "language/aggregates.hpp"
#include "language/arithmetic.hpp"
#include "language/bytes.hpp"
#include "language/constants.hpp"
#include "language/control_flow.hpp"
#include "language/evaluation.hpp"
#include "language/idioms.hpp"
#include "language/lifetimes.hpp"
#include "language/macros.hpp"
#include "language/recursion.hpp"
#include "language/references.hpp"
#include "language/sequencing.hpp"
#include "language/types.hpp"

namespace language_test {

TEST(language, aggregates) { EXPECT_EQ(differences<^^aggregates>(), ""); }
TEST(language, arithmetic) { EXPECT_EQ(differences<^^arithmetic>(), ""); }
TEST(language, bytes) { EXPECT_EQ(differences<^^bytes>(), ""); }
TEST(language, constants) { EXPECT_EQ(differences<^^constants>(), ""); }
TEST(language, control_flow) { EXPECT_EQ(differences<^^control_flow>(), ""); }
TEST(language, evaluation) { EXPECT_EQ(differences<^^evaluation>(), ""); }
TEST(language, idioms) { EXPECT_EQ(differences<^^idioms>(), ""); }
TEST(language, lifetimes) { EXPECT_EQ(differences<^^lifetimes>(), ""); }
TEST(language, macros) { EXPECT_EQ(differences<^^macros>(), ""); }
TEST(language, recursion) { EXPECT_EQ(differences<^^recursion>(), ""); }
TEST(language, references) { EXPECT_EQ(differences<^^references>(), ""); }
TEST(language, sequencing) { EXPECT_EQ(differences<^^sequencing>(), ""); }
TEST(language, types) { EXPECT_EQ(differences<^^types>(), ""); }

}  // namespace language_test
