cmake_minimum_required(VERSION 3.25)
project(LavexExample LANGUAGES CXX)

find_package(Lavex 0.1 REQUIRED)

add_executable(one_bet one_bet.cpp)
target_link_libraries(one_bet PRIVATE Lavex::engine)
