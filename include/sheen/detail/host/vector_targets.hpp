// The instruction sets for which hot loops are compiled, whatever the user's flags, and chosen among at run time.
#pragma once

// Contraction is off, or one stage's product and the next one's sum would round once when fused and twice when not. The
// rest lets -O2 vectorise loops of any length, and stages with preconditions. No option that changes what arithmetic
// means can go here: GCC would then refuse to inline the stages.
#define SHEEN_HOT_LOOP gnu::flatten, gnu::optimize("fp-contract=off", "vect-cost-model=dynamic", "unswitch-loops")

#if defined(__x86_64__) && defined(__OPTIMIZE__) && !defined(__AVX512F__)

#define SHEEN_CHOOSES_VECTORS
#define SHEEN_AVX2 gnu::target("avx2")
#define SHEEN_AVX512 gnu::target("avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,prefer-vector-width=512")

#endif

namespace sheen::detail {

/// Of this processor: 512, 256 for AVX2, or else 128. `SHEEN_VECTOR_BITS` can lower it.
int vector_bits();

}  // namespace sheen::detail
