find_package(GTest QUIET)
ascsim_require(GTest_FOUND "GoogleTest" libgtest-dev)
include(GoogleTest)

# One program holds every *_test.cpp. CTest runs each case in a process of its own, since a process has one chip.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(ascsim_tests ${sources})
target_compile_options(ascsim_tests PRIVATE -O0)
target_link_libraries(ascsim_tests PRIVATE ascsim_driver GTest::gtest_main ascsim Boost::json)
gtest_discover_tests(ascsim_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 120)

add_subdirectory(fuzz)
if(TARGET ascsim_rtl)
    add_subdirectory(cosim)
endif()
