# -DASCSIM_SANITIZE=address,undefined builds the model with these sanitizers, and ascsim-cc links them into programs.
set(ASCSIM_SANITIZE "" CACHE STRING "Sanitizers, as in -fsanitize=address,undefined")
set(ASCSIM_SANITIZER_RUNTIME "")
if(ASCSIM_SANITIZE)
    add_compile_options(-fsanitize=${ASCSIM_SANITIZE} -fno-sanitize-recover=all -g1 -D_GLIBCXX_ASSERTIONS)
    add_link_options(-fsanitize=${ASCSIM_SANITIZE})
    # Programs are always linked by clang, whose own runtime does not suit code from GCC. That code names its runtime,
    # which then only has to be loaded before the C library.
    if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
        set(ASCSIM_SANITIZER_RUNTIME -fsanitize=${ASCSIM_SANITIZE})
    elseif(ASCSIM_SANITIZE MATCHES "address|thread")
        string(SUBSTRING ${CMAKE_MATCH_0} 0 1 initial)
        execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=lib${initial}san.so
                        OUTPUT_VARIABLE ASCSIM_SANITIZER_RUNTIME OUTPUT_STRIP_TRAILING_WHITESPACE)
    endif()
endif()
