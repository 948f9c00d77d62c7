# halfword_assets(TARGET [PROJECT folder] [OUT folder] [FLAGS option...])
#
# Build the manifest in PROJECT (this source folder) into OUT (assets, in this binary folder) before
# TARGET, and add its sources and headers to TARGET. The manifest needs link = "c", or link = "asm" in a
# project that enables the ASM language.

function(halfword_assets target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "PROJECT;OUT" "FLAGS")
    find_program(HALFWORD halfword REQUIRED NO_CMAKE_FIND_ROOT_PATH)
    if(NOT arg_OUT)
        set(arg_OUT assets)
    endif()
    get_filename_component(project "./${arg_PROJECT}" ABSOLUTE)
    if(IS_ABSOLUTE "${arg_PROJECT}")
        set(project "${arg_PROJECT}")
    endif()
    get_filename_component(out "${arg_OUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    set(command "${HALFWORD}" build "${project}" --out "${out}" --quiet ${arg_FLAGS})

    # CMake must know the sources now, so build now, and configure again whenever the list may change.
    execute_process(COMMAND ${command} COMMAND_ERROR_IS_FATAL ANY)
    include("${out}/assets.cmake")
    foreach(path IN LISTS HALFWORD_WATCHED)
        get_filename_component(path "${path}" ABSOLUTE BASE_DIR "${project}")
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
    endforeach()

    list(TRANSFORM HALFWORD_FILES PREPEND "${out}/src/")
    add_custom_target(${target}_halfword COMMAND ${command} BYPRODUCTS ${HALFWORD_FILES} VERBATIM)
    add_dependencies(${target} ${target}_halfword)
    target_sources(${target} PRIVATE ${HALFWORD_FILES})
    target_include_directories(${target} PRIVATE "${out}/src")
endfunction()
