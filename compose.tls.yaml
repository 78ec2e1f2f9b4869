# Serves gRPC over TLS, to other machines too. See docs/deployment.md. Put in .env:
#   COMPOSE_FILE=compose.yaml:compose.tls.yaml
x-client: &client
  environment:
    WHYTAP_TLS_CA: /secrets/authority/ca.pem
  volumes:
    - tls-authority:/secrets/authority:ro

services:
  # The key is readable only by its owner on the Docker host, who is not the image's user. So root
  # copies it into a volume for that user, and exits.
  tls:
    build:
      context: .
      dockerfile: deploy/Dockerfile
    command: [provision, tls, /certificates, /secrets/tls, /secrets/authority]
    user: "0"
    read_only: true
    cap_drop: [ALL]
    cap_add: [CHOWN, DAC_OVERRIDE]
    security_opt: ["no-new-privileges:true"]
    network_mode: none
    volumes:
      - ${WHYTAP_TLS_DIR:-./tls}:/certificates:ro,z
      - tls-secret:/secrets/tls
      - tls-authority:/secrets/authority
    healthcheck: { disable: true }

  cloud-service:
    environment:
      WHYTAP_TLS_CERT: /secrets/tls/cloud.pem
      WHYTAP_TLS_KEY: /secrets/tls/cloud.key
      WHYTAP_TLS_CA: /secrets/authority/ca.pem # for its health check
    volumes:
      - tls-secret:/secrets/tls:ro
      - tls-authority:/secrets/authority:ro
    ports: !override
      - ${WHYTAP_PORT:-50051}:50051
      - 127.0.0.1:${WHYTAP_METRICS_PORT:-9464}:9464
    depends_on:
      tls: { condition: service_completed_successfully }

  cloud-console: *client
  host-agent: *client

volumes:
  tls-secret:
  tls-authority:
