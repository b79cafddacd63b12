"""Peak memory of every method of lesson 05 on a simulated network of 5,000 sensors.

python benchmarks/large_graph.py
"""

import resource
import sys
import time

from wsnlab.data.simulator import simulate
from wsnlab.experiments import graph_detection

SENSORS, STEPS = 5_000, 4_320
LIMIT_MB = 2_000


def peak_mb() -> float:
    """This process's peak memory so far. macOS counts it in bytes, Linux in kB."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


if __name__ == "__main__":
    scores = graph_detection(simulate(SENSORS, STEPS), size=1.0)
    print(
        f"graph_detection on {SENSORS:,} sensors x {STEPS:,} steps: {time.process_time():.0f} s, "
        f"{peak_mb():,.0f} MB at peak (limit {LIMIT_MB:,}); "
        f"GCN-GRU+ has an F1 of {scores['f1']['GCN-GRU+']:.3f}."
    )
    sys.exit(peak_mb() > LIMIT_MB)
