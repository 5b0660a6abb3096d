# The demo: `docker compose up`. It prints the console's address and password.
# docs/how-to/deploy.md says what to change for production.

x-health: &health
  interval: 3s
  timeout: 3s
  retries: 20

x-admin-environment: &admin-environment
  BELFRY_DATABASE_URL_FILE: /secrets/admin/database-url
  BELFRY_ADMIN_PASSWORD_FILE: /secrets/admin/password
  BELFRY_ACCESS_TOKEN_FILE: /secrets/executor/token
  BELFRY_SECRET_KEY_FILE: /secrets/key/secret-key
  BELFRY_PUBLIC_URL: http://127.0.0.1:8080
  BELFRY_SMTP_URL: smtp://mail:1025
  BELFRY_MAIL_FROM: belfry@example.com
  # For `docker compose exec admin-1 belfry job list`.
  BELFRY_API_TOKEN_FILE: /secrets/admin/api-token

x-admin: &admin
  build: {context: ., target: admin}
  environment: *admin-environment
  volumes:
    - admin-secrets:/secrets/admin:ro
    - executor-secrets:/secrets/executor:ro
    - secret-key:/secrets/key:ro
  depends_on:
    postgres: {condition: service_healthy}
    mail: {condition: service_healthy}
  healthcheck:
    <<: *health
    test: [CMD, belfry, health]
  stop_grace_period: 45s
  restart: unless-stopped

x-executor-environment: &executor-environment
  BELFRY_ADMIN: http://admin-1:8080,http://admin-2:8080
  BELFRY_APP: demo
  BELFRY_ACCESS_TOKEN_FILE: /secrets/executor/token
  BELFRY_ALLOW_SCRIPTS: "true"

x-executor: &executor
  build: {context: ., target: executor}
  depends_on:
    admin-1: {condition: service_healthy}
    admin-2: {condition: service_healthy}
  healthcheck:
    <<: *health
    test: [CMD, belfry-executor, health]
  stop_grace_period: 45s
  restart: unless-stopped

services:
  secrets:
    build: {context: ., target: admin}
    volumes:
      - admin-secrets:/secrets/admin
      - executor-secrets:/secrets/executor
      # Apart from the others, which the database's container can read.
      - secret-key:/secrets/key
    command:
      - sh
      - -euc
      - |
        umask 077
        for file in /secrets/admin/database-password /secrets/admin/password /secrets/executor/token; do
          [ -s "$$file" ] || od -An -N16 -tx1 /dev/urandom | tr -d ' ' >"$$file"
        done
        [ -s /secrets/key/secret-key ] || od -An -N32 -tx1 /dev/urandom | tr -d ' \n' >/secrets/key/secret-key
        password=$$(cat /secrets/admin/database-password)
        [ -s /secrets/admin/database-url ] ||
          echo "postgres://belfry:$$password@postgres:5432/belfry" >/secrets/admin/database-url

  postgres:
    image: postgres:15.18-bookworm
    environment:
      POSTGRES_USER: belfry
      POSTGRES_DB: belfry
      POSTGRES_PASSWORD_FILE: /secrets/admin/database-password
    volumes:
      - database:/var/lib/postgresql/data
      - admin-secrets:/secrets/admin:ro
    depends_on:
      secrets: {condition: service_completed_successfully}
    healthcheck:
      <<: *health
      # By TCP, as the server that sets the database up listens on its socket alone.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, belfry]
    restart: unless-stopped

  mail:
    image: axllent/mailpit:v1.30.1
    environment:
      MP_SMTP_BIND_ADDR: 0.0.0.0:1025
      MP_UI_BIND_ADDR: 0.0.0.0:8025
      MP_DISABLE_VERSION_CHECK: "true"
      MP_SMTP_DISABLE_RDNS: "true"
    ports: ["127.0.0.1:8025:8025"]
    healthcheck:
      <<: *health
      # Docker may set http_proxy, and BusyBox's wget ignores no_proxy.
      test: [CMD, wget, -Y, "off", -qO-, "http://127.0.0.1:8025/readyz"]
    restart: unless-stopped

  admin-1: *admin
  admin-2: *admin

  executor-1:
    <<: *executor
    environment:
      <<: *executor-environment
      BELFRY_ADVERTISE: http://executor-1:9999
    volumes:
      - executor-1:/var/lib/belfry
      - executor-secrets:/secrets/executor:ro

  executor-2:
    <<: *executor
    environment:
      <<: *executor-environment
      BELFRY_ADVERTISE: http://executor-2:9999
    volumes:
      - executor-2:/var/lib/belfry
      - executor-secrets:/secrets/executor:ro

  # It opens no port, as one behind NAT or a firewall would.
  executor-3:
    <<: *executor
    environment:
      <<: *executor-environment
      BELFRY_OUTBOUND: "true"
    volumes:
      - executor-3:/var/lib/belfry
      - executor-secrets:/secrets/executor:ro

  # Adds the demo jobs at the first start, so that what you change stays changed.
  setup:
    build: {context: ., target: admin}
    environment:
      <<: *admin-environment
      BELFRY_URL: http://admin-1:8080
    volumes:
      - admin-secrets:/secrets/admin
      - secret-key:/secrets/key:ro
      - ./docs/deploy/demo-jobs.yaml:/etc/belfry/demo-jobs.yaml:ro
    depends_on:
      executor-1: {condition: service_healthy}
      executor-2: {condition: service_healthy}
      executor-3: {condition: service_healthy}
    command:
      - sh
      - -euc
      - |
        umask 077
        cd /secrets/admin
        if [ ! -e set-up ]; then
          [ -s api-token ] || belfry token create demo >api-token
          od -An -N8 -tx1 /dev/urandom | tr -d ' ' | belfry secret set demo/db
          belfry apply /etc/belfry/demo-jobs.yaml
          belfry job run demo/count-files
          belfry job run demo/back-up-orders
          belfry job run demo/charge-cards
          touch set-up
        fi
        echo "The console is at $$BELFRY_PUBLIC_URL, and alarm mail at http://127.0.0.1:8025"
        echo "Sign in as admin. Unless you have changed it, the password is $$(cat password)"

  proxy:
    image: caddy:2.11.2-alpine
    command: [caddy, run, --config, /etc/caddy/Caddyfile]
    volumes:
      - ./docs/deploy/Caddyfile:/etc/caddy/Caddyfile:ro
    ports: ["127.0.0.1:8080:8080"]
    depends_on:
      setup: {condition: service_completed_successfully}
    healthcheck:
      <<: *health
      test: [CMD, wget, -Y, "off", -qO-, "http://127.0.0.1:8080/readyz"]
    restart: unless-stopped

volumes:
  admin-secrets:
  executor-secrets:
  secret-key:
  database:
  executor-1:
  executor-2:
  executor-3:
