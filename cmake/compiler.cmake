# All that the build knows about particular compilers. Sets the SHEEN_..._FLAGS, or stops with one message.
# The installed package includes this file too, because a user's compiler need not be the one that built Sheen.

function(sheen_compiler_accepts result)
  # The standard is named here because an older CMake or compiler may not know it, which is what this finds out.
  unset(CMAKE_CXX_STANDARD)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  try_compile(accepted SOURCE_FROM_CONTENT reflection.cpp [=[
    #include <meta>
    #ifndef __has_embed
    #error "no #embed"
    #endif
    struct mark {};
    [[=mark{}]] int twice(int x) { return 2 * x; }
    static_assert(std::meta::annotations_of(^^twice).size() == 1 && std::meta::parameters_of(^^twice).size() == 1);
  ]=] COMPILE_DEFINITIONS -std=c++26 ${ARGN} NO_CACHE)
  set(${result} ${accepted} PARENT_SCOPE)
endfunction()

# The generator is a whole compiler, run by constant evaluation: the default limits would stop it at a few hundred lines.
set(SHEEN_COMPILE_FLAGS -freflection -fcontracts
  -fconstexpr-ops-limit=1099511627776 -fconstexpr-loop-limit=2147483647 -fconstexpr-depth=4096)
set(SHEEN_LINK_FLAGS -fcontracts)

# The CPU back end runs the host's build of a stage and of all that it calls, which must round as a device does.
set(SHEEN_ROUNDING_FLAGS -ffp-contract=off)

# A kernel neither sets errno nor traps, and its scalar parts are faster if the compiler knows. No result changes.
set(SHEEN_VECTORISING_FLAGS -fno-math-errno -fno-trapping-math)

if(NOT SHEEN_COMPILER_IS_SUITABLE)
  sheen_compiler_accepts(sheen_accepted ${SHEEN_COMPILE_FLAGS})
  # Only GCC runs the scanner.
  if(NOT sheen_accepted OR NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    message(FATAL_ERROR
      "Sheen needs a compiler with C++26 reflection, annotations and #embed: GCC 16 or later. "
      "${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, which lacks them.\n"
      "Configure afresh with another (cmake --fresh -DCMAKE_CXX_COMPILER=g++-16 ...), or run the command under "
      "Sheen's `./dev exec`, which installs GCC 16 into a folder of its own.")
  endif()
  set(SHEEN_COMPILER_IS_SUITABLE TRUE CACHE INTERNAL "")
endif()

if(CMAKE_VERSION VERSION_LESS 3.30)
  message(FATAL_ERROR "Sheen needs CMake 3.30 or later, the first to know C++26 in GCC. This is ${CMAKE_VERSION}.")
endif()

# C++26 has CMake scan for modules, and GCC 16 then fails on any header whose path is not ASCII.
if(NOT DEFINED CMAKE_CXX_SCAN_FOR_MODULES AND "${CMAKE_SOURCE_DIR}${CMAKE_BINARY_DIR}${CMAKE_CURRENT_LIST_DIR}" MATCHES "[^ -~]")
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF CACHE BOOL "Off, since GCC cannot scan files whose paths are not ASCII")
endif()
