# Streams on one device, on several and over ranks. The headers hold most of it, so that Sheen is parsed once for all.
sheen_add_test(streams_test streams_test.cpp)
sheen_share_header(streams_test)
target_link_libraries(streams_test PRIVATE TBB::tbb)
# Below -O3, GCC 16 wrongly gives this warning for every std::generator.
target_compile_options(streams_test PRIVATE -Wno-mismatched-new-delete)

if(NOT TARGET sheen::mpi)
  return()
endif()

add_executable(ranks_test ranks_test.cpp)
target_link_libraries(ranks_test PRIVATE sheen::mpi sheen_warnings sheen_test_main)
sheen_share_header(ranks_test)
target_compile_options(ranks_test PRIVATE -Wno-mismatched-new-delete)
add_test(NAME ranks_test COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/ranks_test.sh" "$<TARGET_FILE:ranks_test>")
