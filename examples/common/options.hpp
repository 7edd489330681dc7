// The examples' command lines. Each function exits after --help, --list-devices or a mistake.
#pragma once

#include <filesystem>
#include <optional>
#include <sheen/device.hpp>
#include <string>
#include <vector>

namespace examples {

struct device_options {
  std::optional<std::string> device_id;

  [[nodiscard]] sheen::device open_device() const {
    return device_id ? sheen::device::open(*device_id) : sheen::device::open();
  }
};

struct common_options : device_options {
  std::filesystem::path output_folder;
};

struct sobel_options : common_options {
  std::vector<std::filesystem::path> inputs;
};

struct latbol_options : common_options {
  std::string case_name;
  int size = 64;
  std::optional<int> steps;
};

struct scene_options : common_options {
  int frames = 12;
  int width = 1280;
};

struct pathtracer_options : common_options {
  int width = 640;
  int samples = 64;
};

struct autodiff_options : common_options {
  int count = 100;
  double drag = 0.005;
};

struct mpm_options : common_options {
  int size = 128;
  int frames = 30;
};

struct sparse_options : common_options {
  std::string matrix;
  std::optional<std::string> right_side;
  std::optional<int> most_iterations;
  double tolerance = 1e-10;
};

struct groupby_options : device_options {
  std::string input, key, amount;
  int count = 10;
};

struct trial_options : device_options {
  std::vector<std::string> names;
  int size = 500;
};

sobel_options parse_sobel_options(int argc, char** argv);
latbol_options parse_latbol_options(int argc, char** argv);
scene_options parse_scene_options(int argc, char** argv);
pathtracer_options parse_pathtracer_options(int argc, char** argv);
autodiff_options parse_autodiff_options(int argc, char** argv);
mpm_options parse_mpm_options(int argc, char** argv);
sparse_options parse_sparse_options(int argc, char** argv);
groupby_options parse_groupby_options(int argc, char** argv);
trial_options parse_trial_options(const std::string& purpose, int argc, char** argv,
                                  const std::vector<std::string>& known_names);

}  // namespace examples
