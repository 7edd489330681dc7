#include "probe.hpp"

#include "config.h"

REPORT(LEVEL)
