# The native library alone, without the bridge's tests, installed straight into the prefix.
cmake_minimum_required(VERSION 3.21)
project(comsat_java LANGUAGES CXX)

add_subdirectory(../.. comsat)
install(FILES $<TARGET_FILE:comsat_c> DESTINATION .)
