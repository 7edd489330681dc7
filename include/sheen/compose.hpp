// Pull and push arrays, from which workgroup kernels are composed. They are plain C++ over sheen/group.hpp.
#pragma once

#include <sheen/compose/force.hpp>
#include <sheen/compose/levels.hpp>
#include <sheen/compose/pull.hpp>
#include <sheen/compose/push.hpp>
