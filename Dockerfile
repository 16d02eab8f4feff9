FROM python:3.13-slim

COPY requirements.txt /src/
RUN pip install --no-cache-dir -r /src/requirements.txt
COPY pyproject.toml README.md /src/
COPY cruxmap /src/cruxmap
RUN pip install --no-cache-dir --no-deps /src \
    && useradd --create-home cruxmap \
    && install -d -o cruxmap -m 700 /data

USER cruxmap
ENV CRUXMAP_HOME=/data
ENTRYPOINT ["cruxmap"]
