# Sourced by the scripts in this folder. Each `need_` function installs tools under target/tools, unless they are
# there already, and puts them on the PATH.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=$root/target/tools
mkdir -p "$tools"

fail() {
    echo "error: $*" >&2
    exit 1
}

# Prints the main workspace's profile. Another workspace that has it shares each crate that has the same features.
main_profile() {
    sed -n '/^\[profile/,$p' "$root/Cargo.toml"
}

# All of requirements.txt, and a `python` that can import it.
need_python() {
    local stamp=$tools/python/requirements.txt
    if ! cmp -s "$root/.ci/requirements.txt" "$stamp"; then
        python3 -m venv "$tools/python" || fail "this needs Python 3.11 or later, with venv"
        "$tools/python/bin/python" -m pip install --quiet --no-compile --disable-pip-version-check \
            --requirement "$root/.ci/requirements.txt"
        cp "$root/.ci/requirements.txt" "$stamp"
    fi
    export PATH=$tools/python/bin:$PATH PYTHONDONTWRITEBYTECODE=1
}

# All of package.json. A script gets at a package with `require`, which follows NODE_PATH.
need_node() {
    local stamp=$tools/node/installed.json
    if ! cmp -s "$root/.ci/package.json" "$stamp"; then
        command -v npm >/dev/null || fail "this needs Node.js 20.19 or later, with npm"
        mkdir -p "$tools/node"
        cp "$root/.ci/package.json" "$tools/node/"
        npm install --prefix "$tools/node" --loglevel error --ignore-scripts --no-audit --no-fund --no-package-lock
        cp "$root/.ci/package.json" "$stamp"
    fi
    export PATH=$tools/node/node_modules/.bin:$PATH NODE_PATH=$tools/node/node_modules
}

# need_conda PACKAGE DEBIAN_PACKAGE: conda-forge's build, in target/tools/PACKAGE, for what the system lacks.
need_conda() {
    if [[ ! -e $tools/$1/installed ]]; then
        command -v micromamba >/dev/null || fail "this needs $1: install it (Debian's $2), or micromamba"
        rm -rf "${tools:?}/$1"
        micromamba create --quiet --yes --prefix "$tools/$1" --channel conda-forge "$1"
        touch "$tools/$1/installed"
    fi
    export PATH=$PATH:$tools/$1/bin
}

# Chromium, whose path it puts in CHROMIUM unless that is set.
need_chromium() {
    if [[ -z ${CHROMIUM:-} ]] && ! command -v chromium >/dev/null; then
        need_debian chromium fonts-dejavu-core
    fi
    export CHROMIUM=${CHROMIUM:-$(command -v chromium)}
}

# need_debian PACKAGE...: installs them, as root or through sudo.
need_debian() {
    command -v apt-get >/dev/null || fail "this needs what Debian calls $*"
    local as_root=()
    [[ $EUID == 0 ]] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    DEBIAN_FRONTEND=noninteractive "${as_root[@]}" apt-get install -qq --yes --no-install-recommends "$@" >/dev/null
}

need_gdal() {
    command -v gdal_translate >/dev/null || need_debian gdal-bin
}

# Blender, as a module for the Python whose path it puts in `blender_python`. It has a folder of its own, as it is large.
need_blender() {
    local version=5.0.1
    blender_python=$tools/blender/bin/python
    [[ ! -e $tools/blender/installed-$version ]] || return 0
    python3.11 -m venv --clear "$tools/blender" || fail "Blender $version needs Python 3.11, with venv"
    "$blender_python" -m pip install --quiet --no-compile --disable-pip-version-check "bpy==$version"
    "$blender_python" -c 'import bpy' &>/dev/null ||
        need_debian libgl1 libsm6 libxfixes3 libxi6 libxkbcommon0 libxrender1
    touch "$tools/blender/installed-$version"
}

# A `godot` of version 4: the one on the PATH, or else that of Debian's unstable suite, unpacked with all its libraries
# and with Mesa's software drivers for OpenGL and Vulkan.
need_godot() {
    [[ $(godot --version 2>/dev/null) != 4.* ]] || return 0
    [[ -e $tools/godot/installed-with-vulkan ]] || unpack_godot "$tools/godot"
    export PATH=$tools/godot/launcher:$PATH
}

