# A team's server: see docs/reference/deployment.md. Settings go in a file named .env beside this one.
name: monalign

x-monalign: &monalign
  build:
    context: .
    args:
      EXTRAS: ${MONALIGN_EXTRAS:-}
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &logging
    driver: local
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgres://monalign@postgres:5432/monalign
    REDIS_URL: redis://redis:6379/0
    MONALIGN_URL: ${MONALIGN_URL:-http://localhost:${MONALIGN_PORT:-8000}}
    # Counts only with an https address. A proxy's requests come from Docker's gateway, whose address varies.
    MONALIGN_TRUSTED_PROXY: ${MONALIGN_TRUSTED_PROXY:-*}
    MONALIGN_WEB_PROCESSES: ${MONALIGN_WEB_PROCESSES:-2}
    MONALIGN_SECRET_KEY_FILE: /secrets/secret-key
    MONALIGN_DATABASE_PASSWORD_FILE: /secrets/database-password
    MONALIGN_REDIS_PASSWORD_FILE: /secrets/redis-password
  volumes:
    - secrets:/secrets:ro
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-checks: &checks
  interval: 30s
  timeout: 20s
  retries: 3
  start_period: 60s

services:
  secrets:
    <<: *monalign
    command: [python, -m, monalign.team_secrets, /secrets]
    restart: "no"
    volumes:
      - secrets:/secrets
    depends_on: {}

  postgres:
    image: postgres:17
    restart: unless-stopped
    logging: *logging
    shm_size: 256mb
    environment:
      POSTGRES_USER: monalign
      POSTGRES_DB: monalign
      POSTGRES_PASSWORD_FILE: /secrets/database-password
    volumes:
      - database:/var/lib/postgresql/data
      - secrets:/secrets:ro
    depends_on:
      secrets:
        condition: service_completed_successfully
    healthcheck:
      <<: *checks
      # Over TCP: while the image sets up a new database, a server answers on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, monalign]
      interval: 5s

  redis:
    image: redis:7
    # It keeps nothing on disk: the sweeper sends again whatever it loses.
    command: [redis-server, /secrets/redis.conf, --bind, 0.0.0.0, --port, "6379", --save, ""]
    restart: unless-stopped
    logging: *logging
    volumes:
      - secrets:/secrets:ro
    depends_on:
      secrets:
        condition: service_completed_successfully
    healthcheck:
      <<: *checks
      test: [CMD-SHELL, 'REDISCLI_AUTH="$$(cat /secrets/redis-password)" redis-cli -p 6379 ping | grep -q PONG']
      interval: 5s

  migrate:
    <<: *monalign
    command: [django-admin, migrate, --no-input]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *monalign
    command: [monalign, serve, --host, 0.0.0.0, --port, "8000", --no-browser]
    ports:
      - ${MONALIGN_LISTEN:-127.0.0.1}:${MONALIGN_PORT:-8000}:8000
    volumes:
      - secrets:/secrets:ro
      - data:/data
    healthcheck:
      <<: *checks
      test:
        - CMD
        - python
        - -c
        - import http.client as h; c = h.HTTPConnection("127.0.0.1:8000"); c.request("GET", "/healthz"); assert c.getresponse().status == 200

  worker:
    <<: *monalign
    command:
      - celery
      - --app=monalign.celery
      - worker
      - --concurrency=${MONALIGN_WORKER_PROCESSES:-2}
      - --loglevel=INFO
      - --without-mingle
      - --without-gossip
      - --without-heartbeat
    # Time to finish the jobs in hand; one that takes longer is run again.
    stop_grace_period: 1m
    healthcheck:
      <<: *checks
      test: [CMD, django-admin, check_alive, worker]

  sweeper:
    <<: *monalign
    command: [django-admin, sweep_jobs]
    healthcheck:
      <<: *checks
      test: [CMD, django-admin, check_alive, sweeper]

volumes:
  database:
  secrets:
  data:
