# Finds the libraries that we use. Gives the target dgm_dependencies for this build, and the list
# dgm_library_files for those who link the installed static library.

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(DGM_YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(DGM_LAPACKE REQUIRED IMPORTED_TARGET lapacke)

# Prefer OpenBLAS's OpenMP flavour, which shares our threads. The pthread flavour's own pool spins
# after every call, and takes the cores from our loops.
find_library(DGM_OPENBLAS NAMES openblaso openblas PATH_SUFFIXES openblas-openmp REQUIRED
             DOC "OpenBLAS, best in its OpenMP flavour")
# We may call it only through LAPACKE. If the linker dropped it, the system's default would load.
set(keep_openblas "-Wl,--push-state,--no-as-needed,${DGM_OPENBLAS},--pop-state" ${DGM_OPENBLAS})

add_library(dgm_dependencies INTERFACE)
target_link_libraries(dgm_dependencies INTERFACE
  OpenMP::OpenMP_C HDF5::HDF5 PkgConfig::DGM_YAML PkgConfig::DGM_LAPACKE ${keep_openblas} m)

set(dgm_library_files ${HDF5_C_LIBRARIES} ${DGM_YAML_LINK_LIBRARIES} ${DGM_LAPACKE_LINK_LIBRARIES}
                      ${keep_openblas} ${OpenMP_C_LIBRARIES} -lm)
