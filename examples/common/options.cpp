#include "common/options.hpp"

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <iostream>

namespace examples {
namespace {

void list_devices() {
  for (const sheen::device_info& device : sheen::device::list()) {
    const bool software = device.kind == sheen::device_kind::software;
    std::cout << device.id << '\t' << device.name << (software ? ", a software driver" : "") << '\n';
  }
  throw CLI::Success();
}

void parse(CLI::App& app, int argc, char** argv, common_options& options) {
  app.add_option("-o,--output", options.output_folder, "Where to write; made if missing")
      ->type_name("FOLDER")
      ->required();
  app.add_option("--device", options.device_id, "cpu, vulkan or vulkan:N. Default: SHEEN_DEVICE, else a GPU, else cpu")
      ->type_name("NAME");
  app.add_flag_callback("--list-devices", list_devices, "Print the devices and exit")->trigger_on_parse();
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    std::exit(app.exit(error) == 0 ? 0 : 2);
  }
}

}  // namespace

sobel_options parse_sobel_options(int argc, char** argv) {
  CLI::App app("Finds the edges in PNG and JPEG images, and writes each as FOLDER/STEM.png in 8-bit grey.", "sobel");
  sobel_options options;
  std::vector<std::string> inputs;
  app.add_option("INPUT", inputs, "Image files, or folders of them")->type_name("")->required();
  parse(app, argc, argv, options);
  options.inputs.assign(inputs.begin(), inputs.end());
  return options;
}

latbol_options parse_latbol_options(int argc, char** argv) {
  CLI::App app(
      "Simulates a flow by the D2Q9 lattice Boltzmann method, and writes velocity.csv, speed.png and vorticity.png.",
      "latbol");
  latbol_options options;
  app.add_option("--case", options.case_name, "A lid-driven cavity, a Taylor-Green vortex, or a cylinder in a channel")
      ->check(CLI::IsMember({"cavity", "vortex", "cylinder"}))
      ->required();
  app.add_option("--size", options.size, "Cells from bottom to top; the channel is four times as long")
      ->check(CLI::Range(8, 4096))
      ->capture_default_str();
  app.add_option("--steps", options.steps, "Default: enough for the case, in proportion to the size")
      ->check(CLI::Range(0, 1'000'000'000));
  parse(app, argc, argv, options);
  return options;
}

scene_options parse_scene_options(int argc, char** argv) {
  CLI::App app("Ray-traces circling spheres, and writes FOLDER/scene_NNN.png.", "scene");
  scene_options options;
  app.add_option("--frames", options.frames, "Pictures in one turn")->check(CLI::Range(1, 999))->capture_default_str();
  app.add_option("--width", options.width, "In pixels; the height is 9/16 of it")
      ->check(CLI::Range(16, 16384))
      ->capture_default_str();
  parse(app, argc, argv, options);
  return options;
}

}  // namespace examples