# unpack_godot FOLDER: apt gets lists, a cache and a status of its own, so the system stays as it is.
unpack_godot() {
    local folder=$1 mirror package
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 2>/dev/null | sed -n 1p) || true
    [[ -n $mirror ]] || fail "this needs Godot 4 on the PATH as \`godot\`, or Debian after an \`apt-get update\`"
    rm -rf "$folder"
    mkdir -p "$folder"/apt/{lists,archives}/partial "$folder/launcher"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" >"$folder/apt/sources.list"
    touch "$folder/apt/status"
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$folder/apt/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State=$folder/apt" -o "Dir::State::Status=$folder/apt/status" -o "Dir::Cache=$folder/apt")
    "${apt[@]}" update
    "${apt[@]}" install --yes --download-only --no-install-recommends godot libgl1 libglx-mesa0 libgl1-mesa-dri libegl1 \
        libvulkan1 mesa-vulkan-drivers
    for package in "$folder"/apt/archives/*.deb; do
        dpkg-deb --extract "$package" "$folder"
    done
    rm -rf "$folder/apt"
    cat >"$folder/launcher/godot" <<'END'
#!/usr/bin/env bash
folder=$(cd "$(dirname "$0")/.." && pwd)
libraries=$folder/usr/lib/$(uname -m)-linux-gnu
lavapipe=("$folder"/usr/share/vulkan/icd.d/lvp_icd*.json)
export LIBGL_DRIVERS_PATH=$libraries/dri VK_DRIVER_FILES=${lavapipe[0]}
exec "$libraries"/ld-linux-*.so.? --library-path "$libraries:$libraries/pulseaudio" "$folder/usr/bin/godot" "$@"
END
    chmod +x "$folder/launcher/godot"
    touch "$folder/installed-with-vulkan"
}

# A linker for aarch64, and qemu to run its programs and those of older x86-64.
need_qemu() {
    if ! command -v aarch64-linux-gnu-gcc >/dev/null || ! command -v qemu-aarch64 >/dev/null; then
        need_debian gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
    fi
}

# A Rust that builds for wasm and aarch64: rustup's, or failing that conda-forge's build of our oldest supported one.
# It puts the path of its compiler in `cross_rustc`.
need_cross_rust() {
    local targets=(wasm32-unknown-unknown aarch64-unknown-linux-gnu) version=1.94.0
    cross_rustc=$tools/rust/bin/rustc
    [[ ! -e $tools/rust/installed ]] || return 0
    if rustup target add "${targets[@]}" &>/dev/null; then
        cross_rustc=$(rustup which rustc)
        return
    fi
    command -v micromamba >/dev/null || fail "this needs \`rustup target add ${targets[*]}\`, or micromamba"
    rm -rf "${tools:?}/rust"
    micromamba create --quiet --yes --prefix "$tools/rust" --channel conda-forge "rust=$version" \
        "rust-std-${targets[0]}=$version" "rust-std-${targets[1]}=$version"
    touch "$tools/rust/installed"
}

# So that `seamkit pack` and a kit's test find that compiler, while cargo builds the test itself with the usual one.
need_wasm_for_kits() {
    need_cross_rust
    export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER="env RUSTC=$cross_rustc"
}

# What `cargo package` makes of this checkout, unpacked side by side. It puts the folder of `seamkit` in `packaged`.
# A crate that is as it was keeps its files' times, so cargo does not build it again.
need_packages() {
    local folder=$tools/packages crate name file
    rm -rf "${folder:?}/package"
    cargo package --manifest-path "$root/Cargo.toml" --target-dir "$folder" --workspace --exclude seamkit-digests \
        --quiet --locked --allow-dirty --no-verify
    for crate in "$folder"/package/*.crate; do
        name=$(basename "$crate" .crate)
        for file in README.md LICENSE-MIT LICENSE-APACHE; do
            tar -xzOf "$crate" "$name/$file" | cmp -s - "$root/$file" || fail "the package $name lacks $file"
        done
        (($(wc -c <"$crate") < 500000)) || fail "the package $name has over 500 kB; is a picture in it?"
        # shellcheck disable=SC2034
        [[ $name != seamkit-[0-9]* ]] || packaged=$folder/$name
        ! cmp -s "$crate" "$folder/$name.unpacked" || continue
        rm -rf "${folder:?}/$name"
        tar -xzmf "$crate" -C "$folder"
        cp "$crate" "$folder/$name.unpacked"
    done
}
