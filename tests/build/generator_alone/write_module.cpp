#include <cstdio>
#include <sheen/spirv.hpp>

[[= sheen::stage]] int twice(int x) pre(x < 1000) { return 2 * x; }

int main() { std::fwrite(sheen::spirv<twice>.data(), 1, sheen::spirv<twice>.size_bytes(), stdout); }
