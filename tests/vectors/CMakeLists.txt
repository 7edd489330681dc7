# The CPU back end's vector code, against the host compiler's build of the same functions. The other suites are not optimised, and so
# have the same instructions interpreted.
sheen_add_test(vectors_test vectors_test.cpp)
target_compile_options(vectors_test PRIVATE -O2)
sheen_test_vectors(vectors_test)

add_executable(instructions_test instructions_test.cpp)
target_include_directories(instructions_test PRIVATE "${PROJECT_SOURCE_DIR}/backends" $<TARGET_PROPERTY:sheen,INCLUDE_DIRECTORIES>)
target_link_libraries(instructions_test PRIVATE sheen_warnings)
target_compile_features(instructions_test PRIVATE cxx_std_26)
target_compile_options(instructions_test PRIVATE -O2)
sheen_register_test(instructions_test)
