// The text of the file being compiled, and of the headers that sheen_device_headers names. The generator finds these
// objects by reflection, so that nothing else in Sheen differs from one translation unit to the next.
//
// It has no include guard. The first inclusion may have been in a precompiled header, and have embedded that, so the
// source file's own #include of Sheen embeds the texts once more. The generator reads the later ones.

#ifndef SHEEN_EDITOR
#include <sheen/detail/own_texts.hpp>
#endif

// GCC gives up a precompiled header if the command line defines a macro that it so much as mentions. Hence the texts'
// own file.
#if defined(SHEEN_PRECOMPILING) || defined(SHEEN_EDITOR)
#elif !defined(SHEEN_EMBEDDED_ONCE)
#define SHEEN_EMBEDDED_ONCE
namespace sheen::generator::embedded::first_inclusion {
#include <sheen/detail/user_texts.hpp>
}
#elif !defined(SHEEN_EMBEDDED_TWICE) && __INCLUDE_LEVEL__ <= 2
#define SHEEN_EMBEDDED_TWICE
namespace sheen::generator::embedded::second_inclusion {
#include <sheen/detail/user_texts.hpp>
}
#endif
