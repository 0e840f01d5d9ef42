# Sverka at work on made-up codes, with its dashboards. For a trial: the passwords are public.
#
#   docker compose up --build -d
#   docker compose exec sverka sverka key add me --scope admin    # prints your first key, once
#   curl -H "Authorization: Bearer KEY" http://127.0.0.1:8080/v1/status
#
# Grafana is at http://127.0.0.1:3000 and Prometheus at http://127.0.0.1:9090.
# `docker compose down --volumes` removes it all.

x-sverka: &sverka
  build: .
  read_only: true
  tmpfs: ["/tmp:mode=1777"] # Large workbooks are unpacked there.
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment: &settings
    SVERKA_DATABASE_URL: postgres://sverka:sverka@postgres:5432/sverka
    SVERKA_API_URL: http://simulator:8081/api/v3/true-api
    SVERKA_TOKEN_SIGN_COMMAND: base64 # The simulator accepts any signature.

services:
  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment: {POSTGRES_USER: sverka, POSTGRES_PASSWORD: sverka}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP: while it makes the database, the image runs a server on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, sverka]
      interval: 2s
      retries: 30

  simulator:
    <<: *sverka
    restart: unless-stopped
    command: [simulate, --listen, ":8081", --latency, 300ms, --day-length, 5m]

  # A stock of codes with their first answers,
  stock:
    <<: *sverka
    entrypoint: [sh, -ec, "sverka simulate codes 100000 | sverka add - && sverka run new"]
    depends_on:
      postgres: {condition: service_healthy}
      simulator: {condition: service_started}

  # made a day older, so that there is a daily run to watch now and not only tomorrow.
  yesterday:
    image: postgres:17-alpine
    command:
      - psql
      - postgres://sverka:sverka@postgres:5432/sverka
      - --command
      - UPDATE sverka.versions SET updated_at = updated_at - interval '1 day' WHERE NOT EXISTS (SELECT FROM sverka.runs)
    depends_on:
      stock: {condition: service_completed_successfully}

  sverka:
    <<: *sverka
    restart: unless-stopped
    stop_grace_period: 30s
    ports: ["127.0.0.1:8080:8080"]
    environment:
      <<: *settings
      SVERKA_RECHECK_SCHEDULE: 0 0 * * *
      # Slow enough to watch: the run takes about ten minutes.
      SVERKA_API_REQUESTS_PER_SECOND: "2"
      SVERKA_DISPATCHER_BATCH_SIZE: "100"
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/readyz"]
      interval: 5s
    depends_on:
      yesterday: {condition: service_completed_successfully}

  # Keeps data flowing. Every 15 seconds it queues some new codes, has a delivery checked, and reads the feed.
  warehouse:
    <<: *sverka
    restart: unless-stopped
    init: true
    entrypoint:
      - sh
      - -c
      - |
        sverka key revoke warehouse 2>/dev/null # its own, from before a restart
        key=$$(sverka key add warehouse --scope write) || exit
        total=100000
        post() {
          total=$$((total + 100))
          wget -q -O - --header "Authorization: Bearer $$key" --header "Content-Type: text/plain" \
            --post-data "$$(sverka simulate codes $$total | tail -n 100)" "http://sverka:8080$$1"
        }
        while sleep 15; do
          post /v1/codes
          post "/v1/checks?wait=25s"
          sverka feed read --consumer warehouse >/dev/null
        done
    depends_on:
      sverka: {condition: service_healthy}

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    environment:
      PROMETHEUS_URL: http://prometheus:9090
      GF_AUTH_ANONYMOUS_ENABLED: "true" # as a viewer
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /usr/share/sverka/grafana/dashboards/run.json
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/usr/share/sverka/grafana/dashboards:ro

volumes:
  postgres:
  prometheus:
