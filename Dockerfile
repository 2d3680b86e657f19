ARG BUILDER=docker.io/library/rust:1.95-bookworm
FROM ${BUILDER} AS build
WORKDIR /src
COPY . .
# With an explicit target, static linking applies to the binary and not to build scripts and macros.
RUN --mount=type=cache,id=infragate-target,target=/src/target \
    host=$(rustc --print host-tuple) && \
    RUSTFLAGS='-C target-feature=+crt-static' cargo build --release --locked --no-default-features --target "$host" && \
    install -m 755 "target/$host/release/infragate" /infragate

FROM scratch
LABEL org.opencontainers.image.title=infragate \
      org.opencontainers.image.description="An admission webhook that defaults and checks cluster infrastructure" \
      org.opencontainers.image.licenses=Apache-2.0
COPY --from=build /infragate /infragate
COPY --chmod=644 LICENSE /LICENSE
USER 65532:65532
EXPOSE 8443 8080
ENTRYPOINT ["/infragate"]
