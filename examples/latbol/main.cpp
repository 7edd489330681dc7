// A lattice Boltzmann simulation whose cells stay on the device from the first step to the last.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <sheen/sheen.hpp>
#include <utility>

#include "common/files.hpp"
#include "common/image_codec.hpp"
#include "common/options.hpp"
#include "common/progress.hpp"
#include "latbol/cases.hpp"
#include "latbol/pictures.hpp"
#include "latbol/results.hpp"
#include "latbol/stages.hpp"

namespace examples {
namespace {

using sheen::step;
using cells = sheen::array<cell, 2>;
using flows = sheen::array<flow, 2>;

cells advance(cells state, const flow_case& setup, int steps, const sheen::device& device) {
  const auto with = [&](auto stream) {
    const auto time_step = step<collide>(relaxation_rate(setup.viscosity)) | stream;
    return (std::move(state) | sheen::repeat(steps, time_step)).run(device);
  };
  switch (setup.kind) {
    case flow_kind::vortex: return with(step<stream_periodic>());
    case flow_kind::cavity: return with(step<stream_cavity>(setup.rows, setup.speed));
    case flow_kind::cylinder: return with(step<stream_channel>(setup.rows, setup.columns, setup.speed, setup.obstacle));
  }
  std::unreachable();
}

flows simulate(const flow_case& setup, int steps, const sheen::device& device) {
  const auto start = std::chrono::steady_clock::now();
  cells state = (flows(setup.start, setup.rows, setup.columns) | step<settle>()).run(device);

  // `run` only enqueues, so the bar moves when the device has caught up: a hundred times at most.
  progress bar("latbol", steps);
  const int batch = std::max(100, steps / 100);
  for (int done = 0; done < steps; done += batch) {
    const int count = std::min(batch, steps - done);
    state = advance(std::move(state), setup, count, device);
    device.wait();
    bar.advance(count);
  }
  bar.close();

  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  std::printf("%d steps of %d x %d cells in %.2f s on %s: %.1f million lattice updates a second\n", steps,
              setup.columns, setup.rows, seconds, device.name().c_str(),
              1e-6 * steps * setup.rows * setup.columns / seconds);
  return (std::move(state) | step<measure>()).run(device);
}

int run(const latbol_options& options) {
  const sheen::device device = options.open_device();
  const flow_case setup = make_case(options.case_name, options.size);
  const int steps = options.steps.value_or(setup.usual_steps);
  const std::filesystem::path& folder = options.output_folder;
  make_folder(folder);

  const flows end = simulate(setup, steps, device);
  check_stable(setup, end.host(), steps);
  print_balance(setup, end.host(), steps);

  const auto draw = [&](const char* name, auto level, palette colours) {
    const int zoom = std::max(1, std::min(512 / setup.rows, 1024 / setup.columns));
    const auto painting = step<paint>(zoom, colours, setup.obstacle).over(zoom * setup.rows, zoom * setup.columns);
    const sheen::array<rgb, 2> picture = (end | level | painting).run(device);
    return write_file(folder / name, encode_png(picture.host(), picture.extent(0), picture.extent(1)));
  };
  const float fastest = top_speed(end.host());
  bool replaced = write_velocities(folder / "velocity.csv", setup, end.host());
  replaced |= draw("speed.png", step<speed_level>(fastest), speed_colours);
  replaced |= draw("vorticity.png", step<spin_level>(12 * fastest / setup.rows), spin_colours);
  std::printf("%s velocity.csv, speed.png and vorticity.png in %s\n", replaced ? "replaced" : "wrote", folder.c_str());
  return 0;
}

}  // namespace
}  // namespace examples

int main(int argc, char** argv) try {
  return examples::run(examples::parse_latbol_options(argc, argv));
} catch (const std::exception& error) {
  std::fprintf(stderr, "latbol: %s\n", error.what());
  return 1;
}
