# docs/hosting.md explains the variables.
x-llxr: &llxr
  build: .
  user: "${LLXR_USER:-10001:10001}"
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  indexer:
    <<: *llxr
    command:
      - sh
      - -c
      - >-
        name=$$(basename "$${PROJECT:-$$SOURCE}"); case "$$name" in .|..|/) name=source;; esac;
        set -f; eval "set -- $$OPTIONS";
        exec llxr index /source --db /index/llxr.db --name "$$name" --watch --every "$$INTERVAL" "$$@"
    environment:
      PROJECT: "${LLXR_PROJECT:-}"
      SOURCE: "${LLXR_SOURCE:-examples}"
      INTERVAL: "${LLXR_INTERVAL:-300}"
      OPTIONS: "${LLXR_INDEX_OPTIONS:-}"
    network_mode: none
    volumes:
      - type: bind
        source: "${LLXR_SOURCE:-./examples}"
        target: /source
        read_only: true
      - index:/index

  server:
    <<: *llxr
    command:
      - sh
      - -c
      - >-
        case "$$(echo "$$PASTES" | tr -d ' ' | tr A-Z a-z)" in
        ''|0|f|false|n|no|off|none|null|disable|disabled) PASTES=;; esac;
        exec llxr serve $${CHECKOUT:+--repository /checkout} $${PASTES:+--pastes /pastes}
    environment:
      CHECKOUT: "${LLXR_REPOSITORY:-}"
      PASTES: "${LLXR_PASTES:-}"
      LLXR_DB: /index
      LLXR_HOST: 0.0.0.0
      LLXR_PORT: "8000"
      LLXR_ALLOWED_HOSTS: "${LLXR_ALLOWED_HOSTS:-localhost,127.0.0.1}"
      LLXR_CORS_ORIGINS: "${LLXR_CORS_ORIGINS:-}"
      LLXR_EDITOR_URL: "${LLXR_EDITOR_URL:-}"
      LLXR_ROOT_PATH: "${LLXR_ROOT_PATH:-}"
      LLXR_TOKEN: "${LLXR_TOKEN:-}"
      LLXR_WORKERS: "${LLXR_WORKERS:-}"
    ports:
      - "${LLXR_BIND:-127.0.0.1}:${LLXR_PORT:-8000}:8000"
    volumes:
      - index:/index:ro
      - pastes:/pastes
      - type: bind
        source: "${LLXR_REPOSITORY:-./examples}"
        target: /checkout
        read_only: true
    healthcheck:
      test:
        - CMD
        - python3
        - -c
        - >-
          import os, urllib.request;
          urllib.request.urlopen(f"http://127.0.0.1:{os.environ['LLXR_PORT']}/healthz")
      interval: 30s
      timeout: 10s
      start_period: 30m

volumes:
  index:
  pastes:
