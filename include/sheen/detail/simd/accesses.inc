// The members of `lanes` that reach memory.

static constexpr unsigned all_lanes = ~0U >> (32 - Lanes);

SHEEN_INLINE static char* at(std::uint64_t address) { return reinterpret_cast<char*>(address); }

/// Where each lane has its own place.
template <form From> struct places {
  SHEEN_INLINE places(std::uint64_t first, const slot* b, int index_scale, int lane_stride)
      : start(at(first)), scale(index_scale), stride(lane_stride) {
    if constexpr (From >= vector_abi::varying) index = spilled<word>(b);
  }
  SHEEN_INLINE char* operator[](int lane) const {
    return start +
           (From >= vector_abi::varying ? std::ptrdiff_t{int(index.at[lane])} * scale : std::ptrdiff_t{lane} * stride);
  }
  char* start;
  int scale, stride;
  spilled<word> index;
};

/// 16 bytes from the place of the first lane of each 16 bytes of a register.
template <class T, int Width, class Places>
SHEEN_INLINE static vector<T, Width> get_pieces(const Places& from, int first, int offset) {
  if constexpr (Width * sizeof(T) == 16)
    return get<vector<T, Width>>(from[first] + offset);
  else
    return joined(get_pieces<T, Width / 2>(from, first, offset),
                  get_pieces<T, Width / 2>(from, first + (Width / 2), offset));
}

template <class V, class Places>
SHEEN_INLINE static void put_pieces(const Places& to, int first, int offset, V given, unsigned active) {
  constexpr int group = 16 / sizeof(lane_of<V>);
  template for (constexpr int each : below<sizeof(V) / 16>) {
    if ((active >> (first + (each * group)) & 1) != 0)
      put(to[first + (each * group)] + offset, 0, run_of<each * group, group>(given));
  }
}

/// SSE2 has no shuffle of bytes.
template <class T> static constexpr bool can_shuffle =
    sizeof(part<T>) >= 16 && (sizeof(T) >= 4 || SHEEN_SHUFFLES_BYTES);

template <int Count, class V> SHEEN_INLINE static void take_apart(slot* to, int each, V a, V b, V c, V d) {
  using enum shuffle_kind;
  using SHEEN_TARGET::shuffle;
  constexpr int group = 16 / sizeof(lane_of<V>);
  template for (constexpr int field : below<Count>) {
    if constexpr (Count == 2) {
      put(to + field, each, shuffle<unzip, field>(a, b));
    } else if constexpr (Count == 3) {
      const V mixed =
          shuffle<take_third, third_in(2, field, group)>(shuffle<take_third, third_in(1, field, group)>(a, b), c);
      put(to + field, each, shuffle<sort_third, field>(mixed, mixed));
    } else {
      put(to + field, each,
          shuffle<unzip, field / 2>(shuffle<unzip, field % 2>(a, b), shuffle<unzip, field % 2>(c, d)));
    }
  }
}

template <int Count, int Piece, class V> SHEEN_INLINE static V put_together(const slot* from, int each) {
  using enum shuffle_kind;
  using SHEEN_TARGET::shuffle;
  constexpr int group = 16 / sizeof(lane_of<V>);
  const V a = get<V>(from, each), b = get<V>(from + 1, each), c = get<V>(from + (Count > 2 ? 2 : 0), each);
  if constexpr (Count == 2) {
    return shuffle<zip, Piece>(a, b);
  } else if constexpr (Count == 3) {
    const V two =
        shuffle<take_third, third_in(Piece, 1, group)>(shuffle<unsort_third, 0>(a, a), shuffle<unsort_third, 1>(b, b));
    return shuffle<take_third, third_in(Piece, 2, group)>(two, shuffle<unsort_third, 2>(c, c));
  } else {
    return shuffle<zip, Piece % 2>(shuffle<zip, Piece / 2>(a, c), shuffle<zip, Piece / 2>(b, get<V>(from + 3, each)));
  }
}

template <class T, int Count> SHEEN_INLINE static void load_fields(slot* to, std::uint64_t address) {
  if constexpr (can_shuffle<T>) {
    const places<vector_abi::u32> from(address, nullptr, 0, Count * sizeof(T));
    template for (constexpr int each : below<parts<T>>) {
      constexpr int first = each * width<T>;
      take_apart<Count>(to, each, get_pieces<T, width<T>>(from, first, 0), get_pieces<T, width<T>>(from, first, 16),
                        get_pieces<T, width<T>>(from, first, Count > 2 ? 32 : 0),
                        get_pieces<T, width<T>>(from, first, Count > 3 ? 48 : 0));
    }
  } else {
    template for (constexpr int field : below<Count>) {
      spilled<T> made;
      for (int i = 0; i < Lanes; ++i) made.at[i] = get<T>(at(address), (i * Count) + field);
      made.put_in(to + field);
    }
  }
}

