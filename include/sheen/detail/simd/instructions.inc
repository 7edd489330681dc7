// What instructions do to a slot, which takes as many registers as its lanes need. targets.hpp includes this once for
// each instruction set.

template <int Lanes> struct lanes {
  struct slot {
    alignas(vector_size) unsigned char bytes[Lanes * 8 < vector_size ? vector_size : Lanes * 8];
  };

  template <class T> static constexpr int width = Lanes * sizeof(T) < vector_size ? Lanes : vector_size / sizeof(T);
  template <class T> static constexpr int parts = Lanes / width<T>;
  template <class T> using part = vector<T, width<T>>;
  using word = std::uint32_t;
  using words = part<word>;

  /// A copy of a slot whose lanes can be subscripted. The slot itself must stay in registers.
  template <class T> struct spilled {
    SHEEN_INLINE explicit spilled(const slot* from) {
      template for (constexpr int each : below<parts<T>>) put(at, each, get<part<T>>(from, each));
    }
    SHEEN_INLINE void put_in(slot* to) const {
      template for (constexpr int each : below<parts<T>>) put(to, each, get<part<T>>(at, each));
    }
    spilled() = default;
    T at[Lanes];
  };

  SHEEN_INLINE static unsigned bits_in(const slot* mask) {
    unsigned all = 0;
    template for (constexpr int each : below<parts<word>>) all |= bits_of(get<words>(mask, each))
                                                                  << (each * width<word>);
    return all;
  }

  template <form From> SHEEN_INLINE static bool any(const slot* condition) {
    if constexpr (From < vector_abi::varying) {
      return get<type_of<From>>(condition) != 0;
    } else {
      words all{};
      template for (constexpr int each : below<parts<word>>) all |= get<words>(condition, each);
      return bits_of(all) != 0;
    }
  }

  /// An instruction that has no address.
  template <opcode Code, form Of, form From, int Variant>
  SHEEN_INLINE static void perform(slot* to, const slot* a, const slot* b, const slot* c, std::int64_t bits) {
    using enum opcode;
    using T = type_of<Of>;
    using F = type_of<From>;
    if constexpr (Code == lane_count) {
      put(to, 0, word{Lanes});
    } else if constexpr (Code == lane_bits) {
      put(to, 0, bits_in(a));
    } else if constexpr (Code == opcode::shuffle) {
      shuffle_lanes<Of>(to, a, b);
    } else if constexpr (Of < vector_abi::varying) {
      if constexpr (Code == constant)
        put(to, 0, __builtin_bit_cast(T, natural<T>(bits)));
      else
        compute_lane<Code, T, F>(to, a, b, c);
    } else if constexpr (Code == convert || Code == signed_convert) {
      convert_lanes<converted_as<Code, T>, converted_as<Code, F>, T, F>(to, a);
    } else {
      using V = part<T>;
      template for (constexpr int each : below<parts<T>>) {
        if constexpr (Code < select) {
          const auto first = get<part<F>>(a, each);
          if constexpr (Variant != 0)
            put(to, each, compute<Code>(first, get<F>(b), first));
          else
            put(to, each,
                compute<Code>(first, get<part<F>>(Code < add ? a : b, each),
                              get<part<F>>(Code == multiply_add || Code == fused_multiply_add ? c : a, each)));
        } else if constexpr (Code == select) {
          put(to, each, integers<V>(get<naturals<V>>(a, each)) < 0 ? get<V>(b, each) : get<V>(c, each));
        } else if constexpr (Code == copy) {
          put(to, each, V(get<part<F>>(a, each)));
        } else if constexpr (Code == constant) {
          put(to, each, V(naturals<V>{} + natural<T>(bits)));
        } else if constexpr (Code == opcode::broadcast) {
          put(to, each, SHEEN_TARGET::broadcast<V>(get<T>(a)));
        } else if constexpr (Code == ramp) {
          put(to, each, ((lane_numbers<V>(indices<width<T>>()) + (each * width<T>)) * word(bits)) + get<word>(a));
        } else {
          const V last = get<V>(a, parts<T> - 1 - each);
          put(to, each, SHEEN_TARGET::shuffle<shuffle_kind::reverse>(last, last));
        }
      }
    }
  }

  template <form Of> SHEEN_INLINE static void shuffle_lanes(slot* to, const slot* a, const slot* b) {
    if constexpr (Of < vector_abi::varying) {
      put(to, 0, spilled<word>(a).at[get<word>(b) % Lanes]);
    } else if constexpr (parts<word> <= 2) {
      template for (constexpr int each : below<parts<word>>)
          put(to, each, __builtin_shuffle(get<words>(a), get<words>(a, parts<word> - 1), get<words>(b, each)));
    } else if constexpr (parts<word> == 4) {
      template for (constexpr int each : below<4>) {
        const auto from = get<words>(b, each);
        put(to, each,
            (from & (Lanes / 2)) == 0 ? __builtin_shuffle(get<words>(a, 0), get<words>(a, 1), from)
                                      : __builtin_shuffle(get<words>(a, 2), get<words>(a, 3), from));
      }
    } else {
      const spilled<word> given(a);
      spilled<word> taken(b);
      for (word& each : taken.at) each = given.at[each % Lanes];
      taken.put_in(to);
    }
  }

  /// The size doubles or halves at a time. The slots hold the last two types.
  template <class To, class From, class HeldTo, class HeldFrom>
  SHEEN_INLINE static void convert_lanes(slot* to, const slot* a) {
    if constexpr (sizeof(To) > 2 * sizeof(From) || sizeof(From) > 2 * sizeof(To)) {
      using held = type_of<vector_abi::integer_form(sizeof(To) > sizeof(From) ? 2 * sizeof(From) : sizeof(From) / 2)>;
      using between = std::conditional_t<std::is_signed_v<From>, integer<held>, held>;
      slot half_way;
      convert_lanes<between, From, held, HeldFrom>(&half_way, a);
      convert_lanes<To, between, HeldTo, held>(to, &half_way);
    } else {
      template for (constexpr int each : below<parts<To>>) {
        constexpr int first = each * width<To>;
        const auto given = part<From>(get<part<HeldFrom>>(a, first / width<From>));
        part<To> made;
        if constexpr (width<To> == width<From>)
          made = __builtin_convertvector(given, part<To>);
        else if constexpr (width<To> < width<From>)
          made = __builtin_convertvector((run_of<first % width<From>, width<To>>(given)), part<To>);
        else
          made = narrowed<part<To>>(given, part<From>(get<part<HeldFrom>>(a, (2 * each) + 1)));
        put(to, each, part<HeldTo>(made));
      }
    }
  }

#include <sheen/detail/simd/accesses.inc>
};
