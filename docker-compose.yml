# The processes of `headwater up` as separate services. See docs/deployment.md.
name: headwater

x-headwater: &headwater
  build: .
  restart: unless-stopped
  init: true
  environment:
    DATABASE_URL: postgres://headwater@postgres/headwater
    # Kept out of the URL, so that it may hold any character.
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env; see docs/deployment.md}
    REDIS_URL: redis://redis:6379/0
    HEADWATER_SECRET_KEY: ${HEADWATER_SECRET_KEY:?set it in .env; see docs/deployment.md}
    # These are passed on if they are set.
    HEADWATER_ADMIN_TOKEN:
    HEADWATER_ALLOWED_HOSTS:
    HEADWATER_ANONYMOUS_READ:
    HEADWATER_BASE_PATH:
    HEADWATER_KEEP_EVENTS_DAYS:
    HEADWATER_KEEP_LOGS_DAYS:
    HEADWATER_KEEP_RUNS_DAYS:
    HEADWATER_LOG_FORMAT:
    HEADWATER_LOG_LEVEL:
    HEADWATER_MAX_BACKLOG:
    HEADWATER_MAX_BATCH_EVENTS:
    HEADWATER_MAX_BODY_MB:
    HEADWATER_OIDC_ADMINISTRATOR_GROUPS:
    HEADWATER_OIDC_CLIENT_ID:
    HEADWATER_OIDC_CLIENT_SECRET:
    HEADWATER_OIDC_DEFAULT_ROLE:
    HEADWATER_OIDC_EDITOR_GROUPS:
    HEADWATER_OIDC_GROUPS_CLAIM:
    HEADWATER_OIDC_ISSUER:
    HEADWATER_OIDC_NAME:
    HEADWATER_OIDC_SCOPES:
    HEADWATER_OIDC_VIEWER_GROUPS:
    HEADWATER_PGBOUNCER:
    HEADWATER_PROFILE:
    HEADWATER_PROXY_COUNT:
    HEADWATER_QUERY_SECONDS:
    HEADWATER_SIGN_IN_LINK_HOURS:
    HEADWATER_STALE_OUTPUT_DAYS:
    HEADWATER_SWEEP_SECONDS:
    HEADWATER_TIME_ZONE:
    HEADWATER_TRUSTED_ORIGINS:
    HEADWATER_WORK_SECONDS:
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

services:
  web:
    <<: *headwater
    command: headwater web --host 0.0.0.0
    ports:
      - ${HEADWATER_LISTEN:-127.0.0.1:8000}:8000
    healthcheck:
      # Compose only reports this. What restarts an unhealthy container should ask /livez instead.
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      timeout: 5s
      start_period: 30s

  worker:
    <<: *headwater
    command: headwater worker

  sweep:
    <<: *headwater
    command: headwater sweep

  migrate:
    <<: *headwater
    command: headwater manage migrate
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:18
    command: postgres -c shared_buffers=256MB -c work_mem=16MB -c max_wal_size=2GB -c random_page_cost=1.1 -c jit=off
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: headwater
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env; see docs/deployment.md}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, because the server that the image runs while it sets itself up has only a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=headwater]
      interval: 2s
      retries: 30

  redis:
    image: redis:8
    # It only wakes the workers, so it saves nothing.
    command: [redis-server, --save, ""]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

volumes:
  postgres:
