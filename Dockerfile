# Two images: `docker build --target admin .` and `docker build --target executor .`

FROM rust:1.95.0-bookworm AS rust
WORKDIR /src

# The workspace with empty programs. It changes only with the dependencies, so their build is cached.
FROM rust AS skeleton
COPY . .
RUN find . -type f ! -name 'Cargo.*' ! -name lib.rs ! -name main.rs ! -name build.rs ! -path '*/benches/*' -delete \
    && find . -name '*.rs' -exec sh -c 'echo "fn main() {}" >"$0"' {} ';' \
    && find . -type d -empty -delete

FROM rust AS build
COPY --from=skeleton /src .
RUN cargo build --release --locked --package belfry-admin --package belfry-executor
COPY . .
# Cargo goes by the files' times, and these may be older than the empty programs.
RUN find . -path ./target -prune -o -name '*.rs' -exec touch {} + \
    && cargo build --release --locked --package belfry-admin --package belfry-executor

FROM debian:12.11-slim AS base
# A new named volume takes the owner of the folder that it is mounted on.
# OpenShift assigns a user of its own, in group 0.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /var/lib/belfry belfry \
    && install -d -o belfry -g 0 -m 770 /var/lib/belfry /secrets/admin /secrets/executor /secrets/key
COPY docs/deploy/entrypoint.sh /usr/local/bin/
ENV HOME=/var/lib/belfry
WORKDIR /var/lib/belfry
VOLUME /var/lib/belfry

# tini reaps what scripts leave behind, and signals our process alone, which then drains.
FROM base AS executor
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl python3 tzdata \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /src/target/release/belfry-executor /usr/local/bin/
USER 10001:10001
ENV BELFRY_DATA_DIR=/var/lib/belfry
EXPOSE 9999
HEALTHCHECK --interval=10s --start-period=60s CMD ["belfry-executor", "health"]
ENTRYPOINT ["tini", "--", "entrypoint.sh", "belfry-executor"]

FROM base AS admin
COPY --from=build /src/target/release/belfry /usr/local/bin/
USER 10001:10001
ENV BELFRY_LISTEN=0.0.0.0:8080
EXPOSE 8080
HEALTHCHECK --interval=10s --start-period=60s CMD ["belfry", "health"]
ENTRYPOINT ["tini", "--", "entrypoint.sh", "belfry"]
