FROM node:26-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:26-slim
ENV NODE_ENV=production \
    STANDING_HOME=/var/lib/standing \
    STANDING_HOST=0.0.0.0 \
    STANDING_PORT=7411
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/bin bin
COPY --from=build /app/dist dist
COPY --from=build /app/fixtures fixtures
COPY --from=build /app/plugin plugin
COPY --from=build /app/policies policies
RUN chmod 755 bin/standing.js \
    && ln -s /app/bin/standing.js /usr/local/bin/standing \
    && install -d -o node -g node -m 700 "$STANDING_HOME"

USER node
EXPOSE 7411
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.STANDING_PORT}/v1/health`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["standing"]
CMD ["serve"]
