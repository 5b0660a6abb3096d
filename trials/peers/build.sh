#!/usr/bin/env bash
# Checks and builds the applications on XXL-JOB's Java and Go executors, and an OIDC provider.
# Usage: build.sh DIR JAVA_EXECUTOR_VERSION...     The tests read DIR from BELFRY_TEST_PEERS.
set -euo pipefail

if (($# < 2)); then
    echo "usage: $0 DIR JAVA_EXECUTOR_VERSION..." >&2
    exit 2
fi
mkdir -p "$1"
built=$(realpath "$1")
shift
cd "$(dirname "$0")"

build_java() {
    local version=$1 handlers=since-2.3
    local folder=$built/java-$version
    [[ $version != 2.2.* ]] || handlers=2.2
    mvn --batch-mode --quiet --file java/pom.xml dependency:copy-dependencies \
        "-Dxxl-job.version=$version" "-DoutputDirectory=$folder"
    javac -Xlint:all -Werror -cp "$folder/*" -d "$folder" java/Application.java "java/$handlers"/*.java
}

build_go() (
    cd go
    gofmt -d . | diff /dev/null -
    go vet .
    go build -buildvcs=false -o "$built/go" .
)

build_oidc() {
    mkdir -p "$built/oidc"
    cp oidc/package.json oidc/provider.js "$built/oidc"
    (cd "$built/oidc" && npm install --silent --no-audit --no-fund --ignore-scripts)
}

for version in "$@"; do
    build_java "$version"
done
build_go
build_oidc
