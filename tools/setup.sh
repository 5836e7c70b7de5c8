# Sourced by the scripts here and by .ci/run, from the project's root. Installs only what is missing.

is_debian() {
  command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

explain_and_stop() {
  cat >&2 <<ADVICE
$1
Install R 4.2 or later, a C compiler and make, a loader and a driver. Some tests need the headers.
  Debian, Ubuntu   apt install r-base-dev opencl-c-headers ocl-icd-libopencl1 pocl-opencl-icd
  Fedora, RHEL     dnf install R-devel opencl-headers ocl-icd pocl
  openSUSE         zypper install R-base-devel opencl-headers libOpenCL1 pocl
  Arch             pacman -S r base-devel opencl-headers ocl-icd pocl
  macOS            R from CRAN, and xcode-select --install
  Windows          R and Rtools, and your graphics driver
PoCL computes on the CPU. For a GPU, install its maker's driver instead. Then run this again.
ADVICE
  exit 1
}

apt_install() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || explain_and_stop "As root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}"
  # One unreachable source should not stop an install from the others.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

has_driver() {
  [[ -n ${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-} ]] ||
    compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null
}

set_up_system() {
  if is_debian; then
    local wanted=(gcc make libc6-dev opencl-c-headers)
    [[ $(R RHOME 2>/dev/null || echo /usr/lib/R) != /usr/lib/R ]] || wanted+=(r-base-dev)
    [[ $(PATH=$PATH:/sbin ldconfig -p) == *libOpenCL.so.1* ]] || wanted+=(ocl-icd-libopencl1)
    has_driver || wanted+=(pocl-opencl-icd)
    apt_install "${wanted[@]}"
  fi
  command -v Rscript >/dev/null || explain_and_stop "R is not installed."
  Rscript -e 'quit(status = getRversion() < "4.2")' ||
    explain_and_stop "This R is older than 4.2. CRAN has newer builds for Debian and Ubuntu."
  # R uses the user's library only if it exists.
  Rscript -e 'if (file.access(.libPaths()[[1]], 2) != 0) {
    dir.create(Sys.getenv("R_LIBS_USER"), showWarnings = FALSE, recursive = TRUE)
  }'
}

missing_r_packages() {
  Rscript -e 'cat(Filter(function(name) !nzchar(system.file(package = name)), commandArgs(TRUE)))' "$@"
}

# Debian's builds suit only Debian's R. Any other R gets CRAN's, as does what Debian lacks.
r_install() {
  local name missing
  missing=$(missing_r_packages "$@")
  if [[ -n $missing && $(R RHOME) == /usr/lib/R ]] && is_debian; then
    local debian=()
    for name in $missing; do
      [[ $name == mirai ]] || debian+=("r-cran-${name,,}")
    done
    apt_install "${debian[@]}" || true
    missing=$(missing_r_packages "$@")
  fi
  [[ -n $missing ]] || return 0
  # shellcheck disable=SC2086
  Rscript -e 'if (identical(getOption("repos")[["CRAN"]], "@CRAN@")) utils::chooseCRANmirror(ind = 1)
    install.packages(commandArgs(TRUE))' $missing
  [[ -z $(missing_r_packages "$@") ]] || explain_and_stop "Could not install: $missing"
}

test_packages=(testthat withr processx bit64 MASS Matrix survival future mirai vctrs)

# Prints the folder of a conda-forge environment, which is kept. The first argument is its name.
conda_environment() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/ropencl-ci/$1
  if [[ ! -d $prefix/conda-meta ]]; then
    command -v micromamba >/dev/null || {
      echo "Install micromamba, which is needed to get ${*:2} from conda-forge." >&2
      return 1
    }
    micromamba create -y -q -p "$prefix" -c conda-forge "${@:2}" >&2 || return 1
  fi
  echo "$prefix"
}

# Prints the folder of .icd files for a PoCL that is newer than Debian's, and takes SPIR-V.
newer_pocl() {
  local prefix
  prefix=$(conda_environment pocl 'pocl-cpu=7.1') && echo "$prefix/etc/OpenCL/vendors"
}

# Prints the path of a loader layer from the tests' fixtures, which it builds in a folder.
built_layer() {
  cc -shared -fPIC "tests/testthat/fixtures/$1.c" -o "$2/$1.so" && echo "$2/$1.so"
}

# Prints the folder of Intel's runtime for CPUs.
intel_runtime() {
  conda_environment intel 'intel-opencl-rt=2026.2'
}

# Runs a command on that runtime, posing as a GPU. The first argument lists loader layers, with
# layer.c among them, and the second has further words for that. Debian's libstdc++ is too old.
on_intel_as_gpu() {
  local prefix
  prefix=$(intel_runtime) &&
    OCL_ICD_VENDORS=$prefix/etc/OpenCL/vendors LD_PRELOAD=$prefix/lib/libstdc++.so.6 \
      OPENCL_LAYERS=$1 ROPENCL_TEST_LAYER="gpu $2" ROPENCL_DEVICE=gpu "${@:3}"
}

# Runs the README's example on the ropencl that is installed in a folder.
run_readme() {
  sed -n '/^```r$/,/^```$/{/^```/!p}' README.md >"$1/example.R" &&
    (cd "$1" && Rscript -e 'library(ropencl, lib.loc = getwd()); source("example.R", echo = TRUE)')
}

# Builds the tarball in a folder, so that the checkout stays clean. R CMD build gets the rest.
build_tarball() {
  local source=$PWD
  (cd "$1" && R CMD build "${@:2}" "$source" >build.log 2>&1) || {
    cat "$1/build.log" >&2
    return 1
  }
}

install_ropencl() {
  local folder status=0
  folder=$(mktemp -d)
  r_install cli codetools
  echo "Building and installing ropencl"
  build_tarball "$folder" --no-build-vignettes
  R CMD INSTALL "$folder"/ropencl_*.tar.gz >"$folder/install.log" 2>&1 || status=$?
  ((status == 0)) || cat "$folder/install.log" >&2
  rm -rf "$folder"
  ((status == 0)) || explain_and_stop "ropencl did not install."
}
