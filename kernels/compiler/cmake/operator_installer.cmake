# A script that packs custom_opp_SYSTEM_PROCESSOR.run. `files` has each file, and then its folder in the package.
set(stage "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}_package")
file(REMOVE_RECURSE "${stage}")
while(files)
    list(POP_FRONT files file folder)
    file(COPY "${file}" DESTINATION "${stage}/${name}/${folder}")
endwhile()
file(WRITE "${stage}/${name}/.ascsim" "This package was built by ascsim, and installing it again replaces its files.\n")
file(WRITE "${stage}/${name}/bin/set_env.bash" [[
package=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." >/dev/null && pwd)
export ASCEND_CUSTOM_OPP_PATH=$package${ASCEND_CUSTOM_OPP_PATH:+:$ASCEND_CUSTOM_OPP_PATH}
export LD_LIBRARY_PATH=$package/op_api/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
]])
if(NOT cpack STREQUAL "" AND NOT cpack)
    file(COPY "${stage}/${name}" DESTINATION "${destination}/packages/vendors")
    return()
endif()

set(system linux)
if(EXISTS /etc/os-release)
    file(STRINGS /etc/os-release system REGEX "^ID=")
    string(REGEX REPLACE "^ID=|\"" "" system "${system}")
endif()
set(installer "custom_opp_${system}_${processor}.run")
configure_file("${CMAKE_CURRENT_LIST_DIR}/operator_installer.sh.in" "${stage}/header" @ONLY)
execute_process(COMMAND "${CMAKE_COMMAND}" -E tar czf archive "${name}" WORKING_DIRECTORY "${stage}"
    COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND cat header archive OUTPUT_FILE "${stage}/${installer}" WORKING_DIRECTORY "${stage}"
    COMMAND_ERROR_IS_FATAL ANY)
file(CHMOD "${stage}/${installer}" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ
    WORLD_EXECUTE)
file(MAKE_DIRECTORY "${destination}")
execute_process(COMMAND "${CMAKE_COMMAND}" -E copy "${stage}/${installer}" "${destination}" COMMAND_ERROR_IS_FATAL ANY)
