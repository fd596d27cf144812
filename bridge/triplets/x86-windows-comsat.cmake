# vcpkg's x86-windows-static-md, with a libzmq that is safe inside StarCraft.
set(VCPKG_TARGET_ARCHITECTURE x86)
set(VCPKG_CRT_LINKAGE dynamic)
set(VCPKG_LIBRARY_LINKAGE static)

# By default libzmq wakes its threads through Unix sockets in the temporary folder and polls them with wepoll. Where
# that fails, as it can under a user name that is not ASCII, it aborts the process. It would also be built for the
# Windows that builds it, and ladders run Windows 7.
if(PORT STREQUAL "zeromq")
    set(VCPKG_CMAKE_CONFIGURE_OPTIONS -DPOLLER=select -DZMQ_HAVE_IPC=OFF -DZMQ_WIN32_WINNT=0x0601)
endif()
