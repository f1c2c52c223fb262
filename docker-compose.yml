# The server deployment. docs/database.md shows how to start it.
x-hardened: &hardened
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']

services:
  standing:
    <<: *hardened
    build: .
    init: true
    stop_grace_period: 30s
    environment:
      STANDING_ADMIN_KEY: ${STANDING_ADMIN_KEY:?set it to a long secret, such as the output of openssl rand -hex 32}
      STANDING_DATABASE_URL: postgres://standing:${STANDING_DATABASE_PASSWORD:?set it to a URL-safe secret, such as the output of openssl rand -hex 32}@postgres:5432/standing
      STANDING_REDIS_URL: redis://redis:6379
      # These are passed on only when they are set.
      STANDING_POLICY:
      STANDING_SIGNING_KEY:
      STANDING_CHECKPOINT_SECONDS:
      STANDING_JEV_URL:
      STANDING_LAYA_URL:
      LAYA_API_KEY:
      TYPESAFE_API_KEY:
      OTEL_EXPORTER_OTLP_ENDPOINT:
    ports:
      - '${STANDING_PUBLISH_HOST:-127.0.0.1}:${STANDING_PUBLISH_PORT:-7411}:7411'
    networks: [default, storage]
    volumes:
      # Holds the signing key and the newest checkpoint. Keep it apart from the database's volume.
      - standing-home:/var/lib/standing
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_healthy

  postgres:
    <<: *hardened
    image: postgres:17-bookworm
    user: postgres
    shm_size: 256mb
    stop_grace_period: 30s
    environment:
      POSTGRES_USER: standing
      POSTGRES_DB: standing
      POSTGRES_PASSWORD: ${STANDING_DATABASE_PASSWORD:?set it to a URL-safe secret, such as the output of openssl rand -hex 32}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C --data-checksums
    networks: [storage]
    volumes:
      - postgres-data:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image's first-run server answers on its socket before it is ready.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=standing]
      interval: 5s
      timeout: 3s
      retries: 12

  redis:
    <<: *hardened
    image: redis:7-bookworm
    user: redis
    # BullMQ loses jobs if Redis evicts keys.
    command: [redis-server, --appendonly, 'yes', --maxmemory-policy, noeviction]
    networks: [storage]
    volumes:
      - redis-data:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      timeout: 3s
      retries: 12

networks:
  storage:
    internal: true

volumes:
  standing-home:
  postgres-data:
  redis-data:
