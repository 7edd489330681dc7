#include <sheen/sheen.hpp>

#include "entries.hpp"
#include "latbol/stages.hpp"
#include "workloads/workloads.hpp"

namespace bench {
namespace {

using sheen::step;

[[ = sheen::stage, = sheen::fast_math ]] cell fast_collide(cell c, float rate) { return examples::collide(c, rate); }

[[ = sheen::stage, = sheen::fast_math ]] cell fast_stream(sheen::index<2> at, sheen::window<cell, 1> w, int size,
                                                          float lid_speed) {
  return examples::stream_cavity(at, w, size, lid_speed);
}

template <auto Collide, auto Stream> auto simulate(const latbol& job) {
  return sheen::array<cell, 2>(job.start, job.size, job.size) |
         sheen::repeat(latbol::steps, step<Collide>(latbol::rate) | step<Stream>(job.size, latbol::lid_speed));
}

const resident_entries<latbol, simulate<examples::collide, examples::stream_cavity>,
                       simulate<fast_collide, fast_stream>>
    latbol_entries;

}  // namespace
}  // namespace bench
