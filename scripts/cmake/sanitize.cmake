# -DASCSIM_SANITIZE=address,undefined builds the model with these sanitizers, and ascsim-cc links them into programs.
set(ASCSIM_SANITIZE "" CACHE STRING "Sanitizers, as in -fsanitize=address,undefined")
if(ASCSIM_SANITIZE)
    if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
        message(FATAL_ERROR "ASCSIM_SANITIZE needs the clang that links kernels: add -DCMAKE_CXX_COMPILER=clang++-19")
    endif()
    add_compile_options(-fsanitize=${ASCSIM_SANITIZE} -fno-sanitize-recover=all -g1 -D_GLIBCXX_ASSERTIONS)
    add_link_options(-fsanitize=${ASCSIM_SANITIZE})
endif()
