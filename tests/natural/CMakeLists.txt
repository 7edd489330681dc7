# What users of Thrust, Kokkos and NumPy write first: captures, arrays as values, accumulators, keys and loops.
sheen_add_test(natural_test values_test.cpp keys_test.cpp fourier_test.cpp npy_test.cpp)
sheen_share_header(natural_test)
