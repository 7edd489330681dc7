#include "probe.hpp"

REPORT(1)
