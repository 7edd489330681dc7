// A shader's step as an editor sees it.
#pragma once

#include <sheen/detail/runtime/shader_call.hpp>
#include <sheen/editor/chains.hpp>

namespace sheen::detail {

template <class Input, class Result, int Rank> chain<Result, Rank> shader_step(shader_call call);
template <class T> const element_field* fields_of();

}  // namespace sheen::detail
