#include <sheen/sheen.hpp>

#include "balance.hpp"
#include "long_stream.hpp"
#include "one_device.hpp"
#include "several_devices.hpp"
#include "stopping.hpp"
#include "threads.hpp"
