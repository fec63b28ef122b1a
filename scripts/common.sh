# Shared by the other scripts, which source it.
# shellcheck shell=bash

root=$(cd -P "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/icd-explorer
torch_version=2.16.0
cuda12_torch_version=2.14.0 # The last that has such a build.
# shellcheck disable=SC2034
free_torch_version=2.13.0 # The newest on conda-forge, for the packages.
arrow_version=27.0.0
# shellcheck disable=SC2034
python_options=(-DICD_PYTHON=ON "-DPython_EXECUTABLE=$(command -v python3 || true)")

# Installs those of the named Debian packages that are missing.
install_packages() {
    local package missing=() as_root=()
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu, so make sure that you have the equivalents of: $*" >&2
        return
    fi
    for package in "$@"; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    # Scripts that run at once take turns.
    flock "$root/scripts" "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        sh -c 'apt-get update -qq && apt-get install -y -qq --no-install-recommends "$@"' - "${missing[@]}" >&2
}

pip_into() {
    python3 -m pip install --quiet --no-compile --no-warn-conflicts --root-user-action ignore --target "$@" >&2
}

# fill_once NAME COMMAND...: runs COMMAND with an empty folder as its last argument, unless $cache/NAME exists.
# The folder gets that name only when it is whole, so an interrupted download is never mistaken for a finished one.
fill_once() {
    local folder=$cache/$1
    shift
    [[ -d $folder ]] && return
    mkdir -p "$(dirname "$folder")"
    (
        flock 9
        [[ -d $folder ]] && exit
        echo "Downloading into $folder" >&2
        rm -rf "$folder.partial"
        # Gigabytes pass through the temporary folder, and the usual one may be small, or in memory.
        mkdir -p "$folder.temporary"
        trap 'rm -rf "$folder.temporary"' EXIT
        TMPDIR=$folder.temporary "$@" "$folder.partial"
        mv "$folder.partial" "$folder"
    ) 9>"$cache/lock-${folder##*/}"
}

# LibTorch comes from its makers' wheel. Even its CPU library links two small CUDA ones.
download_torch_cpu() {
    pip_into "$1" --no-deps "torch==$torch_version"
    pip_into "$1" 'cuda-toolkit[cudart,cupti]==13.2.2'
}

download_torch_cuda() {
    pip_into "$1" "torch==$torch_version"
}

# CUDA 13 needs driver 580 and a card of Turing's generation. uv knows where PyTorch keeps its builds for CUDA 12.6.
download_torch_cuda12() {
    pip_into "$1/installer" uv
    "$1/installer/bin/uv" pip install --quiet --python python3 --target "$1" --torch-backend cu126 \
        "torch==$cuda12_torch_version"
    rm -r "$1/installer"
}

# Prints cpu, cuda or cuda12: the build that serves this computer's newest card.
suitable_torch() {
    { nvidia-smi --query-gpu=driver_version,compute_cap --format=csv,noheader 2>/dev/null || true; } | awk -F, '
        $1 + 0 >= 580 && $2 + 0 >= 7.5 { current = 1 }
        $1 + 0 >= 525 && $2 + 0 >= 5 && $2 + 0 < 10 { older = 1 }
        $2 + 0 >= 5 { needed = $2 + 0 >= 10 ? 580 : 525 }
        END {
            if (needed && !current && !older)
                print "This card needs NVIDIA driver " needed " or later. Until then, the CPU does the work." > "/dev/stderr"
            print current ? "cuda" : older ? "cuda12" : "cpu"
        }'
}

# Debian has no Arrow, and its makers' wheel has the C++ libraries and headers too.
download_arrow() {
    pip_into "$1" --no-deps "pyarrow==$arrow_version"
}

# One compiler can take 1.5 GB on a file that includes Torch. Where a container misreports its memory, set CMake's variable.
compile_jobs() {
    [[ -n ${CMAKE_BUILD_PARALLEL_LEVEL:-} ]] && echo "$CMAKE_BUILD_PARALLEL_LEVEL" && return
    awk -v cores="$(nproc)" '/MemTotal/ { fit = int($2 / 1500000) + 1; print (fit < cores ? fit : cores) }' /proc/meminfo
}

# build TARGET...: everything goes to standard error, which leaves standard output to the program that follows.
build() {
    flock "$root/build/lock" cmake --build "$root/build" --parallel "$(compile_jobs)" --target "$@" |
        { grep --line-buffered -v '^ninja: no work to do' || true; } >&2
}

# Configures another preset with the LibTorch that scripts/setup chose for build/.
configure_beside() {
    cmake -S "$root" --preset "$1" --log-level=WARNING "-D$(grep '^ICD_TORCH_ROOT:' "$root/build/CMakeCache.txt")" \
        "${@:2}" >&2
}
