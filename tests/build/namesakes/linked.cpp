#include <sheen/device.hpp>

extern "C" void run_local_100(const sheen::device& target);
extern "C" void run_local_200(const sheen::device& target);

int main(int /*argc*/, char** argv) {
  const sheen::device target = sheen::device::open(argv[1]);
  run_local_100(target);
  run_local_200(target);
}
