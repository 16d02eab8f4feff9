# Cruxmap on Postgres, with Celery workers over Redis. See docs/server.md.

x-cruxmap: &cruxmap
  build: .
  init: true
  restart: unless-stopped
  environment:
    CRUXMAP_DATABASE_URL: postgres://cruxmap:${POSTGRES_PASSWORD:?choose a password of letters and digits}@postgres/cruxmap
    CRUXMAP_REDIS_URL: redis://redis:6379/0
    CRUXMAP_ALLOWED_HOSTS: ${CRUXMAP_ALLOWED_HOSTS:-}
    CRUXMAP_EMAIL: ${CRUXMAP_EMAIL:-}
  volumes:
    - files:/data
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *cruxmap
    command: [serve, --host, 0.0.0.0, --port, "8000", --no-browser]
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *cruxmap
    command: [worker]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: cruxmap
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password of letters and digits}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, cruxmap]
      interval: 5s
      retries: 12

  # Needs no volume: the job table in Postgres is the record of what is to be done.
  redis:
    image: redis:7
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  database:
  files:
