// Compiles only if the runtime declares each call of the driver so that it passes what cuda.h's declaration takes.
#include <cuda.h>

#include "driver.h"

template <class Ours, class Theirs> constexpr bool alike = __is_same(Ours, Theirs);
template <class Theirs> requires __is_enum(Theirs) constexpr bool alike<int, Theirs> = sizeof(Theirs) == sizeof(int);
template <class Theirs> requires __is_class(Theirs) constexpr bool alike<void, Theirs> = true; // behind a handle
template <class Ours, class Theirs> constexpr bool alike<Ours *, Theirs *> = alike<Ours, Theirs>;
template <class Result, class... Ours, class... Theirs>
constexpr bool alike<Result(Ours...), CUresult(Theirs...)> = alike<Result, CUresult> && (alike<Ours, Theirs> && ...);

#define CHECK(name, ...) static_assert(alike<decltype(MgDriver::name), decltype(&name)>, #name);
MG_DRIVER_CALLS(CHECK)

static_assert(!alike<CuResult(CuAddress *, unsigned), decltype(cuMemAlloc)>, "a wrong declaration is noticed");
