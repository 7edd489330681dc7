#include "common/options.hpp"

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <format>
#include <functional>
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

template <class Count>
void add_count(CLI::App& app, const char* name, Count& count, int least, int most, const std::string& meaning) {
  // A leading zero would make CLI11 read the number as octal.
  const auto decimal = [](std::string text) {
    while (text.size() > 1 && text.starts_with('0')) text.erase(0, 1);
    return text;
  };
  app.add_option(name, count, meaning)->transform(decimal)->check(CLI::Range(least, most))->option_text("N");
}

/// CLI::Range would let a NaN through.
std::function<std::string(const std::string&)> from_zero_to(double most) {
  return [most](const std::string& text) {
    const double number = std::strtod(text.c_str(), nullptr);
    return number >= 0 && number <= most ? "" : std::format("it must be from 0 to {}", most);
  };
}

void parse_with_device(CLI::App& app, int argc, char** argv, device_options& options) {
  app.add_option("--device", options.device_id, "cpu, vulkan or vulkan:N. Default: SHEEN_DEVICE, else a GPU, else cpu")
      ->type_name("NAME");
  app.add_flag_callback("--list-devices", list_devices, "Print the devices and exit")->trigger_on_parse();
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    std::exit(app.exit(error) == 0 ? 0 : 2);
  }
}

void parse(CLI::App& app, int argc, char** argv, common_options& options) {
  app.add_option("-o,--output", options.output_folder, "Where to write; made if missing")
      ->type_name("FOLDER")
      ->required();
  parse_with_device(app, argc, argv, options);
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
      ->option_text("cavity|vortex|cylinder REQUIRED")
      ->required();
  add_count(app, "--size", options.size, 8, 4096,
            "Cells from bottom to top; the channel is four times as long. Default: " + std::to_string(options.size));
  add_count(app, "--steps", options.steps, 0, 1'000'000'000, "Default: enough for the case, in proportion to the size");
  parse(app, argc, argv, options);
  return options;
}

scene_options parse_scene_options(int argc, char** argv) {
  CLI::App app("Ray-traces circling spheres, and writes FOLDER/scene_NNN.png.", "scene");
  scene_options options;
  add_count(app, "--frames", options.frames, 1, 999,
            "Pictures in one turn. Default: " + std::to_string(options.frames));
  add_count(app, "--width", options.width, 16, 16384,
            "In pixels; the height is 9/16 of it. Default: " + std::to_string(options.width));
  parse(app, argc, argv, options);
  return options;
}

pathtracer_options parse_pathtracer_options(int argc, char** argv) {
  CLI::App app("Path-traces matte, metal and glass spheres, and writes FOLDER/spheres.png.", "pathtracer");
  pathtracer_options options;
  add_count(app, "--width", options.width, 16, 16384,
            "In pixels; the height is 9/16 of it. Default: " + std::to_string(options.width));
  add_count(app, "--samples", options.samples, 1, 100'000,
            "Paths for each pixel. Default: " + std::to_string(options.samples));
  parse(app, argc, argv, options);
  return options;
}

autodiff_options parse_autodiff_options(int argc, char** argv) {
  CLI::App app("Finds the angle at which a ball flies farthest, and writes FOLDER/throws.csv.", "autodiff");
  autodiff_options options;
  add_count(app, "--count", options.count, 1, 100'000,
            "Speeds, evenly spaced up to 100 m/s. Default: " + std::to_string(options.count));
  app.add_option("--drag", options.drag,
                 "Deceleration over the square of the speed, in 1/m. Default: 0.005, a baseball's")
      ->check(from_zero_to(0.02))
      ->option_text("X");
  parse(app, argc, argv, options);
  return options;
}

mpm_options parse_mpm_options(int argc, char** argv) {
  CLI::App app("Simulates water and jelly by the material point method, and writes FOLDER/mpm_NNN.png.", "mpm");
  mpm_options options;
  add_count(app, "--size", options.size, 16, 2048, "Cells along each side. Default: " + std::to_string(options.size));
  add_count(app, "--frames", options.frames, 1, 999,
            "Pictures, 30 for each second. Default: " + std::to_string(options.frames));
  parse(app, argc, argv, options);
  return options;
}

sparse_options parse_sparse_options(int argc, char** argv) {
  CLI::App app("Solves A x = b by conjugate gradients, and writes x as FOLDER/solution.npy.", "sparse");
  sparse_options options;
  app.add_option("MATRIX", options.matrix, "A Matrix Market file of a symmetric, positive definite matrix")
      ->type_name("")
      ->required();
  app.add_option("--right-side", options.right_side, "A .npy file of doubles. Default: ones")->type_name("FILE");
  add_count(app, "--iterations", options.most_iterations, 0, 1'000'000'000, "The most. Default: ten for each row");
  app.add_option("--tolerance", options.tolerance, "The length of the residual over that of b. Default: 1e-10")
      ->check(from_zero_to(1))
      ->option_text("X");
  parse(app, argc, argv, options);
  return options;
}

groupby_options parse_groupby_options(int argc, char** argv) {
  CLI::App app("Adds up the amounts of each key in a CSV file, and prints the greatest totals.", "groupby");
  groupby_options options;
  app.add_option("INPUT", options.input, "A CSV file whose first line names the columns")->type_name("")->required();
  app.add_option("--by", options.key, "The column of the keys")->type_name("NAME")->required();
  app.add_option("--sum", options.amount, "The column of the amounts")->type_name("NAME")->required();
  add_count(app, "--top", options.count, 1, 1'000'000'000,
            "How many groups. Default: " + std::to_string(options.count));
  parse_with_device(app, argc, argv, options);
  return options;
}

trial_options parse_trial_options(const std::string& purpose, int argc, char** argv,
                                  const std::vector<std::string>& known_names) {
  CLI::App app(purpose, std::filesystem::path(argv[0]).filename());
  trial_options options;
  app.add_option("NAME", options.names, "Default: all of them")->check(CLI::IsMember(known_names))->type_name("");
  add_count(app, "--size", options.size, 1, 4096,
            "The side of a matrix or a grid, and the count of anything else. Default: " + std::to_string(options.size));
  parse_with_device(app, argc, argv, options);
  return options;
}

}  // namespace examples
