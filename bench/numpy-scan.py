"""All pairs above a cosine threshold, by a blocked matrix product over the upper triangle.

Usage: numpy-scan.py VECTORS DIMENSIONS THRESHOLD THREADS PAIRS
Reads float32 rows, writes uint32 pairs, and prints the scan's time as JSON.
"""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

BLOCK = 1024
# More than float32 can be off by. Pairs this near the threshold are settled in float64.
DOUBT = 1e-4

source, dimensions, threshold, threads, target = sys.argv[1:]
threshold = float(threshold)
vectors = np.fromfile(source, dtype=np.float32).reshape(-1, int(dimensions))


def exact_cosines(first, second):
    a, b = vectors[first].astype(np.float64), vectors[second].astype(np.float64)
    return (a * b).sum(1) / np.sqrt((a * a).sum(1) * (b * b).sum(1))


def scan_strip(top):
    found = []
    for left in range(top, len(units), BLOCK):
        tile = units[top : top + BLOCK] @ units[left : left + BLOCK].T
        hits = np.flatnonzero(tile > threshold - DOUBT)
        if len(hits) == 0:
            continue
        first, second = top + hits // tile.shape[1], left + hits % tile.shape[1]
        keep = first < second
        near = keep & (tile.ravel()[hits] < threshold + DOUBT)
        keep[near] = exact_cosines(first[near], second[near]) > threshold
        found.append(np.column_stack((first[keep], second[keep])))
    return found


# A strip for each thread, rather than threads inside BLAS, so that the comparisons run in parallel too.
with threadpool_limits(1), ThreadPoolExecutor(int(threads)) as pool:
    started = time.perf_counter()
    units = vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    parts = [part for strip in pool.map(scan_strip, range(0, len(units), BLOCK)) for part in strip]
    pairs = np.concatenate([np.empty((0, 2), dtype=np.int64), *parts])
    seconds = time.perf_counter() - started

pairs.astype(np.uint32).tofile(target)
blas = ", ".join(f"{lib['internal_api']} {lib.get('architecture', '')}".strip() for lib in threadpool_info())
print(json.dumps({"seconds": seconds, "library": f"NumPy {np.__version__}, {blas}"}))
