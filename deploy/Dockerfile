# One image holds gateway, matcher and foyerctl. Build it from the repository's root.
ARG GO_IMAGE=golang:1.26-alpine

FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY . .
ARG VERSION=dev
RUN sh deploy/build.sh "$VERSION" /out

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /src/LICENSE /
COPY --from=build /out/ /usr/local/bin/
ARG VERSION=dev
LABEL org.opencontainers.image.title=Foyer org.opencontainers.image.version=$VERSION org.opencontainers.image.licenses=MIT
# A number, so that Kubernetes can tell that it is not root.
USER 65532:65532
EXPOSE 8080 9090
CMD ["gateway"]
