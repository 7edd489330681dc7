# A library of its own, so that only the programs that ask for it need MPI.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

add_library(sheen_mpi SHARED arguments.cpp communicator.cpp ranks.cpp)
add_library(sheen::mpi ALIAS sheen_mpi)
target_include_directories(sheen_mpi PRIVATE .. ../..)
target_link_libraries(sheen_mpi PUBLIC sheen MPI::MPI_CXX PRIVATE $<BUILD_INTERFACE:sheen_warnings> Threads::Threads)
set_target_properties(sheen_mpi PROPERTIES
  EXPORT_NAME mpi VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  VISIBILITY_INLINES_HIDDEN ON UNITY_BUILD ON INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON)
