#!/usr/bin/env bash
# Sets up, measures shared-memory loads, and builds build/gpubench. Arguments replace that command.
set -euo pipefail
caller=$PWD
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"

set_up "${BUILD_PACKAGES[@]}"
cmake --preset default --log-level=WARNING >&2
build=$PWD/build
cd "$caller"
if (($# > 0)); then
  cmake --build "$build" --target gpubench >&2
  exec "$build/gpubench" "$@"
fi

# A program with this one benchmark is built long before the whole one.
cmake --build "$build" --target first_figure >&2
shmem=$build/tools/first_figure
status=0
if cause=$("$shmem" device 2>&1 >/dev/null); then
  "$shmem" shmem --mode load || status=$?
else
  echo
  echo "$cause"
  echo "Nothing can be measured here. These are an H100's theoretical peaks, then a recorded run."
  echo
  "$shmem" shmem --mode load --for h100-sxm
  echo
  "$shmem" show h100-sxm --only shmem
fi
printf '\nBuilding the other benchmarks, into %s\n' "$build/gpubench" >&2
cmake --build "$build" --target gpubench >&2
exit "$status"
