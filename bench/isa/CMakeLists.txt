# The instrument of ./dev isa.
add_library(sheen_isa_analysis STATIC EXCLUDE_FROM_ALL hot_path.cpp listing.cpp module.cpp profile.cpp)
target_include_directories(sheen_isa_analysis PUBLIC ..)
target_compile_features(sheen_isa_analysis PUBLIC cxx_std_26)
# Vulkan's structures are meant to be left zero.
target_compile_options(sheen_isa_analysis PUBLIC -O1 -Wno-missing-field-initializers)
target_link_libraries(sheen_isa_analysis PUBLIC sheen_warnings PRIVATE SPIRV-Tools SPIRV-Headers::SPIRV-Headers)
set_target_properties(sheen_isa_analysis PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD ON)

add_library(sheen_isa_twin MODULE EXCLUDE_FROM_ALL driver.cpp kernel.cpp twin.cpp)
target_link_libraries(sheen_isa_twin PRIVATE sheen_isa_analysis Vulkan::Vulkan nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
# The drivers have their own SPIRV-Tools.
target_link_options(sheen_isa_twin PRIVATE -Wl,--exclude-libs,ALL)
set_target_properties(sheen_isa_twin PROPERTIES UNITY_BUILD ON)

add_executable(sheen_isa EXCLUDE_FROM_ALL report.cpp)
target_link_libraries(sheen_isa PRIVATE sheen_isa_analysis nlohmann_json::nlohmann_json)

find_path(SHEEN_DRM_INCLUDE_DIR i915_drm.h PATH_SUFFIXES libdrm)
if(SHEEN_DRM_INCLUDE_DIR)
  add_library(sheen_i915_shim MODULE EXCLUDE_FROM_ALL i915_shim.cpp)
  target_include_directories(sheen_i915_shim SYSTEM PRIVATE "${SHEEN_DRM_INCLUDE_DIR}")
  target_link_libraries(sheen_i915_shim PRIVATE sheen_isa_analysis ${CMAKE_DL_LIBS})
endif()
