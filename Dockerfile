FROM rust:1.95-bookworm AS build
RUN rustup target add wasm32-unknown-unknown
WORKDIR /source
COPY . .
RUN cargo build --release --locked \
    && python3 scripts/notices >THIRD-PARTY-NOTICES.txt

FROM debian:bookworm-slim
# The certificates are for models, webhooks and sign-on providers, and curl is for the health check.
# Debian drops a version once it is superseded, so none is pinned.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 turnwise \
    && useradd --uid 10001 --gid 10001 --no-create-home --home-dir /data --shell /usr/sbin/nologin turnwise \
    && install --directory --owner 10001 --group 10001 --mode 700 /data
COPY --from=build /source/LICENSE-MIT /source/LICENSE-APACHE /source/THIRD-PARTY-NOTICES.txt /usr/share/doc/turnwise/
COPY --from=build /source/target/release/turnwise /usr/local/bin/turnwise

# A published port does not reach the container's loopback.
ENV TURNWISE_HOST=0.0.0.0 TURNWISE_PORT=4680 TURNWISE_DATA=/data TURNWISE_NO_OPEN=1
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 4680
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s \
    CMD ["sh", "-c", "curl --fail --silent --noproxy '*' \"http://127.0.0.1:$TURNWISE_PORT/healthz\" || exit 1"]
ENTRYPOINT ["turnwise"]
CMD ["serve"]
