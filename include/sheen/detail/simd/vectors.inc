// What instructions do to one register, in GCC's portable vectors. targets.hpp includes this once for each instruction
// set. Only what those vectors cannot say, or say slowly, names the processor's own operations.

inline constexpr int vector_size = SHEEN_VECTOR_SIZE;

template <class T, int Count> struct vector_type {
  using type [[gnu::vector_size(Count * sizeof(T))]] = T;
};
template <class T, int Count> using vector = vector_type<T, Count>::type;

template <class V> using lane_of = std::remove_cvref_t<decltype(V{}[0])>;
template <class V> inline constexpr int width_of = sizeof(V) / sizeof(lane_of<V>);
template <class V> using naturals = vector<natural<lane_of<V>>, width_of<V>>;
template <class V> using integers = vector<integer<lane_of<V>>, width_of<V>>;

template <class V> SHEEN_INLINE V get(const void* from, int part = 0) {
  return static_cast<const loose<V>*>(from)[part].value;
}
template <class V> SHEEN_INLINE void put(void* to, int part, V given) {
  static_cast<loose<V>*>(to)[part].value = given;
}

/// Unlike adding it to zeros, this keeps a negative zero.
template <class V> SHEEN_INLINE V broadcast(lane_of<V> given) {
  return V(naturals<V>{} + __builtin_bit_cast(natural<lane_of<V>>, given));
}

template <class V, int... Lanes> SHEEN_INLINE V lane_numbers(std::integer_sequence<int, Lanes...> /*all*/) {
  return V{Lanes...};
}

/// Lane `i` of the result is lane `Pattern(i)` of `a` and `b` in turn.
template <auto Pattern, class V, int... Lanes>
SHEEN_INLINE auto shuffled(V a, V b, std::integer_sequence<int, Lanes...> /*all*/) {
  return __builtin_shufflevector(a, b, Pattern(Lanes)...);
}
template <shuffle_kind Kind, int Which = 0, class V> SHEEN_INLINE V shuffle(V a, V b) {
  return shuffled<pattern{Kind, width_of<V>, 16 / sizeof(lane_of<V>), Which}>(a, b, indices<width_of<V>>());
}
template <class V> SHEEN_INLINE auto joined(V low, V high) {
  return shuffled<pattern{shuffle_kind::run}>(low, high, indices<2 * width_of<V>>());
}
/// Two registers as one of a type that is half as wide.
template <class To, class V> SHEEN_INLINE To narrowed(V low, V high) {
  using half = vector<lane_of<To>, width_of<V>>;
  if constexpr (is_real<lane_of<To>> || is_real<lane_of<V>>)
    return joined(__builtin_convertvector(low, half), __builtin_convertvector(high, half));
  else
    return shuffled<pattern{shuffle_kind::unzip, width_of<To>, width_of<To>}>(To(low), To(high),
                                                                              indices<width_of<To>>());
}
template <int First, int Count, class V> SHEEN_INLINE auto run_of(V whole) {
  return shuffled<pattern{shuffle_kind::run, 0, 0, First}>(whole, whole, indices<Count>());
}

/// A bit for each lane of a condition of 32-bit lanes.
template <class V> SHEEN_INLINE unsigned bits_of(V condition) {
#ifdef __x86_64__
  if constexpr (sizeof(V) == 64)
    return __builtin_ia32_cvtd2mask512(integers<V>(condition));
  else if constexpr (sizeof(V) == 32)
    return __builtin_ia32_movmskps256(vector<float, 8>(condition));
  else
    return __builtin_ia32_movmskps(vector<float, 4>(condition));
#else
  return vaddvq_u32(condition & V{1, 2, 4, 8});
#endif
}

template <opcode Code, class V> SHEEN_INLINE V lane_by_lane(V a, V b, V c) {
  for (int i = 0; i < width_of<V>; ++i) {
    if constexpr (is_real<lane_of<V>>)
      a[i] = of_real<Code>(a[i], b[i], c[i]);
    else
      a[i] = of_integer<Code>(a[i], b[i]);
  }
  return a;
}

/// A root, a rounding, or a product with a sum.
template <opcode Code, class V> SHEEN_INLINE V native(V a, V b, V c) {
  using enum opcode;
  constexpr bool is_single = sizeof(lane_of<V>) == 4;
#ifdef __x86_64__
  constexpr int quiet = 8,
                mode = quiet + (Code == floor      ? 1
                                : Code == ceiling  ? 2
                                : Code == truncate ? 3
                                                   : 0),
                as_set = 4;
  if constexpr (Code == root) {
    if constexpr (sizeof(V) == 64 && is_single)
      return __builtin_ia32_sqrtps512_mask(a, a, 0xFFFF, as_set);
    else if constexpr (sizeof(V) == 64)
      return __builtin_ia32_sqrtpd512_mask(a, a, 0xFF, as_set);
    else if constexpr (sizeof(V) == 32 && is_single)
      return __builtin_ia32_sqrtps256(a);
    else if constexpr (sizeof(V) == 32)
      return __builtin_ia32_sqrtpd256(a);
    else if constexpr (is_single)
      return __builtin_ia32_sqrtps(a);
    else
      return __builtin_ia32_sqrtpd(a);
  } else if constexpr (vector_size == 16) {
    if constexpr (Code == multiply_add)
      return (a * b) + c;
    else
      return lane_by_lane<Code>(a, b, c);
  } else if constexpr (Code >= multiply_add) {
    if constexpr (sizeof(V) == 64 && is_single)
      return __builtin_ia32_vfmaddps512_mask(a, b, c, 0xFFFF, as_set);
    else if constexpr (sizeof(V) == 64)
      return __builtin_ia32_vfmaddpd512_mask(a, b, c, 0xFF, as_set);
    else if constexpr (sizeof(V) == 32 && is_single)
      return __builtin_ia32_vfmaddps256(a, b, c);
    else if constexpr (sizeof(V) == 32)
      return __builtin_ia32_vfmaddpd256(a, b, c);
    else
      return __builtin_ia32_vfmaddps(a, b, c);
  } else {
    if constexpr (sizeof(V) == 64 && is_single)
      return __builtin_ia32_rndscaleps_mask(a, mode, a, 0xFFFF, as_set);
    else if constexpr (sizeof(V) == 64)
      return __builtin_ia32_rndscalepd_mask(a, mode, a, 0xFF, as_set);
    else if constexpr (sizeof(V) == 32 && is_single)
      return __builtin_ia32_roundps256(a, mode);
    else if constexpr (sizeof(V) == 32)
      return __builtin_ia32_roundpd256(a, mode);
    else
      return __builtin_ia32_roundps(a, mode);
  }
#else
  if constexpr (is_single)
    return Code == root       ? vsqrtq_f32(a)
           : Code == floor    ? vrndmq_f32(a)
           : Code == ceiling  ? vrndpq_f32(a)
           : Code == truncate ? vrndq_f32(a)
           : Code == round    ? vrndnq_f32(a)
                              : vfmaq_f32(c, a, b);
  else
    return Code == root       ? vsqrtq_f64(a)
           : Code == floor    ? vrndmq_f64(a)
           : Code == ceiling  ? vrndpq_f64(a)
           : Code == truncate ? vrndq_f64(a)
           : Code == round    ? vrndnq_f64(a)
                              : vfmaq_f64(c, a, b);
#endif
}

template <class V> SHEEN_INLINE V count_bits(V a) {
  a -= a >> 1 & 0x55555555U;
  a = (a & 0x33333333U) + (a >> 2 & 0x33333333U);
  return ((a + (a >> 4)) & 0x0F0F0F0FU) * 0x01010101U >> 24;
}

template <opcode Code, class V> SHEEN_INLINE V of_bits(V a, V b) {
  using enum opcode;
  if constexpr (Code == multiply_high) {
    using pairs = vector<std::uint64_t, width_of<V> / 2>;
    constexpr std::uint64_t low = 0xFFFFFFFF;
    return V(((pairs(a) & low) * (pairs(b) & low) >> 32) | ((pairs(a) >> 32) * (pairs(b) >> 32) & ~low));
  } else if constexpr (Code == highest_bit) {
    template for (constexpr int count : {1, 2, 4, 8, 16}) a |= a >> count;
    return count_bits(a) - 1;
  } else {
    return Code == bit_count ? count_bits(a) : count_bits(~a & (a - 1)) | V(a == 0);
  }
}

/// `B` is a vector, or the scalar of a shift or a division.
template <opcode Code, class V, class B> SHEEN_INLINE auto compute(V a, B b, V c) {
  using enum opcode;
  using S = integers<V>;
  if constexpr (Code == add)
    return a + b;
  else if constexpr (Code == subtract)
    return a - b;
  else if constexpr (Code == multiply)
    return a * b;
  else if constexpr (Code == bit_and)
    return a & b;
  else if constexpr (Code == bit_or)
    return a | b;
  else if constexpr (Code == bit_xor)
    return a ^ b;
  else if constexpr (Code == and_not)
    return a & ~b;
  else if constexpr (Code == equal)
    return naturals<V>(a == b);
  else if constexpr (Code == not_equal)
    return naturals<V>(a != b);
  else if constexpr (Code == less)
    return naturals<V>(a < b);
  else if constexpr (Code == less_equal)
    return naturals<V>(a <= b);
  else if constexpr (Code == signed_less)
    return V(S(a) < S(b));
  else if constexpr (Code == signed_less_equal)
    return V(S(a) <= S(b));
  else if constexpr (Code == minimum)
    return a < b ? a : b;
  else if constexpr (Code == maximum)
    return a > b ? a : b;
  else if constexpr (Code == signed_minimum)
    return V(S(a) < S(b) ? S(a) : S(b));
  else if constexpr (Code == signed_maximum)
    return V(S(a) > S(b) ? S(a) : S(b));
  else if constexpr (Code == negate)
    return -a;
  else if constexpr (Code == absolute && is_real<lane_of<V>>)
    return V(naturals<V>(a) & (~naturals<V>{} >> 1));
  else if constexpr (Code == absolute)
    return S(a) < 0 ? -a : a;
  else if constexpr (Code == shift_left)
    return a << b;
  else if constexpr (Code == shift_right)
    return a >> b;
  else if constexpr (Code == signed_shift_right)
    return V(S(a) >> std::conditional_t<std::is_same_v<V, B>, S, lane_of<S>>(b));
  else if constexpr (Code == divide && (is_real<lane_of<V>> || !std::is_same_v<V, B>))
    return a / b;
  else if constexpr (Code == signed_divide && !std::is_same_v<V, B>)
    return V(S(a) / lane_of<S>(b));
  else if constexpr (Code == divide || Code == signed_divide)
    return lane_by_lane<Code>(a, b, b);
  else if constexpr (is_real<lane_of<V>>)
    return native<Code>(a, b, c);
  else
    return of_bits<Code>(a, b);
}
