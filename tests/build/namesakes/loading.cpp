// usage: loading DEVICE PATH_WITHOUT_NUMBER. Each plugin is closed before its results are read.
#include <dlfcn.h>

#include <array>
#include <cstdio>
#include <string>

#include <sheen/array.hpp>
#include <sheen/device.hpp>
#include <sheen/error.hpp>

int main(int /*argc*/, char** argv) {
  const sheen::device target = sheen::device::open(argv[1]);
  for (const std::string amount : {"100", "200", "100"}) {
    void* plugin = dlopen((argv[2] + amount + ".so").c_str(), RTLD_NOW | RTLD_LOCAL);
    if (plugin == nullptr) return 1;
    using entry_point = void(sheen::array<int>&, const sheen::device&);
    auto* run = reinterpret_cast<entry_point*>(dlsym(plugin, ("run_public_" + amount).c_str()));
    sheen::array<int> valid(std::array{1});
    sheen::array<int> invalid(std::array{1000});
    run(valid, target);
    run(invalid, target);
    dlclose(plugin);

    std::printf("%d ", valid.host()[0]);
    try {
      std::printf("%d ", invalid.host()[0]);
    } catch (const sheen::contract_violation& violation) {
      std::printf("%s ", std::string(violation.what()).contains("stages.cpp:12") ? "refused" : violation.what());
    }
  }
}
