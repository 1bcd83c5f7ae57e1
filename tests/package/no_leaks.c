#include <dgmaxwell.h>

#if !defined(__clang_analyzer__) && (defined(_GNU_SOURCE) || defined(DGM_VERSION) || \
                                     defined(_OPENMP) || __has_include("core/base/context.h"))
#error "dgmaxwell's own compile flags have reached its host"
#endif
