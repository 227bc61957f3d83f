FROM python:3.11-slim-bookworm AS build

# PESQ's C code carries the ITU's terms (see NOTICE), so it is built only on request.
ARG WITH_PESQ=false

# hadolint ignore=DL3008
RUN if [ "$WITH_PESQ" = true ]; then \
        apt-get update \
        && apt-get install --yes --no-install-recommends gcc libc6-dev \
        && rm -rf /var/lib/apt/lists/*; \
    fi

WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE NOTICE ./
COPY alembic alembic
COPY earbench earbench
RUN extras=media,postgres \
    && if [ "$WITH_PESQ" = true ]; then extras=$extras,pesq; fi \
    && python -m venv /opt/earbench \
    && /opt/earbench/bin/pip install --no-cache-dir --constraint constraints.txt ".[$extras]"


FROM python:3.11-slim-bookworm

RUN useradd --uid 10001 --create-home earbench \
    && install --directory --owner earbench --mode 700 /data
COPY --from=build /opt/earbench /opt/earbench

ENV PATH=/opt/earbench/bin:$PATH \
    EARBENCH_HOME=/data
USER 10001
VOLUME /data
EXPOSE 8000

# With no proxy, which could not reach this container's loopback.
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]

# It refuses to listen here until a token exists: pass EARBENCH_ADMIN_TOKEN.
ENTRYPOINT ["earbench"]
CMD ["serve", "--host", "0.0.0.0"]
