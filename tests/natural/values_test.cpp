// One translation unit, so that the kernels share their front end.
#include "accumulators.hpp"
#include "arrays.hpp"
#include "captures.hpp"
#include "loops.hpp"
