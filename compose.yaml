# Whytap on one machine: `docker compose up`. See docs/deployment.md.
name: whytap

x-logging: &logging
  driver: json-file
  options: { max-size: 10m, max-file: "5" }

# No service names the image that it builds, so no registry is ever asked for one of that name.
x-program: &program
  build:
    context: .
    dockerfile: deploy/Dockerfile
    args: [WHYTAP_COMMIT] # for --version
  init: true
  logging: *logging
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-database: &database
  WHYTAP_DATABASE: postgresql://whytap@postgres:5432/whytap
  PGPASSFILE: /secrets/database/pgpass

services:
  password:
    <<: *program
    command: [provision, password, /secrets/postgres/password, /secrets/database/pgpass]
    volumes:
      - postgres-secret:/secrets/postgres
      - database-secret:/secrets/database
    network_mode: none
    healthcheck: { disable: true }

  postgres:
    image: postgres:17-bookworm
    environment:
      POSTGRES_USER: whytap
      POSTGRES_DB: whytap
      POSTGRES_PASSWORD_FILE: /secrets/postgres/password
    volumes:
      - postgres-secret:/secrets/postgres:ro
      - postgres-data:/var/lib/postgresql/data
    networks: [database]
    shm_size: 256m
    logging: *logging
    depends_on:
      password: { condition: service_completed_successfully }
    healthcheck:
      # Over TCP: on a first start, a temporary server answers on the Unix socket too early.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, whytap]
      interval: 2s
      start_period: 5m
    stop_grace_period: 1m
    restart: unless-stopped

  tokens:
    <<: *program
    command: [provision, tokens, /secrets/host/token, /secrets/operator/token]
    environment: *database
    volumes:
      - database-secret:/secrets/database:ro
      - host-secret:/secrets/host
      - operator-secret:/secrets/operator
    networks: [database]
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck: { disable: true }

  cloud-service:
    <<: *program
    command: [cloud-service, serve]
    environment:
      <<: *database
      WHYTAP_LISTEN: 0.0.0.0:50051
      WHYTAP_METRICS: 0.0.0.0:9464
      # Nothing leaves this machine: the networks are its own, and the ports are on loopback.
      WHYTAP_ALLOW_PLAINTEXT: "true"
      # A name with no value takes that of the shell or of .env, if there is one.
      WHYTAP_LOG_FORMAT:
      WHYTAP_RETENTION_DAYS:
      WHYTAP_SCREENSHOT_RETENTION_DAYS:
      WHYTAP_LEASE_SECONDS:
      WHYTAP_BUFFER_MIB:
      WHYTAP_MAX_PLANS:
      WHYTAP_MAX_STREAMS:
      WHYTAP_MAX_REQUESTS:
      WHYTAP_WEBHOOK:
      WHYTAP_WEBHOOK_SECRET:
      AI_PLANNER_PROVIDER:
      AI_PLANNER_MODEL:
      AI_PLANNER_THINKING_BUDGET_TOKENS:
      AI_PLANNER_ALLOWED_MODELS:
      AI_EMBEDDING_BASE_URL:
      AI_EMBEDDING_MODEL:
      AI_EMBEDDING_API_KEY:
      ANTHROPIC_API_KEY:
      ANTHROPIC_AUTH_TOKEN:
      ANTHROPIC_BASE_URL:
      ANTHROPIC_CUSTOM_HEADERS:
      OPENAI_API_KEY:
      OPENAI_BASE_URL:
      OPENAI_CUSTOM_HEADERS:
      OTEL_EXPORTER_OTLP_ENDPOINT:
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT:
      OTEL_EXPORTER_OTLP_HEADERS:
      OTEL_EXPORTER_OTLP_TRACES_HEADERS:
      OTEL_EXPORTER_OTLP_PROTOCOL:
      OTEL_EXPORTER_OTLP_TRACES_PROTOCOL:
      OTEL_EXPORTER_OTLP_TIMEOUT:
      OTEL_EXPORTER_OTLP_TRACES_TIMEOUT:
      OTEL_BSP_SCHEDULE_DELAY:
      OTEL_SERVICE_NAME:
      OTEL_RESOURCE_ATTRIBUTES:
      OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT:
      OTEL_TRACES_EXPORTER:
      OTEL_SDK_DISABLED:
      WHYTAP_TRACE_PROJECTS:
    volumes:
      - database-secret:/secrets/database:ro
    networks: [database, fleet]
    extra_hosts: ["host.docker.internal:host-gateway"]
    ports:
      - 127.0.0.1:${WHYTAP_PORT:-50051}:50051
      - 127.0.0.1:${WHYTAP_METRICS_PORT:-9464}:9464
    depends_on:
      tokens: { condition: service_completed_successfully }
    restart: unless-stopped

  # It has no secret: people sign in with their own tokens.
  cloud-console:
    <<: *program
    command: [cloud-console]
    environment:
      WHYTAP_CONSOLE_LISTEN: 0.0.0.0:8080
      WHYTAP_CLOUD: cloud-service:50051
      WHYTAP_ALLOW_PLAINTEXT: "true"
      WHYTAP_CONSOLE_HOSTNAMES:
      WHYTAP_LOG_FORMAT:
    networks: [fleet]
    ports:
      - 127.0.0.1:${WHYTAP_CONSOLE_PORT:-8080}:8080
    depends_on:
      cloud-service: { condition: service_healthy }
    healthcheck:
      test: [CMD, cloud-console, health, --url, "http://127.0.0.1:8080"]
    restart: unless-stopped

  host-agent:
    <<: *program
    command: [host-agent, serve]
    environment:
      WHYTAP_CLOUD: cloud-service:50051
      WHYTAP_ALLOW_PLAINTEXT: "true"
      WHYTAP_TOKEN_FILE: /secrets/host/token
      WHYTAP_DEVICES: /etc/whytap/devices.json
      WHYTAP_STATE_DIR: /var/lib/whytap
      WHYTAP_LOG_FORMAT:
      WHYTAP_RETENTION_DAYS:
      WHYTAP_ALLOW:
      WHYTAP_CONFIRM:
      WHYTAP_CONFIRM_SECONDS:
      WHYTAP_MAX_STEPS:
      WHYTAP_MAX_SECONDS:
      WHYTAP_MAX_TOKENS:
      WHYTAP_DRAIN_SECONDS:
    # Lines of WHYTAP_SECRET_NAME=VALUE. Compose cannot pass on variables by their prefix.
    env_file:
      - { path: "${WHYTAP_SECRETS_FILE:-secrets.env}", required: false }
    volumes:
      - host-secret:/secrets/host:ro
      - journal:/var/lib/whytap
      - ./deploy/devices.json:/etc/whytap/devices.json:ro,z
    networks: [fleet, devices]
    extra_hosts: ["host.docker.internal:host-gateway"]
    depends_on:
      cloud-service: { condition: service_healthy }
    # It finishes the current step, which may wait 5 minutes for the model.
    stop_grace_period: 6m
    restart: unless-stopped

  chromium:
    profiles: [chromium]
    build:
      context: .
      dockerfile: deploy/chromium.Dockerfile
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    networks: [devices]
    shm_size: 1g
    logging: *logging
    restart: unless-stopped

networks:
  database: { internal: true }
  fleet:
  devices:

# Each secret has a volume of its own, so that a service mounts only what it needs.
volumes:
  postgres-secret:
  database-secret:
  host-secret:
  operator-secret:
  postgres-data:
  journal:
