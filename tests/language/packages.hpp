// Public libraries as their packages have them, in their default set-up.
#pragma once

#include <Eigen/Core>
#include <boost/random/taus88.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <glm/glm.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "language/probe.hpp"

namespace language_test::packages {

[[= sheen::stage]] inline probe with_glm(probe p) {
  const glm::vec3 first(p.x, p.y, 1);
  const glm::vec3 second = glm::cross(first, glm::vec3(0, 1, 0)) * 0.5f;
  SAME(second.x), SAME(glm::dot(first, second)), SAME(glm::max(first, second)[p.n % 3]), NEAR(glm::normalize(first).y);
  SAME(glm::determinant(glm::mat2(p.x, 1, 2, p.y)));
  return p;
}

[[= sheen::stage]] inline probe with_eigen(probe p) {
  const Eigen::Vector4f packed(p.x, p.y, 1, float(p.a));
  SAME((2.0f * packed + packed).dot(packed));
  return p;
}

[[= sheen::stage]] inline probe with_xxhash(probe p) {
  const std::uint64_t words[] = {p.w, p.u, 3};
  SAME(XXH32(words, 15 + p.n, p.u)), SAME(XXH3_64bits(words, 12));
  return p;
}

[[= sheen::stage]] inline probe with_boost_random(probe p) {
  boost::random::taus88 engine(p.u);
  SAME(engine()), SAME(boost::random::uniform_int_distribution<int>(p.a, 200)(engine));
  return p;
}

}  // namespace language_test::packages
