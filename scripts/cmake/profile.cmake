# Every instruction takes a long path through many short functions, which runs a fifth faster if the compiler knows the
# usual branches. scripts/train records them. A function that has changed since is compiled as it would be without.
set(ASCSIM_PROFILE "use" CACHE STRING "Profile-guided optimisation with clang 19: use, generate or off")
set_property(CACHE ASCSIM_PROFILE PROPERTY STRINGS use generate off)

if(ASCSIM_PROFILE STREQUAL "generate")
    add_link_options(-fprofile-generate)
endif()

# ascsim_guide(LAYER...)
function(ascsim_guide)
    if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR NOT CMAKE_CXX_COMPILER_VERSION MATCHES "^19\\."
       OR NOT CMAKE_BUILD_TYPE STREQUAL "Release" OR ASCSIM_SANITIZE OR NOT ASCSIM_PROFILE)
        return()
    endif()
    if(ASCSIM_PROFILE STREQUAL "generate")
        set(options -fprofile-generate)
    else()
        set(options -fprofile-use=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/branches.profdata -Wno-backend-plugin)
    endif()
    foreach(layer ${ARGN})
        # Static functions are known by their file's name alone, wherever the tree lies.
        target_compile_options(ascsim_${layer} PRIVATE ${options} "SHELL:-mllvm -static-func-full-module-prefix=false")
    endforeach()
endfunction()
