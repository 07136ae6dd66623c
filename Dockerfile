FROM python:3.11-slim

# LightGBM needs OpenMP.
RUN apt-get update && apt-get install --yes --no-install-recommends libgomp1 && rm -rf /var/lib/apt/lists/*

COPY requirements.txt /source/
RUN pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source

RUN useradd --create-home --uid 1000 wattloom && install --directory --owner wattloom --mode 700 /data
USER wattloom
ENV WATTLOOM_HOME=/data WATTLOOM_HOST=0.0.0.0 WATTLOOM_PORT=8050 NUMBA_CACHE_DIR=/home/wattloom/numba
VOLUME /data
EXPOSE 8050
HEALTHCHECK CMD python -c "import urllib.request as r; r.urlopen('http://127.0.0.1:$WATTLOOM_PORT/healthz')"
ENTRYPOINT ["wattloom"]
CMD ["serve"]
