cmake_minimum_required(VERSION 3.20)
project(fusion LANGUAGES CXX)

find_package(onnxlint REQUIRED)
onnxlint_add_plugin(fusion fusion.cpp)

enable_testing()
add_test(NAME fixtures
  COMMAND onnxlint::onnxlint test --plugin $<TARGET_FILE:fusion> tests
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
