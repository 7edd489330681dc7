# The stand-ins for clangd are written by hand. They must have the API's names, and accept code that uses it.
foreach(form real stand_in)
  add_executable(editor_${form}_names names.cpp)
  target_link_libraries(editor_${form}_names PRIVATE sheen::sheen sheen_warnings)
endforeach()
sheen_share_header(editor_real_names)
target_compile_definitions(editor_stand_in_names PRIVATE SHEEN_EDITOR)
set_target_properties(editor_stand_in_names PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_test(NAME editor_names COMMAND bash -c "diff <(\"$0\" | sort -u) <(\"$1\" | sort -u)"
  $<TARGET_FILE:editor_real_names> $<TARGET_FILE:editor_stand_in_names>)

add_library(editor_uses OBJECT ../pipeline/outputs_test.cpp "${PROJECT_SOURCE_DIR}/examples/algorithms/main.cpp")
target_include_directories(editor_uses PRIVATE .. "${PROJECT_SOURCE_DIR}/examples")
target_link_libraries(editor_uses PRIVATE sheen::generator GTest::gtest)
target_compile_options(editor_uses PRIVATE -DSHEEN_EDITOR -O0 -w -fpermissive)
set_target_properties(editor_uses PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
