# One image serves both apps: its command is `api` (the default), `worker` or `migrate`.
# Debian, because Temporal's worker needs glibc.
FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY . .
RUN npm ci --no-audit --no-fund \
 && npm prune --omit=dev --ignore-scripts --no-audit --no-fund \
 && rm -rf node_modules/@compactor dist/.build

FROM node:24-bookworm-slim
# The worker checks Temporal's TLS certificate against the system's roots, not Node's.
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates \
 && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/package.json /app/openapi.yaml ./
COPY --from=build /app/drizzle drizzle
COPY --from=build /app/eval eval
COPY --from=build /app/dist dist
RUN ln -s /app/dist/compactor.js /usr/local/bin/compactor

# Off loopback, the API starts only with API_KEYS_FILE.
ENV NODE_ENV=production HOST=0.0.0.0 PORT=8080 WORKER_PORT=8081
EXPOSE 8080 8081
# The image's user `node`, by number, so that Kubernetes can tell that it is not root.
USER 1000:1000
ENTRYPOINT ["compactor"]
CMD ["api"]
