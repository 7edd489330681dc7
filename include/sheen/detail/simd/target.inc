// All the code for one instruction set, which the macros of targets.hpp describe.

namespace sheen::detail::simd::SHEEN_TARGET {

#include <sheen/detail/simd/vectors.inc>

#include <sheen/detail/simd/instructions.inc>

#include <sheen/detail/simd/expansion.inc>

}  // namespace sheen::detail::simd::SHEEN_TARGET

#undef SHEEN_TARGET
#undef SHEEN_VECTOR_SIZE
#undef SHEEN_SHUFFLES_BYTES
