// Both the host compiler and the generator preprocess this file, and each CASE must come out the same.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define ONE 1
#define SUM 3 + ONE
#define NOTHING
#define SPACED (x) x
#define SAME(x) x
#define NONE() none
#define SECOND(a, b) b
CASE(SUM * 2, NOTHING, SPACED(1), SAME, SAME(), SAME(SAME(SUM)), NONE(), NONE ( ), SECOND((1, 2), (3, 4)), SECOND(, ))
CASE(SAME
     (
       ONE
     ) SAME NOTHING)

// A name met inside its own expansion is never expanded again.
#define SELF SELF + 1
#define PING PONG ping
#define PONG PING pong
#define AGAIN(x) x AGAIN
#define LEFT(x) x RIGHT
#define RIGHT(x) x LEFT
CASE(SELF, SAME(SELF), SAME(SAME(PING)), PONG, AGAIN(1)(2), LEFT(1)(2)(3)(4), SAME(SAME)(1), AGAIN(AGAIN(1))(2))

// Rescanning takes in the text that follows.
#define ALIAS SAME
#define APPLY(f, x) f(x)
#define LATER(f) f NOTHING
#define COMMA ,
#define FORWARD(x) SECOND(x)
CASE(ALIAS(ONE), APPLY(ALIAS, ONE), APPLY(APPLY_NOT, 1), LATER(SAME)(1), SAME(LATER(SAME)(1)), FORWARD(1 COMMA 2))

#define JOIN(a, b) a##b
#define JOIN_VALUES(a, b) JOIN(a, b)
#define JOIN3(a, b, c) a ## b ## c
#define GLUED ON ## E
#define SINGLE(x) x##f
#define KEEP_COMMA(a, b) a , ## b - 2
CASE(JOIN(ON, E), JOIN(ONE, ONE), JOIN_VALUES(ONE, ONE), JOIN(<, <=), JOIN(a b, c d), JOIN(, ONE), JOIN(ONE, ), JOIN(, ))
CASE(JOIN3(1, 2, 3), JOIN3(, 4, 5), JOIN3(6, , 7), JOIN3(8, 9, ), JOIN3(, , 0), JOIN3(, , ), GLUED, SINGLE(1.5))
CASE(JOIN(SA, ME)(1), JOIN(JO, IN)(1, 2), JOIN_VALUES(JOIN(a, b), JOIN(c, d)), JOIN(L, 'a'), JOIN(1e, +), KEEP_COMMA(1, ))

#define ALL(...) [__VA_ARGS__]
#define REST(first, ...) first: __VA_ARGS__
#define CALL(f, ...) f(0 __VA_OPT__(, ) __VA_ARGS__)
#define WRAP(x, ...) __VA_OPT__((x + (__VA_ARGS__)))
#define OPTIONAL_JOIN(x, ...) x##__VA_OPT__(b c)##x __VA_OPT__(x##x)
#define GNU_CALL(f, ...) f(0, ##__VA_ARGS__)
#define NAMED(items...) {items}
#define THIRD(a, b, c, ...) c
#define COUNT(...) THIRD(__VA_ARGS__, 2, 1, 0)
CASE(ALL(), ALL(1, (2, 3), ONE), REST(1), REST(1, 2, 3), CALL(f), CALL(f, ), CALL(f, NOTHING), CALL(f, 1, 2))
CASE(WRAP(ONE), WRAP(ONE, 2), OPTIONAL_JOIN(a), OPTIONAL_JOIN(a, 1), OPTIONAL_JOIN(, 1), NAMED(1, 2), COUNT(a), COUNT(a, b))
CASE(GNU_CALL(f), GNU_CALL(f, ), GNU_CALL(f, ONE, 2))

#undef ONE
CASE(SUM)
#define ONE 2 /* a comment
  over two lines */ - 1 // and another
CASE(SUM)

#if 1 + 2 * 3 == 7 && (1 << 4 | 3) == 19 && -7 / 2 == -3 && -7 % 2 == -1 && ~0 == -1 && 10 - 4 - 3 == 3 && (6 ^ 3 & 1) == 7
CASE(arithmetic)
#endif
#if -0xFFFFFFFF < 0 && 0u - 1 > 0 && 0xFFFFFFFFFFFFFFFF > 1 && -8 >> 1u < 0 && ~0u >> 63 == 1 && 1 << 40 > 0xFFFFFFFF
CASE(signs)
#endif
#if SUM * 2 == 3 && SAME(ONE) and not false && (0 ? 0 : 1 ? 5 : 0) == 5 && 0x10 + 010 + 0b1 + 10u == 35
CASE(macros)
#endif
#if defined ONE && defined(SAME) && !defined(NEVER_MENTIONED) && (0 && 1 / 0) == 0
CASE(defined names)
#endif
#if 0
#if garbage (
#error never
#else
CASE(inner)
#endif
#elif 0
CASE(second)
#elifdef ONE
CASE(third)
#elif 1 / 0
#else
CASE(last)
#endif
  #  ifndef ONE
#elifndef NEVER_MENTIONED
CASE(spaces)
#
/**/#endif
#if __cplusplus >= 201703L && defined(__GNUC__) && !defined(__CUDACC__) && !_MSC_VER
CASE(compiler)
#endif
#if defined(__clang__)
CASE(clang)
#elif __x86_64__ && __SIZEOF_INT128__ == 16
CASE(x86)
#else
CASE(other)
#endif
// NOLINTEND(bugprone-macro-parentheses)
