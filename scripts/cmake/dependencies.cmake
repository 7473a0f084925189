# Finds the system's libraries. A missing one is one line that says what to install.
function(ascsim_require found what package)
    if(NOT ${found})
        # After a leading space, CMake does not wrap the line.
        message(FATAL_ERROR " ${what} is missing: install it (Debian: apt install ${package})")
    endif()
endfunction()

find_package(Threads REQUIRED)

find_path(SYSTEMC_INCLUDE_DIR systemc HINTS ENV SYSTEMC_HOME PATH_SUFFIXES include)
find_library(SYSTEMC_LIBRARY systemc HINTS ENV SYSTEMC_HOME PATH_SUFFIXES lib lib-linux64)
ascsim_require(SYSTEMC_INCLUDE_DIR "SystemC 2.3.4 or later" libsystemc-dev)
ascsim_require(SYSTEMC_LIBRARY "SystemC 2.3.4 or later" libsystemc-dev)
add_library(ascsim::systemc UNKNOWN IMPORTED GLOBAL)
set_target_properties(ascsim::systemc PROPERTIES IMPORTED_LOCATION ${SYSTEMC_LIBRARY}
                                                 INTERFACE_INCLUDE_DIRECTORIES ${SYSTEMC_INCLUDE_DIR})

find_package(hwy QUIET)
ascsim_require(hwy_FOUND "Highway" libhwy-dev)
find_package(tomlplusplus QUIET)
ascsim_require(tomlplusplus_FOUND "toml++" libtomlplusplus-dev)
find_package(fmt QUIET)
ascsim_require(fmt_FOUND "fmt" libfmt-dev)
find_package(Boost 1.81 QUIET CONFIG COMPONENTS json program_options)
ascsim_require(Boost_FOUND "Boost 1.81 or later" "libboost-json1.81-dev libboost-program-options1.81-dev")

find_path(ASCSIM_XXHASH_INCLUDE_DIR xxhash.h)
ascsim_require(ASCSIM_XXHASH_INCLUDE_DIR "xxHash" libxxhash-dev)

find_program(ASCSIM_CLANG clang++-19 DOC "The clang that compiles kernels")
ascsim_require(ASCSIM_CLANG "clang 19" clang-19)
find_path(ASCSIM_LLVM_INCLUDE_DIR llvm/Passes/PassPlugin.h HINTS /usr/lib/llvm-19/include NO_SYSTEM_ENVIRONMENT_PATH)
ascsim_require(ASCSIM_LLVM_INCLUDE_DIR "LLVM 19's headers" llvm-19-dev)
find_file(ASCSIM_CLANG_HEADER clang/Frontend/FrontendPluginRegistry.h PATHS ${ASCSIM_LLVM_INCLUDE_DIR} NO_DEFAULT_PATH)
ascsim_require(ASCSIM_CLANG_HEADER "clang 19's headers" libclang-19-dev)
