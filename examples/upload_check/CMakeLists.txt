cmake_minimum_required(VERSION 3.18)
project(upload_check LANGUAGES CXX)

find_package(onnxlint REQUIRED COMPONENTS linter)

add_executable(upload-check upload_check.cpp)
target_link_libraries(upload-check PRIVATE onnxlint::linter)
