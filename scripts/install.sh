#!/bin/sh
# Installs crossexam on Linux or macOS, in ~/.local/bin or in CROSSEXAM_INSTALL_DIR. It changes no other file.
set -eu

# The release workflow writes in the address of the files that this script is published with.
release=${CROSSEXAM_RELEASE:-@RELEASE@}
folder=${CROSSEXAM_INSTALL_DIR:-$HOME/.local/bin}

fail() {
    echo "error: $1" >&2
    exit 1
}

checksum() {
    if command -v sha256sum >/dev/null; then sha256sum "$1"; else shasum -a 256 "$1"; fi | cut -d ' ' -f 1
}

# It is all one function, so that a download that was cut short runs nothing.
main() {
    case $release in
    @*) fail "this copy belongs to no release. Use a release's install.sh, or set CROSSEXAM_RELEASE to its address" ;;
    esac
    case "$(uname -s) $(uname -m)" in
    "Linux x86_64") platform=linux-x86_64 ;;
    "Linux aarch64" | "Linux arm64") platform=linux-arm64 ;;
    "Darwin arm64") platform=macos-arm64-metal ;;
    "Darwin x86_64") platform=macos-x86_64 ;;
    *) fail "there is no build for $(uname -sm). On Windows use install.ps1; elsewhere, build it with cargo" ;;
    esac
    archive=crossexam-$platform.tar.gz

    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    for file in "$archive" "$archive.sha256"; do
        curl --fail --silent --show-error --location --output "$scratch/$file" "$release/$file" ||
            fail "could not download $release/$file. Check the connection, and try again"
    done
    [ "$(checksum "$scratch/$archive")" = "$(cut -d ' ' -f 1 "$scratch/$archive.sha256")" ] ||
        fail "the download is damaged, and nothing was installed. Try again"
    tar -xzf "$scratch/$archive" -C "$scratch"

    mkdir -p "$folder" || fail "could not make $folder. Set CROSSEXAM_INSTALL_DIR to a folder of your own"
    new=$folder/.crossexam.new
    cp "$scratch/bin/crossexam" "$new" || fail "could not write in $folder. Set CROSSEXAM_INSTALL_DIR to another"
    if ! version=$("$new" --version); then
        rm -f "$new"
        fail "this build does not start on this system, and nothing was installed. Build it with cargo"
    fi
    # A rename replaces a copy that is running, too.
    mv -f "$new" "$folder/crossexam"

    echo "Installed $version in $folder."
    case ":$PATH:" in
    *":$folder:"*) echo "Run: crossexam" ;;
    *) echo "That folder is not on your PATH. Add it, or run: $folder/crossexam" ;;
    esac
}

main
