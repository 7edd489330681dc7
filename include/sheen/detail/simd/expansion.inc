// Spells a vector program out as a function. Its slots are one array that is only ever subscripted by constants, so the
// host compiler keeps them in registers. targets.hpp includes this once for each instruction set.

template <class Program, int Lanes> struct [[gnu::visibility("hidden")]] expansion {
  using machine = lanes<Lanes>;
  using slot = machine::slot;

  template <int Start>
  [[gnu::noinline, gnu::optimize("fp-contract=off", "no-tree-ter")]] static int function(const vector_abi::call& work) {
    slot slots[Program::needs.slots];
    put(slots, 0, std::uint32_t{0});
    const int outcome = region<Start>(slots, work);
    return outcome > 0 ? outcome : 0;
  }

  /// Registers are then saved only on the way to the call.
  [[gnu::cold, gnu::noipa]] static void is_rare() {}

  /// Gives zero at its end, a failure, or the negated place of the `end` that an exit goes past.
  template <int Opener>
  [[SHEEN_LEFT_FOR_LATER]] SHEEN_INLINE static int region(slot* slots, const vector_abi::call& work) {
    template for (constexpr int each : members<Program, Opener>) {
      constexpr const vector_abi::instruction& it = Program::code[each];
      if constexpr (it.code == opcode::call_address) {
        put(slots + it.to, 0, reinterpret_cast<std::uint64_t>(&work));
      } else if constexpr (it.code < opcode::address) {
        machine::template perform<it.code, it.of, it.from, it.variant>(slots + it.to, slots + it.a, slots + it.b,
                                                                       slots + it.c, it.bits);
      } else if constexpr (it.code < opcode::fail) {
        machine::template access<it.code, it.of, it.from, it.variant, it.mask != 0>(
            slots + it.to, slots + it.a, slots + it.b, slots + it.c, slots + it.mask, it.scale, it.stride, it.bits);
      } else if (const bool holds = it.variant == vector_abi::always ||
                                    machine::template any<it.from>(slots + it.a) == (it.variant == vector_abi::if_any);
                 // GCC would guess that half of all checks fail, and take what follows a few of them for cold code.
                 it.code == opcode::fail || (it.code == opcode::block && it.bits != 0)
                     ? __builtin_expect_with_probability(holds, 0, 1) != 0
                     : holds) {
        if constexpr (it.code == opcode::exit) {
          return -(each + it.to);
        } else if constexpr (it.code == opcode::fail) {
          int lane = 0;
          if constexpr (it.from >= vector_abi::varying) lane = __builtin_ctz(machine::bits_in(slots + it.a));
          return int(it.bits * vector_abi::lane_limit) + lane;
        } else if constexpr (it.code == opcode::call) {
          if constexpr (it.bits != 0) is_rare();
          if (const int failure = function<each + it.to>(work)) return failure;
        } else {
          int outcome = 0;
          do outcome = region<each>(slots, work);
          while (it.code == opcode::loop && outcome == 0);
          if (outcome != 0 && outcome != -(each + it.to)) return outcome;
        }
      }
    }
    return 0;
  }
};
