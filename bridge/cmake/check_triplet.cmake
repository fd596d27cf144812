# A bot that builds its libzmq with another of vcpkg's triplets still compiles, and may crash only on a ladder.
if(VCPKG_TARGET_TRIPLET MATCHES "windows" AND NOT VCPKG_TARGET_TRIPLET MATCHES "-comsat$")
    message(WARNING "libzmq as vcpkg builds it for ${VCPKG_TARGET_TRIPLET} can abort StarCraft. "
                    "Use the triplet x86-windows-comsat, as docs/bots.md shows.")
endif()
