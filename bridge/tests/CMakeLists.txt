add_library(stand_in STATIC stand_in/client.cpp stand_in/game.cpp stand_in/script.cpp)
target_include_directories(stand_in PUBLIC stand_in)
target_compile_features(stand_in PUBLIC cxx_std_17)

if(TARGET comsat_playback)
    add_executable(runtime_driver runtime_driver.cpp)
    target_link_libraries(runtime_driver PRIVATE comsat_playback)
    add_executable(c_player c_player.cpp)
    target_link_libraries(c_player PRIVATE comsat::c comsat_playback)
endif()

if(NOT TARGET comsat::bridge)
    comsat_add_missing_test(bridge "libzmq")
    return()
endif()

# Compiled once for all the programs below.
add_library(bridge_on_stand_in STATIC)
target_link_libraries(bridge_on_stand_in PRIVATE comsat::bridge PUBLIC comsat_link stand_in)
set_target_properties(stand_in bridge_on_stand_in PROPERTIES UNITY_BUILD ON)

add_executable(scripted_bot scripted_bot.cpp)
target_link_libraries(scripted_bot PRIVATE bridge_on_stand_in)
add_executable(dll_host dll_host.cpp)
target_link_libraries(dll_host PRIVATE stand_in ${CMAKE_DL_LIBS})
add_executable(released_bot ../../tests/release/programs/cpp_bot.cpp)
target_link_libraries(released_bot PRIVATE bridge_on_stand_in)
comsat_add_programs(stand_in_ bridge_on_stand_in)

add_library(stand_in_ladder_bot MODULE ../examples/ladder_bot.cpp)
target_link_libraries(stand_in_ladder_bot PRIVATE comsat::embedded stand_in)
set_target_properties(stand_in_ladder_bot PROPERTIES PREFIX "" UNITY_BUILD ON)

# The checks are pytest's, since they start and kill real servers, and since the Python bridge must pass the same ones.
get_filename_component(repository "${PROJECT_SOURCE_DIR}" DIRECTORY)
function(add_pytest name file)
    add_test(NAME ${name} WORKING_DIRECTORY "${repository}"
        COMMAND "${CMAKE_COMMAND}" -E env "COMSAT_BRIDGE_PROGRAMS=$<TARGET_FILE_DIR:scripted_bot>"
                "${CMAKE_COMMAND}" "-DTESTS=${file}" -P "${PROJECT_SOURCE_DIR}/cmake/run_pytest.cmake")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped: needs" TIMEOUT 900)
endfunction()

foreach(topic rows commands advice outages replies)
    add_pytest(${topic} tests/bots/test_${topic}.py)
endforeach()
foreach(topic conformance examples triplet windows)
    add_pytest(${topic} bridge/tests/test_${topic}.py)
endforeach()
set_tests_properties(windows PROPERTIES COST 90)  # a long one, so it starts early
if(TARGET runtime_driver)
    foreach(topic parity memory damage in_process)
        add_pytest(${topic} bridge/tests/test_${topic}.py)
    endforeach()
else()
    comsat_add_missing_test(parity "libzip and liblzma")
endif()
find_program(COMSAT_MAVEN mvn)
if(COMSAT_MAVEN AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_pytest(java bridge/java/tests)
    set_tests_properties(java PROPERTIES COST 100)  # a long one, so it starts first
else()
    comsat_add_missing_test(java "Maven and a JDK, on Linux")
endif()
if(TARGET stand_in_comsat-record)
    add_pytest(recorder bridge/tests/test_recorder.py)
else()
    comsat_add_missing_test(recorder "libzip")
endif()
