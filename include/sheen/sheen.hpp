// All of Sheen, and the standard headers that stages and sources are commonly written with. Like <sheen/embedded.hpp>,
// it has no include guard.

#include <sheen/embedded.hpp>
#include <sheen/precompiled.hpp>
