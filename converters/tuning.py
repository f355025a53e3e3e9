"""The environment of every process that works on pages."""

from pipeline.limits import MIB

TUNED_FOR_PAGES = {
    # Pages are worked on side by side, one to a core.
    "OMP_THREAD_LIMIT": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
    # By default glibc hands each page-sized buffer back to the kernel, and pays to have the next one zeroed.
    "MALLOC_MMAP_THRESHOLD_": str(16 * MIB),
    "MALLOC_TRIM_THRESHOLD_": str(32 * MIB),
}
