#!/usr/bin/env bash
# Runs Captioner from a checkout, and first installs whatever is missing. Python packages go into .venv.
#   captioner.sh [ARGUMENT...]           the `captioner` command
#   captioner.sh --test [ARGUMENT...]    pytest
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv
torch=2.13.0

to_run=(
    python3-venv libportaudio2 libpulse0 libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon-x11-0
    libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-render-util0 libxcb-shape0 libxcb-xinerama0
    libsndfile1 fonts-noto-core fonts-noto-cjk ffmpeg wordnet-base
)
to_test=(espeak-ng pulseaudio pulseaudio-utils libasound2-plugins xvfb xauth git)

install_system() {
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt here. If something is missing, docs/install.md lists the system libraries." >&2
        return
    fi
    local installed missing=() as_root=()
    installed=$(dpkg-query -W -f '${db:Status-Abbrev} ${Package} ${Provides}\n' | grep '^ii' | tr ' ,' '\n\n')
    for package in "$@"; do
        grep -qxF "$package" <<<"$installed" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing system packages: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2 || true # one unreachable source need not stop the others
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

install_python() {
    local python=${PYTHON:-python3}
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        echo "Captioner needs Python 3.11 or later. Install it, and name it in the variable PYTHON." >&2
        exit 1
    fi
    echo "Installing Python packages into $venv" >&2
    [[ -x $venv/bin/pip ]] || "$python" -m venv "$venv"
    "$venv/bin/pip" install -q uv >&2
    if [[ $(uname) == Linux ]] && ! nvidia-smi >/dev/null 2>&1; then
        # PyPI's torch for Linux would bring several gigabytes of CUDA libraries.
        "$venv/bin/pip" install -q --no-deps --retries 1 "torch==$torch" \
            --index-url https://download.pytorch.org/whl/cpu >&2
    fi
    "$venv/bin/uv" pip install -q --compile-bytecode --python "$venv/bin/python" "torch==$torch" -e "${root}[$1]" >&2
}

# set_up EXTRA SYSTEM_PACKAGE...
set_up() {
    local extra=$1 state
    shift
    state=$(cat "$root/pyproject.toml" "${BASH_SOURCE[0]}" | cksum)
    [[ $(cat "$venv/set-up-$extra" 2>/dev/null) == "$state" ]] && return
    if ! install_system "$@"; then
        echo "Those packages were not installed, so the window or live audio may not work." \
            "Ask an administrator for them, or delete $venv/set-up-all to try again." >&2
        [[ $extra != test ]] || exit 1 # without them, files can still be transcribed, but tests would fail
    fi
    install_python "$extra"
    echo "$state" | tee "$venv/set-up-all" >"$venv/set-up-$extra"
}

if [[ ${1-} == --test ]]; then
    shift
    set_up test "${to_run[@]}" "${to_test[@]}"
    cd "$root"
    PATH=$venv/bin:$PATH exec "$venv/bin/python" -m pytest "$@"
fi
set_up all "${to_run[@]}"
exec "$venv/bin/captioner" "$@"
