#!/usr/bin/env bash
# Builds and runs an outside project in one of the ways in which users get the library.
#   check.sh installed|installed_fortran|fetched BUILD_DIR LIBDIR
# FC names the Fortran compiler, and is empty if the module is not built.
set -euo pipefail
way=$1 build=$2 libdir=$3
here=$(cd "$(dirname "$0")" && pwd)
source=$here/../..
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# build_and_run PROJECT SETTING...
build_and_run() {
  rm -rf outsider
  cmake -B outsider -S "$@"
  cmake --build outsider --parallel "$(nproc)"
  find outsider -name 'with_*' -type f -executable -print0 | xargs -0 -n 1 env
}

make_and_run() {
  PKG_CONFIG_PATH=$work/moved/$libdir/pkgconfig make -f "$here/Makefile" SOURCE="$source" "$1"
  LD_LIBRARY_PATH=$work/moved/$libdir${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} "./$1"
}

install_and_move() {
  cmake --install "$build" --prefix "$work/first"
  mv first moved
}

installed() {
  install_and_move
  moved/bin/dgrun bench --backend cpu --unknowns 1e3

  # The shared object exports the calls that the headers declare, and nothing else.
  diff <(nm -D --defined-only --format=just-symbols "moved/$libdir/libdgmaxwell.so" | sort) \
    <(grep -rhoP '^DGM_API [^(]*\b\Kdgm_\w+(?=\()' moved/include | sort)

  build_and_run "$here" -DCMAKE_PREFIX_PATH="$work/moved"
  make_and_run c_shared
  rm "moved/$libdir"/libdgmaxwell.so*
  make_and_run c_static
}

installed_fortran() {
  install_and_move
  build_and_run "$here/fortran" -DCMAKE_PREFIX_PATH="$work/moved"
  [[ ! -e outsider/dgmaxwell-modules ]] # The compiled module was taken.
  make_and_run fortran_compiled

  rm -r "moved/$libdir"/{dgmaxwell/modules,libdgmaxwell_fortran.a}
  build_and_run "$here/fortran" -DCMAKE_PREFIX_PATH="$work/moved" -DDGMAXWELL_FORTRAN_FROM_SOURCE=ON
  make_and_run fortran_from_source
}

# From a repository of the sources as they are now. Unoptimised and without CUDA, since this
# compiles the whole library again.
fetched() {
  unset "${!GIT_@}" # A git hook that runs the tests points these at its own repository.
  git init --quiet --initial-branch=main origin
  cp -r "$source"/{CMakeLists.txt,cmake,fortran,include,src} origin
  git -C origin add .
  git -C origin -c user.name=test -c user.email= -c commit.gpgsign=false commit --quiet -m Sources
  build_and_run "$here${FC:+/fortran}" -DDGMAXWELL_URL="file://$work/origin" \
    -DCMAKE_BUILD_TYPE=Debug -DDGM_CUDA=OFF
}

"$way"
