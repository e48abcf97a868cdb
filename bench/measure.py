"""Runs a command, and prints as JSON its wall time, its peak resident memory, its exit status and what it printed."""

import json
import resource
import subprocess
import sys
import time

start = time.perf_counter()
finished = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, text=True, check=False)
seconds = time.perf_counter() - start
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps({"seconds": seconds, "bytes": peak, "status": finished.returncode, "printed": finished.stdout}))
