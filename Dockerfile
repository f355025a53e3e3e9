FROM debian:bookworm-slim

COPY scripts/install-programs /usr/local/bin/
RUN install-programs && rm -rf /var/lib/apt/lists/*

RUN --mount=target=/source \
    python3 -m venv /opt/inkout \
    && /opt/inkout/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

# The user who owns the drop folder on the host.
ARG UID=1000
RUN useradd --uid "$UID" --no-create-home --home-dir /tmp inkout \
    && install --directory --owner inkout --mode 700 /var/lib/inkout

USER inkout
ENV PATH=/opt/inkout/bin:$PATH INKOUT_HOME=/var/lib/inkout
CMD ["inkout", "serve"]
