// A chain's kernel, for a build that keeps its IR.
#include <sheen/step.hpp>

[[= sheen::stage]] float halve(float x) { return x * 0.5F; }

sheen::array<float> quarter(const sheen::array<float>& values) {
  return (values | sheen::step<halve>() | sheen::step<halve>()).run();
}
