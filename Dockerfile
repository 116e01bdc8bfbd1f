# BASE needs Python 3.11 or later, with its venv module, and apt or else the packages below.
ARG BASE=docker.io/library/python:3.12-slim

FROM ${BASE} AS build
COPY . /src
RUN python3 -m venv /opt/llxr \
    && /opt/llxr/bin/pip install --no-cache-dir --constraint /src/requirements.lock /src

FROM ${BASE}
# pygraphviz's wheel needs the libraries.
RUN ! command -v apt-get || (apt-get update && apt-get install -y --no-install-recommends \
    git libexpat1 libglib2.0-0 libx11-6 libxext6 libxrender1 && rm -r /var/lib/apt/lists/*)
COPY --from=build /opt/llxr /opt/llxr
ENV PATH=/opt/llxr/bin:$PATH
# An image that cannot draw a graph is not built.
RUN python3 -c "import pygraphviz; pygraphviz.AGraph('digraph { a -> b }').layout('dot')"
RUN install -d -m 777 /index /pastes

USER 10001:10001
EXPOSE 8000
CMD ["llxr", "serve", "--db", "/index", "--host", "0.0.0.0"]
