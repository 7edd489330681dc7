#include "sobel/jobs.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <system_error>

namespace examples {
namespace {

namespace fs = std::filesystem;

bool has_image_extension(const fs::path& path) {
  std::string extension = path.extension().string();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension == ".png" || extension == ".jpg" || extension == ".jpeg" || extension == ".jpe" ||
         extension == ".jfif";
}

// The same for every spelling of a path, as far as the path can be followed.
fs::path identity(const fs::path& path) {
  std::error_code error;
  fs::path real = fs::weakly_canonical(fs::current_path() / path, error);
  return error ? path : real;
}

void add_file(job_list& list, const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  std::string problem;
  if (error) {
    problem = "cannot be opened: " + error.message();
  } else if (!fs::is_regular_file(status)) {
    problem = "is not a regular file";
  }
  list.jobs.push_back({path, {}, problem});
}

void add_folder(job_list& list, const fs::path& folder) {
  std::error_code error;
  const std::set<fs::path> entries(fs::directory_iterator(folder, error), fs::directory_iterator());
  const std::size_t jobs_before = list.jobs.size();
  for (const fs::path& entry : entries) {
    // Among hidden files are macOS's "._photo.jpg", which are not pictures.
    if (entry.filename().string().starts_with('.')) continue;
    if (std::error_code ignored; has_image_extension(entry) && !fs::is_directory(entry, ignored)) {
      add_file(list, entry);
    } else {
      list.skipped.push_back(entry);
    }
  }
  if (list.jobs.size() == jobs_before) {
    list.jobs.push_back({folder, {}, error ? "cannot be listed: " + error.message() : "holds no PNG or JPEG files"});
  }
}

void assign_outputs(std::vector<job>& jobs, const fs::path& output_folder) {
  std::set<fs::path> input_folders;
  for (const job& each : jobs) {
    if (!each.problem.empty()) continue;
    input_folders.insert(identity(each.input).parent_path());
    input_folders.insert(identity(each.input.parent_path() / "name").parent_path());
  }
  const bool beside_inputs = input_folders.contains(identity(output_folder / "name").parent_path());

  std::map<fs::path, fs::path> input_of;
  for (job& each : jobs) {
    if (!each.problem.empty()) continue;
    each.output = output_folder / each.input.stem() += ".png";
    if (std::error_code ignored; beside_inputs && fs::exists(each.output, ignored)) {
      each.problem = "would replace " + each.output.string() + ", in a folder of inputs: choose another with -o";
    } else if (const auto [first, is_first] = input_of.emplace(each.output, each.input); !is_first) {
      each.problem = "would be written to " + each.output.string() + ", like " + first->second.string() +
                     ": rename one, or run them separately";
    }
  }
}

}  // namespace

job_list plan_jobs(std::span<const fs::path> inputs, const fs::path& output_folder) {
  job_list list;
  for (const fs::path& input : inputs) {
    if (std::error_code ignored; fs::is_directory(input, ignored)) {
      add_folder(list, input);
    } else {
      add_file(list, input);
    }
  }

  // A file that is named twice, directly and through its folder say, is one job.
  std::set<std::pair<fs::path, fs::path>> seen;
  std::erase_if(list.jobs,
                [&](const job& each) { return !seen.emplace(identity(each.input), each.input.stem()).second; });
  std::erase_if(list.skipped, [&](const fs::path& path) { return seen.contains({identity(path), path.stem()}); });

  assign_outputs(list.jobs, output_folder);
  return list;
}

}  // namespace examples
