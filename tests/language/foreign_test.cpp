// Code and options that were not chosen for Sheen.
#include <gtest/gtest.h>

#include <glm/glm.hpp>

#include "language/compare.hpp"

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

[[= sheen::stage]] probe vectors_and_copies(probe p) {
  const glm::vec3 first(p.x, p.y, 1);
  const glm::vec3 second = glm::cross(first, glm::vec3(0, 1, 0)) * 0.5f;
  SAME(second.x), SAME(glm::dot(first, second));
  SAME(returned().copies);
  return p;
}

}  // namespace foreign

TEST(language, foreign) { EXPECT_EQ(differences<^^foreign>(), ""); }

}  // namespace language_test
