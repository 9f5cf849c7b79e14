FROM node:24-slim AS frontend
WORKDIR /source/frontend
COPY frontend/package.json frontend/package-lock.json ./
RUN npm ci --no-audit --no-fund
COPY frontend/ ./
RUN npm run build

FROM python:3.13-slim AS package
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY scripts/ scripts/
COPY lineage_site/ lineage_site/
COPY apps/ apps/
COPY --from=frontend /source/apps/explorer/static/explorer/ apps/explorer/static/explorer/
RUN python -m venv /opt/headwater \
    && /opt/headwater/bin/pip install --no-cache-dir --constraint scripts/constraints.txt '.[kafka]'

FROM python:3.13-slim
RUN useradd --create-home --uid 10001 headwater
COPY --from=package /opt/headwater /opt/headwater
ENV PATH=/opt/headwater/bin:$PATH PYTHONUNBUFFERED=1
USER headwater
WORKDIR /home/headwater
EXPOSE 8000
CMD ["headwater", "web", "--host", "0.0.0.0"]