template <class T, int Count> SHEEN_INLINE static void store_fields(std::uint64_t address, const slot* from) {
  template for (constexpr int piece : below<Count>) {
    if constexpr (can_shuffle<T>) {
      const places<vector_abi::u32> to(address, nullptr, 0, Count * sizeof(T));
      template for (constexpr int each : below<parts<T>>)
          put_pieces(to, each * width<T>, 16 * piece, put_together<Count, piece, part<T>>(from, each), all_lanes);
    } else {
      const spilled<T> given(from + piece);
      for (int i = 0; i < Lanes; ++i) put(at(address), (i * Count) + piece, given.at[i]);
    }
  }
}

#if SHEEN_VECTOR_SIZE > 16
/// The processor multiplies an index by `Unit`.
template <class T, int Unit>
SHEEN_INLINE static void gather_at_once(slot* to, const int* start, const slot* b, int scale) {
  using S = integers<words>;
  template for (constexpr int each : below<parts<T>>) {
    constexpr int first = each * width<T>;
    const auto index = vector<int, width<T>>(
        run_of<first % width<word>, width<T>>(get<words>(b, first / width<word>) * word(scale / Unit)));
    if constexpr (sizeof(T) == 8)
      put(to, each, part<T>(__builtin_ia32_gathersiv8di(vector<long long, 8>{}, start, index, 0xFF, Unit)));
    else if constexpr (sizeof(S) == 64)
      put(to, each, part<T>(__builtin_ia32_gathersiv16si(S{}, start, index, 0xFFFF, Unit)));
    else
      put(to, each, part<T>(__builtin_ia32_gathersiv8si(S{}, start, index, ~S{}, Unit)));
  }
}
#endif

template <class T> SHEEN_INLINE static void gather(slot* to, std::uint64_t address, const slot* b, int scale) {
#if SHEEN_VECTOR_SIZE > 16
  const int* const start = reinterpret_cast<const int*>(address);
  if constexpr (sizeof(T) < 4 && sizeof(words) >= 32) {
    slot whole;
    if (scale % 4 == 0)
      gather_at_once<word, 4>(&whole, start, b, scale);
    else if (scale % 2 == 0)
      gather_at_once<word, 2>(&whole, start, b, scale);
    else
      gather_at_once<word, 1>(&whole, start, b, scale);
    return convert_lanes<T, word, T, word>(to, &whole);
  } else if constexpr (sizeof(T) >= 4 && sizeof(part<T>) >= 8 * sizeof(T)) {
    if (scale % 4 == 0) return gather_at_once<T, 4>(to, start, b, scale);
  }
#endif
  const places<vector_abi::varying_u32> from(address, b, scale, 0);
  template for (constexpr int each : below<parts<T>>)
      put(to, each, gather_part<T>(from, each * width<T>, indices<width<T>>()));
}

/// Only with AVX-512.
template <class T> SHEEN_INLINE static void gather_pairs(slot* to, std::uint64_t address, const slot* b, int scale) {
  slot pairs;
  gather<std::uint64_t>(&pairs, address, b, scale);
  template for (constexpr int each : below<parts<T>>) {
    const auto low = part<T>(get<part<std::uint64_t>>(&pairs, 2 * each)),
               high = part<T>(get<part<std::uint64_t>>(&pairs, (2 * each) + 1));
    template for (constexpr int field : below<2>)
        put(to + field, each,
            shuffled<pattern{shuffle_kind::unzip, width<T>, width<T>, field}>(low, high, indices<width<T>>()));
  }
}

template <class T, class Places, int... Each>
SHEEN_INLINE static part<T> gather_part(const Places& from, int first, std::integer_sequence<int, Each...> /*all*/) {
  return part<T>{get<T>(from[first + Each])...};
}

/// Whether the processor has masked accesses for it. They take its lanes as words.
template <class T> static constexpr bool has_masks = vector_size > 16 && sizeof(T) >= 4 && sizeof(part<T>) >= 32;

