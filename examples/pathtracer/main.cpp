// Two stages put an ordinary path tracer on a device. The sums of the samples stay there from one pass to the next.
#include <cstdio>
#include <exception>
#include <sheen/sheen.hpp>
#include <vector>

#include "common/files.hpp"
#include "common/image_codec.hpp"
#include "common/options.hpp"
#include "common/progress.hpp"
#include "tracer.hpp"

using namespace tracer;

[[= sheen::stage]] colour add_sample(sheen::index<2> pixel, colour sum, std::span<const sphere> world, camera view,
                                     int pass) {
  sampler random(pixel.x, pixel.y, pass);
  const ray first = view.shoot(pixel.x, pixel.y, random);
  return sum + radiance(world, first, random);
}

[[= sheen::stage]] examples::rgb develop(colour sum, int samples) {
  auto channel = [&](int i) -> std::uint8_t {
    return std::lround(255 * std::pow(std::min(sum[i] / samples, 1.0f), 1 / 2.2f));
  };
  return {channel(0), channel(1), channel(2)};
}

static std::vector<sphere> make_world() {
  using enum material::kind;
  std::vector<sphere> world{
      {{0, -200, 0}, 200, {matte, colour(0.5f)}},
      {{-2.1f, 1, 0}, 1, {matte, {0.7f, 0.15f, 0.1f}}},
      {{0, 1, 0}, 1, {glass}},
      {{2.1f, 1, 0}, 1, {metal, {0.9f, 0.7f, 0.35f}, 0.08f}},
      {{-14, 20, 14}, 14, {lamp, {3.4f, 3, 2.5f}}},
  };
  sampler random(1);
  for (int i = 0; i < 11; i++) {
    const point3 place{0.7f * (i - 5), 0.2f, random.uniform(1.4f, 3)};
    const colour tint{random.uniform(), random.uniform(), random.uniform()};
    world.push_back({place, 0.22f, {i % 3 == 0 ? metal : matte, tint}});
  }
  return world;
}

int main(int argc, char** argv) try {
  const auto options = examples::parse_pathtracer_options(argc, argv);
  const auto device = options.open_device();
  const int width = options.width, height = width * 9 / 16;
  examples::make_folder(options.output_folder);

  const sheen::array<sphere> world(make_world());
  const camera view({1.5f, 2.2f, 10}, {0, 0.8f, 0.5f}, 0.42f, 0.06f, width, height);
  sheen::array<colour, 2> sums(height, width);
  examples::progress bar("pathtracer", options.samples);
  for (int pass = 0; pass < options.samples; pass++) {
    sums = (std::move(sums) | sheen::step<add_sample>(world, view, pass)).run(device);
    bar.advance();
  }
  const auto picture = (sums | sheen::step<develop>(options.samples)).run(device);
  const auto file = options.output_folder / "spheres.png";
  const bool replaced = examples::write_file(file, examples::encode_png(picture.host(), height, width));
  bar.close();
  std::printf("%s %s, on %s\n", replaced ? "replaced" : "wrote", file.c_str(), device.name().c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "pathtracer: %s\n", error.what());
  return 1;
}
