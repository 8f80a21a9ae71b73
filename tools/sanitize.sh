#!/usr/bin/env bash
# Runs the tests under AddressSanitizer and UBSan, once for each set of vector
# kernels. Needs Linux and g++. From the repository root:
#   tools/sanitize.sh
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cat >"$scratch/Makevars" <<'MAKEVARS'
CXX17 = g++ -fsanitize=address,undefined,float-cast-overflow
CXX17FLAGS = -O1 -g1 -fno-sanitize-recover=all -UNDEBUG -D_GLIBCXX_ASSERTIONS
MAKEVARS
# A copy keeps instrumented objects out of the checkout.
mkdir "$scratch/library" "$scratch/h2d2r"
git ls-files -z | xargs -0 cp --parents -t "$scratch/h2d2r"
export H2D2R_SHARED=${H2D2R_SHARED:-$PWD/../shared}
export R_LIBS=$scratch/library${R_LIBS:+:$R_LIBS}
cd "$scratch/h2d2r"
R_MAKEVARS_USER=$scratch/Makevars R CMD INSTALL --no-test-load .

# R is not instrumented, so the runtime must be loaded ahead of it, with the
# C++ library whose exceptions it intercepts. R never frees its heap at exit.
runtime="$(g++ -print-file-name=libasan.so) $(g++ -print-file-name=libstdc++.so)"
for kernels in best avx2 baseline; do
  echo "== $kernels kernels"
  H2D2R_KERNELS=$kernels LD_PRELOAD=$runtime ASAN_OPTIONS=detect_leaks=0 \
    UBSAN_OPTIONS=print_stacktrace=1 \
    Rscript -e 'testthat::test_local(reporter = "check", load_package = "installed")'
done
