// What any program with a pipeline includes anyway.
#include <filesystem>
#include <generator>
#include <mdspan>
#include <meta>

int main() {}
