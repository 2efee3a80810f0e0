# One worker, with every extra and Debian's Chromium. The tests do not build this image.
FROM python:3.11-slim-bookworm

# tini passes `docker stop` on, and reaps what a browser leaves behind.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends chromium fonts-liberation tini \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /src
COPY pyproject.toml requirements.lock README.md ./
COPY extractor extractor
COPY settings_profiles settings_profiles
RUN pip install --no-cache-dir --constraint requirements.lock ".[s3,redis,excel,parquet,postgres,notify,mcp]"

RUN useradd --create-home --uid 1000 crawler && install --directory --owner crawler /data
USER crawler
WORKDIR /data
ENV EXTRACTOR_STATE_DIR=/data/state
VOLUME /data
ENTRYPOINT ["tini", "--", "extractor"]
