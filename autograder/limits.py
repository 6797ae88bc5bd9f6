"""What a submission may use. `docs/limits-and-security.md` lists these for instructors."""

import os

MB = 2**20

CELL_SECONDS = 30  # unless the course sets Execute.timeout
MEMORY_BYTES = 2048 * MB  # on top of the libraries that are loaded already
MAX_PROCESSES = 64 + (os.cpu_count() or 1)  # a pool starts one for each core
MAX_THREADS = 64 + MAX_PROCESSES
MAX_OPEN_FILES = 256
MAX_WRITTEN_BYTES = 512 * MB
MAX_SCRATCH_FILES = 10_000
KEPT_OUTPUT_CHARS = 20_000  # for each cell; the rest is dropped
MAX_REPLY_BYTES = 16 * MB

MAX_NOTEBOOK_BYTES = 100 * MB
MAX_CELLS = 2_000
MAX_SOURCE_CHARS = 2_000_000
MAX_SUBMISSION_BYTES = 500 * MB
MAX_SUBMISSION_FILES = 5_000
