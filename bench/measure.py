"""Runs a command, and prints as JSON its wall time, its peak resident memory and what it printed."""

import json
import resource
import subprocess
import sys
import time

start = time.perf_counter()
finished = subprocess.run(sys.argv[1:], capture_output=True, text=True, check=False)
seconds = time.perf_counter() - start
# Fieldloom exits with 1 when some rows fail.
if finished.returncode not in (0, 1) or "Traceback" in finished.stderr:
    sys.exit(finished.stderr)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps({"seconds": seconds, "bytes": peak, "printed": finished.stdout}))
