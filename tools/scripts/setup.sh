# Shared by the scripts in tools/, which source it. It moves to the top of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

# Installs the Debian packages that the named jobs in packages.txt need and that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian. Install the equivalents of tools/scripts/packages.txt yourself." >&2
    return
  fi
  local job package installed missing=() as_root=()
  installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n')
  for job; do
    for package in $(sed -n "s/^$job //p" tools/scripts/packages.txt); do
      grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
    done
  done
  command -v node >/dev/null || missing+=(nodejs)
  command -v npm >/dev/null || missing+=(npm)
  ((${#missing[@]})) || return 0

  echo "Installing ${missing[*]}" >&2
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { echo "That needs root or sudo." >&2; exit 1; }
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

install_node_modules() {
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund >&2
}

# build FOLDER TARGET [CMAKE OPTIONS]
build() {
  local folder=$1 target=$2
  shift 2
  cmake -S . -B "$folder" -G Ninja -DCMAKE_BUILD_TYPE=Release -DLAVEX_UNITY=ON "$@" >/dev/null
  cmake --build "$folder" --target "$target" --parallel "$(nproc)" >&2
}
