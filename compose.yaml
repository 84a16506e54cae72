# The secrets come from .env; see docs/install.md.
x-knownfix: &knownfix
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  env_file: .env
  environment:
    DATABASE_URL: postgresql://knownfix:${POSTGRES_PASSWORD:?set it in .env}@postgres/knownfix
    REDIS_URL: redis://redis:6379/0
    KNOWNFIX_SECRET_KEY: ${KNOWNFIX_SECRET_KEY:?set it in .env}
  volumes: [data:/data]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  web:
    <<: *knownfix
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 30s
      start_period: 1m
  worker:
    <<: *knownfix
    command: [knownfix, worker]
  beat:
    <<: *knownfix
    command: [knownfix, beat]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: knownfix
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, knownfix]
      interval: 5s
  redis:
    image: redis:7
    restart: unless-stopped
    # It holds nothing that the database does not.
    command: [redis-server, --save, ""]

volumes:
  data:
  postgres:
