// The command line's macros, the file being compiled and its device headers, as members of the current namespace.
// Only <sheen/embedded.hpp> includes this.

static_assert(switches == SHEEN_EXPANSION(NDEBUG, SHEEN_CHECKED, SHEEN_CONTRACTS),
              "sheen: NDEBUG, SHEEN_CHECKED or SHEEN_CONTRACTS has changed since Sheen was precompiled or first "
              "included: define it on the command line, or set SKIP_PRECOMPILE_HEADERS on this source file");

// clang-format off
#ifdef SHEEN_DEFINITIONS
constexpr embedded_text<sizeof(byte_list{0,
#embed SHEEN_DEFINITIONS
})> definitions{{}, "<command line>", {
#embed SHEEN_DEFINITIONS
}};
#else
constexpr embedded_text<1> definitions{{}, "<command line>", {}};
#endif

#if __has_embed(__BASE_FILE__)
constexpr embedded_text<sizeof(byte_list{0,
#embed __BASE_FILE__
})> main_text{{}, __BASE_FILE__, {
#embed __BASE_FILE__
}};
#else
constexpr embedded_text<1> main_text{{}, "<not found>", {}};
#endif

#ifdef SHEEN_DEVICE_HEADERS
#include SHEEN_DEVICE_HEADERS
#endif

// clang-format on
