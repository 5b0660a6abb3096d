#!/bin/sh
# The images' entry point: entrypoint.sh PROGRAM [ARGUMENT...]
# Flags and subcommands go to PROGRAM. Any other command, such as sh, is run as it is.
set -eu
program=$1
shift

# Only these flags may stand before a subcommand.
has_subcommand() {
    while [ $# -gt 0 ]; do
        case $1 in
        --log-level=* | --log-format=* | --zone-rules=*) shift ;;
        --log-level | --log-format | --zone-rules) shift $(($# > 1 ? 2 : 1)) ;;
        -*) return 1 ;;
        *) return 0 ;;
        esac
    done
    return 1
}

case "$program ${1:--}" in
*" -h" | *" --help" | *" -V" | *" --version") ;;
"belfry -"*) has_subcommand "$@" || set -- serve "$@" ;;
*" -"*) ;;
# Some subcommands, such as diff and export, are also commands of the system.
*) if command -v "$1" >/dev/null && ! "$program" help "$1" >/dev/null 2>&1; then exec "$@"; fi ;;
esac
exec "$program" "$@"
