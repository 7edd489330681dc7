// clang-format off
#include "vectors/control.hpp"
#include "vectors/memory.hpp"
#include "vectors/groups.hpp"
#include "vectors/fast_math.hpp"
#include "vectors/explanations.hpp"
