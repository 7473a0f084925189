# Sourced by the other scripts: installs what is missing, saying what first, and builds.
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cd "$ROOT" || exit
VENV=$ROOT/.venv
BUILD=build

BUILD_PACKAGES=(cmake ninja-build clang-19 llvm-19-dev libclang-19-dev libxxhash-dev
    libsystemc-dev libhwy-dev libtomlplusplus-dev libfmt-dev
    libboost-json1.81-dev libboost-program-options1.81-dev)
TEST_PACKAGES=(libgtest-dev python3-venv git make g++ dpkg-dev file gdb verilator zlib1g-dev iverilog gtkwave chromium libclang-rt-19-dev)
LINT_PACKAGES=(clang-format-19 clang-tidy-19 git python3-venv)
SANITIZE_PACKAGES=(libgtest-dev libclang-rt-19-dev)
TRAIN_PACKAGES=(libgtest-dev libclang-rt-19-dev)
BENCH_PACKAGES=(libopenblas-dev verilator python3-venv)

install_packages() {
    local missing=() package
    if ! grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release; then
        echo "This is not Debian 12, so nothing is installed. The Debian packages needed are: $*" >&2
        return
    fi
    for package; do
        [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing: ${missing[*]}" >&2
    local sudo=()
    if ((EUID != 0)); then
        command -v sudo >/dev/null || { echo "Install them as root, then run this again." >&2; exit 2; }
        sudo=(sudo)
    fi
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

install_python_packages() {
    if ! cmp -s scripts/requirements.txt "$VENV/requirements.txt"; then
        echo "Installing into .venv: $(xargs <scripts/requirements.txt)" >&2
        python3 -m venv "$VENV"
        "$VENV/bin/pip" install -q --disable-pip-version-check -r scripts/requirements.txt
        cp scripts/requirements.txt "$VENV/"
    fi
    export PATH=$VENV/bin:$PATH
}

# configure [CMAKE OPTIONS]
configure() {
    local first=()
    if [[ ! -f $BUILD/CMakeCache.txt ]] && command -v ninja >/dev/null; then
        first=(-G Ninja)
    fi
    cmake -S . -B "$BUILD" --log-level=WARNING "${first[@]}" "$@" >/dev/null
}

# build [TARGET...]
build() {
    cmake --build "$BUILD" --parallel "$(nproc)" ${1:+--target "$@"}
}

run_googletest() {
    ctest --test-dir "$BUILD" --parallel "$(nproc)" --output-on-failure --no-tests=error |
        grep -vE '^ +Start +[0-9]+:| Passed +[0-9.]+ sec$'
}