#if SHEEN_VECTOR_SIZE > 16
template <class T, bool Stores>
SHEEN_INLINE static void move_masked(slot* to, char* place, const slot* c, const slot* mask) {
  using S = vector<int, sizeof(part<T>) / 4>;
  slot whole;
  convert_lanes<integer<T>, int, natural<T>, word>(&whole, mask);
  template for (constexpr int each : below<parts<T>>) {
    S* const start = reinterpret_cast<S*>(place) + each;
    const auto active = S(get<part<natural<T>>>(&whole, each));
    if constexpr (sizeof(S) == 64 && Stores)
      __builtin_ia32_storedqusi512_mask(reinterpret_cast<int*>(start), S(get<part<T>>(c, each)), bits_of(active));
    else if constexpr (sizeof(S) == 64)
      put(to, each, part<T>(__builtin_ia32_loaddqusi512_mask(reinterpret_cast<int*>(start), S{}, bits_of(active))));
    else if constexpr (!Stores)
      put(to, each, part<T>(__builtin_ia32_maskloadd256(start, active)));
    else if (bits_of(active) != 0)
      __builtin_ia32_maskstored256(start, active, S(get<part<T>>(c, each)));
  }
}
#else
template <class T, bool Stores> static void move_masked(slot* to, char* place, const slot* c, const slot* mask);
#endif

template <class T> SHEEN_INLINE static void load_masked(slot* to, const char* from, const slot* mask) {
  spilled<T> some;
  if (const unsigned active = bits_in(mask); active != all_lanes) [[unlikely]] {
    some = {};
    for (unsigned left = active; left != 0; left &= left - 1)
      some.at[__builtin_ctz(left)] = get<T>(from, __builtin_ctz(left));
    from = reinterpret_cast<const char*>(some.at);
  }
  template for (constexpr int each : below<parts<T>>) put(to, each, get<part<T>>(from, each));
}

template <class T, form From> SHEEN_INLINE static void scatter(const places<From>& to, const slot* c, unsigned active) {
#if SHEEN_VECTOR_SIZE == 64
  if constexpr (sizeof(T) == 4 && sizeof(words) == 64 && From >= vector_abi::varying) {
    if (to.scale % 4 == 0) {
      using S = integers<words>;
      template for (constexpr int each : below<parts<T>>) __builtin_ia32_scattersiv16si(
          to.start, std::uint16_t(active >> (16 * each)), S(get<words>(to.index.at, each) * word(to.scale / 4)),
          S(get<part<T>>(c, each)), 4);
      return;
    }
  }
#endif
  const spilled<T> given(c);
  for (; active != 0; active &= active - 1) put(to[__builtin_ctz(active)], 0, given.at[__builtin_ctz(active)]);
}

/// An instruction that has an address.
template <opcode Code, form Of, form From, int Variant, bool HasMask>
SHEEN_INLINE static void access(slot* to, const slot* a, const slot* b, const slot* c, const slot* mask, int scale,
                                int stride, std::int64_t bits) {
  using T = type_of<Of>;
  constexpr bool is_per_lane = Variant != 0 && (Code <= opcode::load || Code == opcode::store);
  if constexpr (From == vector_abi::u64)
    bits += get<std::int64_t>(b) * scale;
  else if constexpr (From < vector_abi::varying)
    bits += std::int64_t{int(get<word>(b))} * scale;
  const std::uint64_t address = get<std::uint64_t>(a) + (bits * (is_per_lane ? Lanes : 1));
  unsigned active = all_lanes;
  if constexpr (HasMask && Code > opcode::store) active = bits_in(mask);

  if constexpr (Code == opcode::address) {
    put(to, 0, address);
  } else if constexpr (Code == opcode::prefetch) {
    template for (constexpr int line : below<((Lanes * sizeof(T)) + 63) / 64>)
        __builtin_prefetch(at(address) + (64 * line), 0, 2);
  } else if constexpr (Of < vector_abi::varying) {
    if constexpr (Code == opcode::load)
      put(to, 0, get<T>(at(address)));
    else if constexpr (Code == opcode::store)
      put(at(address), 0, get<T>(c));
    else
      put(to, 0,
          update_lane(Variant, address, Variant % vector_abi::has_sign == 0 ? T{} : get<T>(c),
                      has_expected(Variant) ? get<T>(c + 1) : T{}));
  } else if constexpr (Code == opcode::load) {
    template for (constexpr int each : below<parts<T>>) put(to, each, get<part<T>>(at(address), each));
  } else if constexpr (Code == opcode::store || Code == opcode::store_masked) {
    if constexpr (HasMask && has_masks<T>) {
      if (vector_size == 64 || active != all_lanes) return move_masked<T, true>(to, at(address), c, mask);
    } else if constexpr (HasMask) {
      if (active != all_lanes) [[unlikely]]
        return scatter<T>(places<vector_abi::u32>(address, b, 0, sizeof(T)), c, active);
    }
    template for (constexpr int each : below<parts<T>>) put(at(address), each, get<part<T>>(c, each));
  } else if constexpr (Code == opcode::load_masked) {
    if constexpr (has_masks<T>)
      move_masked<T, false>(to, at(address), c, mask);
    else
      load_masked<T>(to, at(address), mask);
  } else if constexpr (Code == opcode::load_fields) {
    load_fields<T, Variant>(to, address);
  } else if constexpr (Code == opcode::store_fields) {
    store_fields<T, Variant>(address, c);
  } else if constexpr (Code == opcode::gather) {
    gather<T>(to, address, b, scale);
  } else if constexpr (Code == opcode::add_fields) {
    add_fields<T, Variant>(at(address), b, scale, c, active);
  } else if constexpr (Code == opcode::load_quad && Variant == 2 && sizeof(words) == 64) {
    gather_pairs<T>(to, address, b, scale);
  } else {
    const places<From> own(address, b, scale, stride);
    if constexpr (Code == opcode::scatter)
      scatter<T>(own, c, active);
    else if constexpr (Code == opcode::atomic)
      update<T, Variant>(to, own, c, active);
    else
      move_quads<Code, T>(to, own, c, active);
  }
}

