# Sourced by run.sh and test.sh: puts a compiler, the libraries and the tools within reach.
#
# With a CUDA toolkit and apt, the few missing packages come from apt. Otherwise, or with
# GPUBENCH_SETUP=conda, everything comes from conda-forge into .deps/, which needs no root.
# GPUBENCH_SETUP=none installs nothing.
# shellcheck shell=bash disable=SC2034

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin:$PWD/.deps/cuda-tools/bin

BUILD_PACKAGES=(g++ cmake ninja-build libcli11-dev libeigen3-dev libfmt-dev nlohmann-json3-dev
  libarchive-dev libbz2-dev liblzma-dev zlib1g-dev)
TEST_PACKAGES=(libgtest-dev libgmock-dev python3-pytest python3-jsonschema python3-matplotlib)
PYTHON_PACKAGES=(python=3.12 pip nanobind scikit-build-core pytest jsonschema numpy matplotlib-base)

have() { command -v "$1" >/dev/null; }
have_toolkit() { [[ $(nvcc --version 2>/dev/null) =~ release\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 12)); }

# Succeeds when the packages are there, or could be installed without asking for a password.
apt_install() {
  have dpkg-query || return
  local status sudo=()
  status=$(dpkg-query --show --showformat='${db:Status-Status}\n' "$@" 2>&1 | sort -u) || true
  [[ $status == installed ]] && return
  ((EUID == 0)) || sudo=(sudo --non-interactive)
  "${sudo[@]}" true 2>/dev/null || return
  echo "Installing with apt: $*" >&2
  "${sudo[@]}" apt-get update -qq >&2 &&
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq --no-install-recommends "$@" >/dev/null
}

# conda_create FOLDER PACKAGE... makes .deps/FOLDER, unless it already has just these packages.
conda_create() {
  local prefix=$PWD/.deps/$1 conda
  shift
  [[ $(cat "$prefix/.packages" 2>/dev/null) == "$*" ]] && return
  conda=$(type -P micromamba mamba conda | head -n 1) || true
  [[ -n $conda ]] || return
  echo "Installing from conda-forge into $prefix" >&2
  rm -rf "$prefix"
  "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 &&
    echo "$*" >"$prefix/.packages"
}

use_conda_environment() {
  local packages driver prefix=$PWD/.deps/toolchain
  mapfile -t packages < <(sed -n 's/^  - //p' environment.yml)
  driver=$(nvidia-smi --query-gpu=driver_version --format=csv,noheader 2>/dev/null | head -n 1) || true
  if [[ $driver =~ ^([0-9]+)\. ]] && ((BASH_REMATCH[1] < 580)); then
    packages=("${packages[@]/#cuda-version=*/cuda-version=12.9}")
  fi
  conda_create toolchain "${packages[@]}" || return
  export CONDA_PREFIX=$prefix CMAKE_PREFIX_PATH=$prefix PATH=$prefix/bin:$PATH
  set +u
  # shellcheck disable=SC1090
  for script in "$prefix"/etc/conda/activate.d/*.sh; do source "$script" >&2; done
  set -u
}

# Whether the machine can already build, by whatever means its libraries came.
can_build() {
  local scratch status=0
  [[ -e build/build.ninja ]] && have cmake && return
  have cmake && scratch=$(mktemp -d) || return
  cmake -S . -B "$scratch" -G Ninja &>/dev/null || status=$?
  rm -rf "$scratch"
  return $status
}

# set_up APT_PACKAGE...
set_up() {
  local how=${GPUBENCH_SETUP:-auto}
  # A build folder keeps its compiler, so a checkout that began with conda stays with it.
  [[ $how == auto && -e .deps/toolchain/.packages ]] && how=conda
  [[ $how == none ]] && return
  if [[ $how == auto ]] && have_toolkit; then
    [[ $* == "${BUILD_PACKAGES[*]}" ]] && can_build && return
    apt_install "$@" && return
    # Keep a working toolchain even if a package for the tests could not be installed.
    can_build && return
  fi
  use_conda_environment && return
  cat >&2 <<EOT
Could not install what the build needs. Do one of these, and run this again:
  - install micromamba, mamba or conda, which needs no root;
  - install CUDA Toolkit 12 or 13, and: sudo apt-get install $*
  - provide the same some other way, and set GPUBENCH_SETUP=none.
EOT
  return 1
}
