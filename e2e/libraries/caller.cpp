// Prints only what is wrong.
#include <cstdio>
#include <cstring>

#include "model.h"
#include "other.h"

#define EXPECT(...) ((__VA_ARGS__) ? 0 : std::printf("line %d: %s\n", __LINE__, #__VA_ARGS__))

template <typename Exception, typename Action> static bool throws(const char *words, Action action) {
  try {
    action();
  } catch (const Exception &exception) {
    return std::strstr(exception.what(), words);
  }
  return false;
}

int main() {
  using Numbers = std::vector<double>;
  mg::Matrix a(2, 3, {1, 2, 3, 4, 5, 6});
  a(1, 0) = -4;
  const mg::Matrix doubled = mg::twice(a);
  EXPECT(doubled.rows == 2 && doubled.cols == 3 && doubled(1, 0) == -8);
  EXPECT(mg::free(doubled).data == Numbers{12, 14});
  EXPECT(mg::scaled(2, {1, 2}) == std::tuple(6.0, Numbers{2, 4}, Numbers{1, 2}));
  EXPECT(mg::same({{1, 3, 2}, a.data})(0, 2, 0) == 5);
  EXPECT(mg::answer() == 42 && mg::twice(mg::Matrix()).data.empty());

  EXPECT(throws<std::invalid_argument>("(3 vs 2)", [&] { mg::fixed({3, 2, a.data}); }));
  EXPECT(throws<std::invalid_argument>("rank 3", [&] { mg::same({{6}, a.data}); }));
  EXPECT(throws<std::invalid_argument>("does not fit", [] { mg::Matrix(2, 2, {1}); }));
  EXPECT(throws<std::runtime_error>("must be positive", [&] { mg::positive(a); }));
  EXPECT(throws<std::bad_alloc>("", [&] { mg::huge(a, 1e15); }));
  a.rows = 9;
  EXPECT(throws<std::invalid_argument>("does not fit", [&] { mg::twice(a); }));
  std::puts("done");
}
