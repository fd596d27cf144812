# Finds the libraries: by their CMake packages under vcpkg, and as plain files under Linux distributions, which ship none
# for libzmq and a broken one for libzip. A bot that runs Comsat in process needs none of them.
function(comsat_find_plain target header library)
    find_path(${library}_INCLUDE_DIR ${header})
    find_library(${library}_LIBRARY ${library})
    if(${library}_INCLUDE_DIR AND ${library}_LIBRARY)
        add_library(${target} UNKNOWN IMPORTED)
        set_target_properties(${target} PROPERTIES
            IMPORTED_LOCATION "${${library}_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${${library}_INCLUDE_DIR}")
    endif()
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/check_triplet.cmake")

if(NOT TARGET libzmq AND NOT TARGET libzmq-static)
    find_package(ZeroMQ CONFIG QUIET)
endif()
if(NOT TARGET libzmq AND NOT TARGET libzmq-static)
    comsat_find_plain(libzmq zmq.h zmq)
endif()
if(WIN32 OR VCPKG_TOOLCHAIN)
    find_package(ZLIB QUIET)  # libzip 1.9 links it without finding it
    find_package(libzip CONFIG QUIET)
endif()
if(NOT TARGET libzip::zip)
    comsat_find_plain(libzip::zip zip.h zip)
endif()
find_package(LibLZMA QUIET)

if(TARGET libzmq OR TARGET libzmq-static)
    find_package(Threads REQUIRED)
    add_library(comsat_zmq INTERFACE)
    target_link_libraries(comsat_zmq INTERFACE $<IF:$<TARGET_EXISTS:libzmq>,libzmq,libzmq-static> Threads::Threads)
endif()

if(NOT WIN32)
    find_package(Iconv REQUIRED)  # a part of the C library, but for macOS
    set(comsat_system_libraries Iconv::Iconv)
endif()
