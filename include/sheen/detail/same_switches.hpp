// It has no include guard, since the rest of Sheen may have come from a precompiled header.

#ifndef SHEEN_EDITOR
static_assert(
    sheen::generator::switches == SHEEN_EXPANSION(SHEEN_CHECKED, SHEEN_CONTRACTS, SHEEN_KEEP_IR),
    "sheen: SHEEN_CHECKED, SHEEN_CONTRACTS or SHEEN_KEEP_IR has changed since Sheen was precompiled or first included: "
    "define it on the command line, or set SKIP_PRECOMPILE_HEADERS on this source file");
#endif
