#!/usr/bin/env bash
# Gets the programs and the cell library that the tests use, if they are missing.
set -euo pipefail

# program, or the path of a file:Debian package:conda-forge package
tools=(
  verilator:verilator:verilator
  yosys:yosys:yosys
  iverilog:iverilog:iverilog
  g++:g++:cxx-compiler
  ccache:ccache:ccache
  arm-none-eabi-as:binutils-arm-none-eabi:
  riscv64-unknown-elf-gcc:gcc-riscv64-unknown-elf:
  chromium:chromium:
  sta:opensta:
  tclsh:tcl:tk
  /usr/share/qflow/tech/osu018/osu018_stdcells.lib:qflow-tech-osu018:
)

is_present() {
  case $1 in
    /*) [ -e "$1" ] ;;
    *) command -v "$1" >/dev/null ;;
  esac
}

find_missing() {
  missing=() debian=() conda=()
  for tool in "${tools[@]}"; do
    IFS=: read -r program from_debian from_conda <<<"$tool"
    if ! is_present "$program"; then
      missing+=("$program") debian+=("$from_debian") conda+=(${from_conda:+"$from_conda"})
    fi
  done
}

find_missing
[ ${#missing[@]} -eq 0 ] && exit 0

if command -v apt-get >/dev/null && { [ "$(id -u)" -eq 0 ] || command -v sudo >/dev/null; }; then
  echo "Missing: ${missing[*]}. Installing the Debian packages ${debian[*]}."
  as_root=$([ "$(id -u)" -eq 0 ] || echo sudo)
  $as_root apt-get update -qq
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${debian[@]}" >/dev/null
elif command -v micromamba >/dev/null && [ ${#conda[@]} -gt 0 ]; then
  echo "Missing: ${missing[*]}. Installing ${conda[*]} from conda-forge into .tools."
  verb=$([ -d .tools ] && echo install || echo create)
  micromamba "$verb" --yes --quiet --prefix "$PWD/.tools" --channel conda-forge "${conda[@]}"
fi

find_missing
if [ ${#missing[@]} -gt 0 ]; then
  echo "The tests need ${missing[*]}. Debian's packages are ${debian[*]}." >&2
  exit 1
fi
