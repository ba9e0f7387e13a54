# Sourced by the scripts that test on another Python or system. Each makes one environment, named after itself,
# in HINTTUTOR_TEST_CACHE. Arguments to a script go to pytest in place of its short suite.
set -euo pipefail
cd "$(dirname "$0")/.."

cache=${HINTTUTOR_TEST_CACHE:-${TMPDIR:-/tmp}/hinttutor-test-cache}
prefix=$cache/$(basename "$0")
python=$prefix/bin/python
arguments=("$@")
runner=("$python")
short_suite=(
    tests/kernel/test_{loop,panel,front_ends}.py
    tests/runner/test_{files,confinement}.py
    tests/tutor/test_store.py
    tests/diagnosis/test_search.py
)

# make_python VERSION [OPTION ...]
make_python() {
    mkdir -p "$cache"
    [ -d "$prefix" ] || flock "$cache/lock" micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "python=$1" "${@:2}"
}

# uv is several times quicker than pip, and can resolve for Windows from Linux.
install() {
    if [ ! -x "$prefix-uv/bin/uv" ]; then
        python3 -m venv "$prefix-uv"
        "$prefix-uv/bin/pip" install --quiet uv
    fi
    "$prefix-uv/bin/uv" pip install --quiet --system-certs --python "$python" "$@" pytest hypothesis nbformat
}

run_tests() {
    ((${#arguments[@]})) || arguments=("$@")
    "${runner[@]}" -m pytest -o addopts=--import-mode=importlib -p no:cacheprovider -ra --quiet "${arguments[@]}"
}

need_debian() {
    if ! command -v "$1" >/dev/null; then
        apt-get update -qq
        apt-get install -y -qq --no-install-recommends "$@"
    fi
}
