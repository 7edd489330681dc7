// Algorithms on whole arrays. Each makes a fragment, or a chain if its first argument is the input.
#pragma once

#include <sheen/algorithms/accumulate.hpp>
#include <sheen/algorithms/arrange.hpp>
#include <sheen/algorithms/by_key.hpp>
#include <sheen/algorithms/histogram.hpp>
#include <sheen/algorithms/map.hpp>
#include <sheen/algorithms/matrix.hpp>
#include <sheen/algorithms/reduce.hpp>
#include <sheen/algorithms/scan.hpp>
#include <sheen/algorithms/scatter.hpp>
#include <sheen/algorithms/select.hpp>
#include <sheen/algorithms/sort.hpp>
