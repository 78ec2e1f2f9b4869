# All three programs in one image. From the repository's root:
# docker build --file deploy/Dockerfile .

ARG BASE_IMAGE=debian:bookworm-slim
ARG NODE_IMAGE=node:24-bookworm-slim

FROM ${NODE_IMAGE} AS node

FROM ${BASE_IMAGE} AS build
WORKDIR /source
COPY scripts/lib scripts/lib
RUN bash -c 'source scripts/lib/install.sh && need_build_packages'
# Node.js builds the Console's page, and Debian 12's is too old. It is not in the final image.
COPY --from=node /usr/local/ /usr/local/
COPY . .
# For --version: --build-arg WHYTAP_COMMIT=$(git rev-parse --short=10 HEAD)
ARG WHYTAP_COMMIT
RUN cmake -B build -G Ninja -DBUILD_TESTING=OFF \
 && cmake --build build \
 && cmake --install build --prefix /staged --strip

FROM ${BASE_IMAGE}
# By their names in Debian 12. For another base, `dpkg-deb --field` on its .deb gives them.
ARG RUNTIME_PACKAGES="ca-certificates libc6 libcurl4 libexpat1 libglib2.0-0 libgrpc29 libjansson4 \
    libmicrohttpd12 libpng16-16 libpq5 libprotobuf-c1 libsodium23 libsqlite3-0 libssl3 \
    libwebp7 libyaml-0-2 zlib1g"
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends $RUNTIME_PACKAGES \
 && rm -rf /var/lib/apt/lists/*

# An empty volume takes the owner of the folder that it is mounted on.
RUN useradd --uid 10001 --user-group --home-dir /var/lib/whytap whytap \
 && install -d -o whytap -g whytap /var/lib/whytap \
    /secrets/postgres /secrets/database /secrets/host /secrets/operator /secrets/tls \
    /secrets/authority

COPY --from=build /staged/bin/ /usr/local/bin/
COPY deploy/provision /usr/local/bin/
RUN chmod 755 /usr/local/bin/provision \
 && cloud-service --version && cloud-console --version && host-agent --version

USER 10001:10001
WORKDIR /var/lib/whytap

# Asks the service at WHYTAP_CLOUD, or else the container's own. So a host-agent is healthy while it
# can reach its cloud.
HEALTHCHECK --interval=5s --timeout=15s --start-period=60s CMD ["cloud-service", "health"]
CMD ["cloud-service", "serve"]
