# Runs the steps of .ci/run and tools/release, which source it. A step is a function, and may write
# in the folder $scratch.

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# Two steps run at once, so each has one process for its tests.
export MAKEFLAGS=-j2 MC_CORES=1 OPENBLAS_NUM_THREADS=1

# Runs steps, and ends with a count. Most of the time goes to drivers' compilers, which use one core,
# so two workers share them.
run_steps() {
  take_steps "$@" &
  # A step's process substitution would change $!.
  local other=$!
  take_steps "$@"
  wait "$other"
  [[ ! -f $work/failures ]] || { echo '== The end of each step that failed' && cat "$work/failures"; }
  awk '{ passed += $1; failed += $2 }
    END { print passed " passed, " failed " failed"; exit failed > 0 }' "$work/counts"
}

# Runs each step whose scratch folder is not yet made, and shows its output in one piece when it ends.
take_steps() {
  local name scratch began
  for name in "$@"; do
    scratch=$work/$name
    began=$SECONDS
    mkdir "$scratch" 2>/dev/null || continue
    if "$name" >"$scratch.log" 2>&1; then
      echo "1 0" >>"$work/counts"
    else
      echo "FAILED: $name" >>"$scratch.log"
      echo "0 1" >>"$work/counts"
      tail -n 40 "$scratch.log" >>"$work/failures"
    fi
    echo "== $name, $((SECONDS - began)) s"$'\n'"$(cat "$scratch.log")"
  done
}

# Runs a command that runs tests. Each of them counts in the closing line.
counted() {
  local status=0
  "$@" >"$scratch/tests.log" 2>&1 || status=$?
  if ((status == 0)); then
    tail -n 1 "$scratch/tests.log"
  else
    grep -avE '^[a-z-]+: [0-9]+ tests, [0-9]+ s$' "$scratch/tests.log"
  fi
  if [[ $(tail -n 1 "$scratch/tests.log") =~ ^([0-9]+)\ passed,\ ([0-9]+)\ failed ]]; then
    echo "${BASH_REMATCH[1]} ${BASH_REMATCH[2]}" >>"$work/counts"
  fi
  return $status
}

# Most tests need a device. Nearly all would skip if the one that is meant did not show.
has_device() {
  "$@" Rscript -e 'stopifnot(ropencl::cl_available())'
}

# The first argument is a pattern of test files.
counted_on_device() {
  has_device "${@:2}" && counted "${@:2}" Rscript tools/test.R --quick "$1"
}

# Oclgrind exits with 0 whatever it finds, so its output is searched: first for a planted race.
# Each argument is a pattern of test files, which get a run of their own.
under_oclgrind() {
  local report=$'\tKernel: '
  local oclgrind=(env OCL_ICD_VENDORS="$scratch/oclgrind" OCLGRIND_DATA_RACES=1)
  mkdir "$scratch/oclgrind" &&
    echo /usr/lib/oclgrind/liboclgrind-rt-icd.so >"$scratch/oclgrind/oclgrind.icd" &&
    "${oclgrind[@]}" Rscript -e 'ropencl::cl_kernel(
      "kernel void f(global int *x) { *x = get_global_id(0); }")(1:2)$x' >"$scratch/race.log" 2>&1 &&
    grep -q "$report" "$scratch/race.log" || return 1
  local files
  for files in "$@"; do
    counted_on_device "$files" "${oclgrind[@]}" || return 1
    if grep -a -B3 -A6 "$report" "$scratch/tests.log"; then return 1; fi
  done
}

# These try R and C code, or formulas, in kernels like those of the other files.
without_own_kernels='compat|compile-(class|frame|sequence|tag)|array-(attach|download|upload)'
without_own_kernels+='|graph-(explain|table)|sparse-svds|stats-(distribution|random|special)|transform'
