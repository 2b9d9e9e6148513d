# Stands in for apache/kafka on the embedded engine, and keeps its constraints:
# a non-root user, jars in /opt/kafka/libs, and no network tools.
ARG BASE
FROM ${BASE}
RUN apt-get update \
 && jre=$(apt-cache pkgnames openjdk- | grep -E '^openjdk-(17|21|25)-jre-headless$' | sort | tail -n 1) \
 && apt-get install --yes --no-install-recommends "$jre" \
 && rm -rf /var/lib/apt/lists/* \
 && echo 'appuser:x:1000:1000::/tmp:/bin/sh' >> /etc/passwd
COPY libs /opt/kafka/libs
USER appuser
