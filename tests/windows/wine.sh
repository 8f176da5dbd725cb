#!/usr/bin/env bash
# Run Windows' own Python under Wine, in this checkout: wine.sh -m pytest ...
# It needs Linux, wine, x86_64-w64-mingw32-gcc and micromamba. The first run sets up .wine/.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
home=$root/.wine
drive=$home/prefix/drive_c

# The profile has a space and an accent in its name, as many real ones do.
windows() {
    env -i PATH=/usr/bin:/bin LANG=C.UTF-8 HOME="$home" USER='Zoë Test' WINEPREFIX="$home/prefix" WINEDEBUG=-all \
        WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' \
        WINEPATH='C:\tools;C:\venv\Scripts;C:\conda;C:\conda\Library\bin' \
        wine "$@" </dev/null 2>&1 | cat
}

set_up() {
    mkdir -p "$home"
    windows winecfg -v win10
    mkdir -p "$drive/tools"
    micromamba create --quiet --yes --platform win-64 --prefix "$drive/conda" --channel conda-forge python=3.12
    rm -rf "$drive/conda/lib" "$drive/conda/DLLs/_wmi.pyd" # The one hides Lib, and the other crashes Wine 8.
    x86_64-w64-mingw32-gcc -shared "$root/tests/windows/prng.c" -lbcrypt -o "$drive/windows/system32/bcryptprimitives.dll"
    x86_64-w64-mingw32-gcc -municode -DRELAY="\"$root/tests/windows/git.sh\"" "$root/tests/windows/git.c" -o "$drive/tools/git.exe"
    "$root/.venv/bin/pip" wheel --quiet --no-deps --wheel-dir "$drive/wheels" "$root"
    "$root/.venv/bin/pip" download --quiet --dest "$drive/wheels" --platform win_amd64 --python-version 3.12 \
        --only-binary=:all: "$drive"/wheels/palace_mcp*.whl pywin32 colorama pytest pytest-xdist jsonschema
    windows python -m venv 'C:\venv'
    windows 'C:\venv\Scripts\pip.exe' install --quiet --no-index --find-links 'C:\wheels' palace-mcp pytest pytest-xdist jsonschema
    ln -sfn "/$(echo "$root" | cut -d/ -f2)" "$drive/" # So that the Linux paths in git's own files lead somewhere.
    touch "$home/ready"
}

[ -e "$home/ready" ] || set_up
cp -ru "$root/palace" "$drive/venv/Lib/site-packages/"
rm -rf "$drive/git-calls" && mkdir "$drive/git-calls"
cd "$root"
windows 'C:\venv\Scripts\python.exe' -P "$@"
