#!/usr/bin/env bash
# Builds and runs an outside project in one of the ways in which users get the library.
#   check.sh installed|embedded BUILD_DIR LIBDIR
set -euo pipefail
way=$1 build=$2 libdir=$3
here=$(cd "$(dirname "$0")" && pwd)
source=$here/../..
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

build_and_run_outsider() {
  cmake -S "$here" -B outsider "$@"
  cmake --build outsider --parallel "$(nproc)"
  outsider/with_dgmaxwell
  outsider/with_static
}

installed() {
  cmake --install "$build" --prefix "$work/first"
  mv first moved
  moved/bin/dgrun bench --backend cpu --unknowns 1e3

  # The shared object exports the calls that the headers declare, and nothing else.
  diff <(nm -D --defined-only --format=just-symbols "moved/$libdir/libdgmaxwell.so" | sort) \
    <(grep -rhoP '^DGM_API [^(]*\b\Kdgm_\w+(?=\()' moved/include | sort)

  build_and_run_outsider -DCMAKE_PREFIX_PATH="$work/moved"

  export PKG_CONFIG_PATH=$work/moved/$libdir/pkgconfig
  pkg-config --cflags --libs dgmaxwell | xargs "${CC:-cc}" "$source/examples/host_loop.c" -lm
  LD_LIBRARY_PATH=$work/moved/$libdir${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} ./a.out
  rm "moved/$libdir"/libdgmaxwell.so*
  pkg-config --cflags --libs --static dgmaxwell | xargs "${CC:-cc}" "$source/examples/host_loop.c"
  ./a.out
}

# Unoptimised and without CUDA, since this compiles the whole library again.
embedded() {
  build_and_run_outsider -DDGMAXWELL_SOURCE="$source" -DCMAKE_BUILD_TYPE=Debug -DDGM_CUDA=OFF
}

"$way"
