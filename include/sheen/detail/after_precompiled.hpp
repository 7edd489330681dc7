// The scanner has this included after a precompiled header, whose index lacks the file that is being compiled.

#ifdef SHEEN_EMBEDS_INDEX
namespace sheen::generator::indices::after_precompiled {
#include <sheen/generator/reflect/embedded_index.inc>
}
#endif
