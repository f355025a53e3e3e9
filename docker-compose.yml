# See docs/service.md. Add workers with `docker compose up -d --scale ocr=4`.
name: inkout

x-locked-down: &locked-down
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  init: true
  restart: unless-stopped
  networks: [inside]

x-environment: &environment
  INKOUT_HOME: /var/lib/inkout
  INKOUT_REDIS_URL: redis://default:${INKOUT_REDIS_PASSWORD:?set it in .env, to letters and digits}@redis:6379/0
  # Docker denies the namespaces that bubblewrap needs. Naming Landlock stops a worker that would have no sandbox.
  INKOUT_SANDBOX: landlock

x-inkout: &inkout
  <<: *locked-down
  build:
    context: .
    args:
      UID: ${INKOUT_UID:-1000}
  user: inkout
  environment: *environment
  tmpfs: [/tmp]
  volumes: ["state:/var/lib/inkout"]
  depends_on:
    redis: { condition: service_healthy }

x-worker: &worker
  <<: *inkout
  mem_limit: 3g
  healthcheck:
    test: [CMD-SHELL, 'redis-cli -u "$$INKOUT_REDIS_URL" client list | grep -q "name=inkout-worker@$$(uname -n):"']
    interval: 15s
    start_period: 60s

services:
  redis:
    <<: *locked-down
    image: redis:7-alpine
    user: redis
    command: [redis-server, --port, "6379", --dir, /data, --appendonly, "yes", --requirepass, "${INKOUT_REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${INKOUT_REDIS_PASSWORD}
    volumes: ["queue:/data"]
    mem_limit: 256m
    healthcheck:
      test: [CMD-SHELL, "redis-cli -p 6379 ping | grep -q PONG"]
      interval: 5s

  api:
    <<: *inkout
    command: [inkout, serve, --port, "8765", --workers, "0", --watch, /srv/in, --out, /srv/out]
    environment:
      <<: *environment
      INKOUT_HOST: 0.0.0.0
      INKOUT_HOST_NAMES: localhost,127.0.0.1,api
      INKOUT_TOKEN: "${INKOUT_TOKEN:-}"
    volumes: ["state:/var/lib/inkout", "./in:/srv/in", "./out:/srv/out"]
    networks: [inside, host-side]
    ports: ["127.0.0.1:8765:8765"]
    mem_limit: 2g
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8765/healthz')"]
      interval: 15s
      start_period: 60s

  convert:
    <<: *worker
    command: [inkout, worker, --queues, convert, --workers, "1"]

  rasterize:
    <<: *worker
    command: [inkout, worker, --queues, rasterize, --workers, "1"]

  ocr:
    <<: *worker
    command: [inkout, worker, --queues, ocr, --workers, "1"]

  redact:
    <<: *worker
    command: [inkout, worker, --queues, redact, --workers, "1"]
    volumes: ["state:/var/lib/inkout", "./out:/srv/out"]

networks:
  inside:
    internal: true
  # A port cannot be published from an internal network.
  host-side:

volumes:
  state:
  queue:
