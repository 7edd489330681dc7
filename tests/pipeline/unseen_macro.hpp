// Not a device header, so the generator cannot see that it changes what a name means.
#pragma once

#define hidden_offset 3
