if(NOT SHEEN_BUILD_INSPECTOR)
  return()
endif()

# One object, with both machine code and bytecode, from which every kind of file is linked.
add_library(inspected_object OBJECT samples.cpp)
target_link_libraries(inspected_object PUBLIC sheen::sheen PRIVATE sheen_warnings)
target_compile_options(inspected_object PRIVATE -O1 -fPIC -flto -ffat-lto-objects -ffunction-sections -fdata-sections)

add_library(inspected_archive STATIC)
add_library(inspected_library SHARED)
add_executable(inspected_program)
add_executable(inspected_stripped)
foreach(kind archive library program stripped)
  target_link_libraries(inspected_${kind} PRIVATE inspected_object)
  set_target_properties(inspected_${kind} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endforeach()
target_link_options(inspected_library PRIVATE -fno-lto)
target_link_options(inspected_program PRIVATE -fno-lto)
target_link_options(inspected_stripped PRIVATE -flto=1 -s LINKER:--gc-sections)

add_library(inspected_ir OBJECT kept_ir.cpp)
target_link_libraries(inspected_ir PRIVATE sheen::sheen sheen_warnings)
target_compile_options(inspected_ir PRIVATE -O0 -DSHEEN_KEEP_IR -DSHEEN_VERIFY_IR)

# Each test is a function of the script.
foreach(name listing every_kind_of_file first_record_format kept_ir bad_files bad_arguments disassembly
    extraction exported_header devices)
  add_test(NAME inspect_${name}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/inspect_test.sh" ${name} $<TARGET_FILE:sheen-inspect> "${CMAKE_CURRENT_BINARY_DIR}")
  set_tests_properties(inspect_${name} PROPERTIES ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CMAKE=${CMAKE_COMMAND}")
endforeach()
