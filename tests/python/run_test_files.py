"""For each line of input, `[folder, test file]`, runs pytest in a fresh process and prints what the file did."""
import builtins
import contextlib
import gc
import io
import json
import os
import sys
import tempfile

import pytest

sys.dont_write_bytecode = True
os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
# Each fork would otherwise import pytest's own plug-ins again.
with tempfile.TemporaryDirectory() as empty, contextlib.redirect_stdout(io.StringIO()):
    pytest.main(["--assert=plain", "--capture=no", "-p", "no:cacheprovider", empty])
gc.freeze()


def run(folder, test):
    values, marks = [], set()
    builtins.report = values.append
    builtins.mark = lambda name: marks.add(name) or 0
    os.chdir(folder)
    options = ["--assert=plain", "--capture=no", "--tb=no", "-p", "no:cacheprovider"]
    code = pytest.main([*options, test])
    return {"outcome": f"error {code}" if code else repr(values), "marks": sorted(marks)}


for line in sys.stdin:
    if os.fork() == 0:
        answers = os.fdopen(os.dup(1), "w")
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        print(json.dumps(run(*json.loads(line))), file=answers, flush=True)
        os._exit(0)
    os.wait()