static constexpr bool has_expected(int variant) {
  return generator::atomic_operation(variant % vector_abi::has_sign) == generator::atomic_operation::compare_exchange;
}

template <class T, int Variant, class Places>
SHEEN_INLINE static void update(slot* to, const Places& own, const slot* c, unsigned active) {
  spilled<T> given{}, expected{};
  if constexpr (Variant % vector_abi::has_sign != 0) given = spilled<T>(c);
  if constexpr (has_expected(Variant)) expected = spilled<T>(c + 1);
  for (; active != 0; active &= active - 1) {
    const int lane = __builtin_ctz(active);
    given.at[lane] =
        update_lane(Variant, reinterpret_cast<std::uint64_t>(own[lane]), given.at[lane], expected.at[lane]);
  }
  given.put_in(to);
}

/// Only whole additions are stored, so that the processor can forward each to the next.
template <class T, int Count>
SHEEN_INLINE static void add_fields(char* start, const slot* b, int scale, const slot* c, unsigned active) {
  constexpr int group = 16 / sizeof(T), together = Count == 3 ? 2 : Count;
  // From memory, or the compiler would take each number out of its register.
  spilled<word> indices(b);
  asm("" : "+m"(indices));
  const auto add = [&] [[gnu::always_inline]] (int lane, vector<T, group> terms) {
    char* const place = start + (std::ptrdiff_t{int(indices.at[lane])} * scale);
    using several = vector<T, together>;
    put(place, 0, several(get<several>(place) + run_of<0, together>(terms)));
    if constexpr (Count == 3) put(place, 2, T(get<T>(place, 2) + terms[2]));
  };
  if constexpr (can_shuffle<T>) {
    if (active == all_lanes) [[likely]] {
      slot fields[group];
      template for (constexpr int field : below<group>) fields[field] = c[field < Count ? field : 0];
      template for (constexpr int each : below<parts<T> * group>) {
        const auto pieces = put_together<group, each % group, part<T>>(&fields[0], each / group);
        template for (constexpr int piece : below<width<T> / group>)
            add((each / group * width<T>)+(piece * group) + (each % group), run_of<piece * group, group>(pieces));
      }
      return;
    }
  }
  const spilled<T> given[] = {spilled<T>(c), spilled<T>(c + 1), spilled<T>(c + (2 % Count)),
                              spilled<T>(c + (3 % Count))};
  for (; active != 0; active &= active - 1) {
    const int lane = __builtin_ctz(active);
    vector<T, group> terms{};
    template for (constexpr int field : below<Count>) terms[field] = given[field].at[lane];
    add(lane, terms);
  }
}

template <opcode Code, class T, class Places>
SHEEN_INLINE static void move_quads(slot* to, const Places& own, const slot* c, unsigned active) {
  template for (constexpr int each : below<parts<T>>) {
    constexpr int first = each * width<T>;
    if constexpr (Code == opcode::load_quad) {
      take_apart<4>(to, each, get_pieces<T, width<T>>(own, first, 0), get_pieces<T, width<T>>(own, first + 1, 0),
                    get_pieces<T, width<T>>(own, first + 2, 0), get_pieces<T, width<T>>(own, first + 3, 0));
    } else {
      template for (constexpr int piece : below<4>)
          put_pieces(own, first + piece, 0, put_together<4, piece, part<T>>(c, each), active);
    }
  }
}
