# Three workers on one job: JOB=monday SEEDS=./urls.json docker compose up --build
# The items end up in the volume "data". The tests do not run this file.
services:
  redis:
    image: redis:7
    command: ["redis-server", "--appendonly", "yes", "--maxmemory-policy", "noeviction"]
    volumes: ["redis:/data"]
    restart: unless-stopped
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 2s
      retries: 30

  worker:
    build: .
    command:
      - crawl
      - ${SPIDER:-products}
      - -a
      - seeds=/input/seeds.json
      - -a
      - job=${JOB:?name the job, as in JOB=monday}
      - -O
      - ${FEED:-/data/%(job)s/%(run)s.jsonl}
    environment:
      EXTRACTOR_PROFILE: distributed
      REDIS_URL: redis://redis:6379/0
      # These are passed on if they are set.
      EXTRACTOR_LLM_MODEL:
      OPENAI_BASE_URL:
      OPENAI_API_KEY:
      AWS_ACCESS_KEY_ID:
      AWS_SECRET_ACCESS_KEY:
      AWS_ENDPOINT_URL:
      AWS_REGION:
    volumes:
      - data:/data
      - type: bind
        source: ${SEEDS:-./urls.json}
        target: /input/seeds.json
        read_only: true
    # Docker's 64 MB of shared memory is too little for Chromium.
    shm_size: 1gb
    # Time to hand the pages in flight back and to upload the last batch.
    stop_grace_period: 2m
    # Exit status 3, for a seed that is not complete, also counts as a failure, hence the limit.
    restart: on-failure:3
    depends_on:
      redis:
        condition: service_healthy
    deploy:
      replicas: ${WORKERS:-3}
      resources:
        limits:
          cpus: "2"
          memory: 2g

volumes:
  data:
  redis:
