// mgc lib stats.mg && g++ -std=c++17 from-cpp.cpp stats.o -pthread -o from-cpp && ./from-cpp
#include <cstdio>

#include "stats.h"

int main() {
  mg::Matrix points(4, 2, {1, 3, 2, 5, 3, 7, 4, 11});
  std::printf("covariance %.3f\n", mg::covariance(points)(0, 1));

  auto [slope, intercept, miss] = mg::fit({1, 2, 3, 4}, {3, 5, 7, 11});
  std::printf("slope %.3f\n", slope);

  try {
    mg::fit({1, 2, 3, 4}, {3, 5, 7});
  } catch (const std::invalid_argument &error) {
    std::printf("refused: %s\n", error.what());
  }
}
