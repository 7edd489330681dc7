// The unit that the cost of a stage is given in.
#include <sheen/sheen.hpp>

int main() {}
