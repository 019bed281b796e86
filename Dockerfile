# For grading where students' code can't be confined, as on a Mac or Windows: see docs/safety.md.
FROM python:3.13-slim
RUN apt-get update && apt-get install -y --no-install-recommends libseccomp2
COPY . /costlab
RUN pip install --no-cache-dir /costlab
# It runs as root, which the jail needs where the kernel has no Landlock.
WORKDIR /work
ENTRYPOINT ["costlab"]
