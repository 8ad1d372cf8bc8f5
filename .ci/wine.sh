#!/usr/bin/env bash
# The tests with Windows' Python and Windows' wheels, under Wine. Arguments go to pytest. Wine is not Windows.
# Needs micromamba and, on Debian: apt-get install wine wine64 gcc-mingw-w64-x86-64-win32
set -euo pipefail
cd "$(dirname "$0")/.."
kit="${XDG_CACHE_HOME:-$HOME/.cache}/local-eyes-ci/wine"
python="$kit/python"
export WINEPREFIX="$kit/prefix" WINEDEBUG=-all WINEPATH="Z:$python;Z:$python/Library/bin"
# Wine's C runtime lacks functions that NumPy calls. Nothing here needs .NET or a browser.
export WINEDLLOVERRIDES="ucrtbase=n,b;mscoree=;mshtml="
# Intel's OpenMP, under the speech engine, cannot read Wine's processor groups.
export KMP_AFFINITY=disabled

if [ ! -e "$kit/ready" ]; then
  [ -e "$python/python.exe" ] || micromamba create -q -y -p "$python" -c conda-forge --platform win-64 python=3.12
  # It calls a function that Wine lacks, and Python does without it.
  rm -f "$python/DLLs/_wmi.pyd"
  # Wheels written in Rust get their random numbers from a library that Wine 8 lacks.
  x86_64-w64-mingw32-gcc -shared -x c - -o "$python/bcryptprimitives.dll" -ladvapi32 <<'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }
C
  wine winecfg -v win10
  touch "$kit/ready"
fi

{ uv export --quiet --frozen --all-extras --no-hashes && echo distlib; } |
  uv pip install --quiet --target "$python/Lib/site-packages" --python-version 3.12 \
    --python-platform x86_64-pc-windows-msvc -r -
trap 'wineserver -k' EXIT # only this prefix's
# From Linux, uv writes shell scripts where Windows needs programs. Python's streams must be pipes under Wine.
wine "$python/python.exe" - <<'PYTHON' 2>&1 | cat
import sysconfig, tomllib
from distlib.scripts import ScriptMaker
maker = ScriptMaker(None, sysconfig.get_path("scripts"))
maker.clobber, maker.variants = True, {""}
with open("pyproject.toml", "rb") as file:
    maker.make_multiple(map(" = ".join, tomllib.load(file)["project"]["scripts"].items()))
PYTHON
: | CI= wine "$python/python.exe" -m pytest "$@" 2>&1 | cat
