#pragma once

namespace sheen::generator {

/// The index of a token, so positions compare in the order of the text. Zero is nowhere.
enum position : int {};

}  // namespace sheen::generator
