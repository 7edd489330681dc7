#include <sheen/sheen.hpp>

#include "application.hpp"
#include "faults.hpp"
#include "shaders.hpp"
