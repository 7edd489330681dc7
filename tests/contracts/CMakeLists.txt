# Contracts, the checked mode and printing. The headers hold most of it, so that Sheen is parsed once for them all.
sheen_add_test(contracts_test contracts_test.cpp ignored_test.cpp)
sheen_device_headers(contracts_test .)
target_compile_options(contracts_test PRIVATE -O0)
set_source_files_properties(ignored_test.cpp PROPERTIES COMPILE_OPTIONS "-fcontract-evaluation-semantic=ignore;-DNDEBUG")
