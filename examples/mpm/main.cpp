#include <cstdio>
#include <exception>
#include <format>
#include <utility>

#include "common/files.hpp"
#include "common/image_codec.hpp"
#include "common/options.hpp"
#include "common/progress.hpp"
#include "mpm/simulation.hpp"

int main(int argc, char** argv) try {
  using namespace examples;
  const auto options = parse_mpm_options(argc, argv);
  const auto device = options.open_device();
  make_folder(options.output_folder);

  const mpm::world world = mpm::world_of(options.size);
  const int pixels = 2 * options.size, steps = int(1 / (30 * world.time_step));
  sheen::array<mpm::particle> particles(mpm::first_scene(options.size));
  progress bar("mpm", options.frames);
  int replaced = 0;
  for (int frame = 0; frame < options.frames; ++frame) {
    particles = mpm::simulate(std::move(particles), world, steps, device);
    const auto picture = mpm::draw(particles, pixels, device);
    replaced += write_file(options.output_folder / std::format("mpm_{:03}.png", frame),
                           encode_png(picture.host(), pixels, pixels))
                    ? 1
                    : 0;
    bar.advance();
  }
  bar.close();
  std::printf("wrote %d pictures of %zu particles to %s, replacing %d, on %s\n", options.frames, particles.size(),
              options.output_folder.c_str(), replaced, device.name().c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "mpm: %s\n", error.what());
  return 1;
}
