#!/usr/bin/env bash
# On each platform that docs/tested.md claims, all that an installer would choose must come as a wheel.
# An installer takes the newest version even when that means compiling it, so resolving to some older wheel is not enough.
set -euo pipefail
cd "$(dirname "$0")/.."
export MACOSX_DEPLOYMENT_TARGET=13.0
chosen=$(mktemp)
trap 'rm -f "$chosen"' EXIT

for platform in x86_64-manylinux_2_28 aarch64-manylinux_2_35 aarch64-apple-darwin x86_64-pc-windows-msvc; do
  for python in 3.11 3.14; do
    echo "Wheels for $platform, Python $python"
    target=(--quiet --python-platform "$platform" --python-version "$python")
    uv pip compile "${target[@]}" pyproject.toml --all-extras >"$chosen"
    uv pip compile "${target[@]}" "$chosen" --only-binary :all: >/dev/null
    uv export --quiet --frozen --no-dev --all-extras --no-emit-project --no-hashes |
      uv pip compile "${target[@]}" - --only-binary :all: >/dev/null
  done
done
