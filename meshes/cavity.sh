#!/usr/bin/env bash
# Solves cavity.h5 and prints its resonances beside the exact ones; fails if they disagree.
#   cavity.sh DGRUN RESULTS_DIR
set -euo pipefail
here=$(dirname "$0")
"$1" "$here/cavity.h5" -o "$2" --overwrite
LC_ALL=C awk -f "$here/cavity.awk" "$here/cavity.yaml" "$2/resonances.csv"
