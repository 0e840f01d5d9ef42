FROM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X sverka/internal/cli.release=$VERSION" -o /out/sverka .

# Alpine rather than scratch: a sign command is usually a script, and needs a shell.
# There is no PostgreSQL in it, so set database.url.
FROM alpine:3.22
COPY --from=build /out/sverka /usr/local/bin/sverka
USER 65532:65532
ENV SVERKA_HTTP_LISTEN=:8080
EXPOSE 8080
ENTRYPOINT ["sverka"]
CMD ["serve"]
