FROM python:3.12-slim AS build
RUN python -m venv /opt/monalign
WORKDIR /source
# The dependencies have a layer of their own, so that an upgrade builds quickly.
COPY requirements*.txt constraints.txt ./
ENV PIP_CONSTRAINT=/source/constraints.txt
RUN /opt/monalign/bin/pip install --no-cache-dir -r requirements.txt
COPY . .
# "[semantic]" adds the embedding method.
ARG EXTRAS=""
RUN /opt/monalign/bin/pip install --no-cache-dir ".${EXTRAS}"

FROM python:3.12-slim
COPY --from=build /opt/monalign /opt/monalign
# A new volume takes the owner of the folder that it is mounted on.
RUN useradd --create-home --uid 10001 monalign && install -d -o monalign -g monalign /data /secrets
ENV PATH="/opt/monalign/bin:$PATH"
ENV DJANGO_SETTINGS_MODULE=monalign.settings
ENV MONALIGN_DATA_DIR=/data
ENV PYTHONUNBUFFERED=1
USER monalign
WORKDIR /data
EXPOSE 8000
CMD ["monalign", "serve", "--host", "0.0.0.0", "--port", "8000", "--no-browser"]
