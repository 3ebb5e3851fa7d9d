# What the reporters share. It is given `FOLDER`, the reporters' place in the run's folder, and itself as `SELF`.

import os
import sys
from time import time

NESTED_RUN = "VOUCH_REPORTING"
SHIMS = os.path.join(FOLDER, "bin")

# Behind a launcher such as `uv run`, only the runner can say which Python it is.
PYTHON = "Python %d.%d.%d" % sys.version_info[:3]

WATCHES_LINES = os.path.exists(os.path.join(FOLDER, "coverage.json"))

# Tests may fake the clock and the file system, and tools that do so replace what they find among a module's names.
REAL = {"time": time, "open": os.open, "write": os.write, "close": os.close}


def quietly(action):
    """A reporter must never break a run."""

    def attempt(*args, **named):
        try:
            return action(*args, **named)
        except Exception:
            return None

    return attempt


def load(part, **names):
    """Runs one of the files here, and returns its names."""
    names.update(__name__="vouch_" + part, run=SELF)
    with open(os.path.join(FOLDER, "parts", part + ".py"), "rb") as file:
        exec(compile(file.read(), "<vouch %s>" % part, "exec"), names)
    return names


def is_nested():
    return bool(os.environ.get(NESTED_RUN))


def is_worker():
    """Whether the runner that reports has started this process to run tests for it."""
    return os.environ.get(NESTED_RUN) == "workers"


def without(entry, entries):
    return os.pathsep.join(other for other in entries.split(os.pathsep) if other != entry)


def listed_first(entry, entries):
    return os.pathsep.join(filter(None, [entry, without(entry, entries)]))


def leave_environment():
    """Gives the tests the variables that the user set."""
    for name, entry in (("PYTHONPATH", FOLDER), ("PATH", SHIMS)):
        rest = without(entry, os.environ.get(name, ""))
        if rest:
            os.environ[name] = rest
        else:
            os.environ.pop(name, None)
    if WATCHES_LINES:
        # Their children inherit this, although `os.environ` does not show it.
        os.putenv("PYTHONPATH", listed_first(FOLDER, os.environ.get("PYTHONPATH", "")))


def append(path, values):
    import json

    data = "".join(json.dumps(value) + "\n" for value in values).encode()
    file = REAL["open"](path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    try:
        while data:
            data = data[REAL["write"](file, data) :]
    finally:
        REAL["close"](file)


@quietly
def note_packages():
    """Says where this interpreter's packages are installed, and which of their files it has loaded."""
    sites = [entry for entry in sys.path if os.path.basename(entry) in ("site-packages", "dist-packages")]
    files = []
    for module in list(sys.modules.values()):
        # Asking a lazy module for an attribute would load it.
        file = quietly(lambda: object.__getattribute__(module, "__dict__")["__file__"])()
        if isinstance(file, str) and file.startswith(tuple(sites)):
            files.append(file)
    append(os.path.join(FOLDER, "%d.packages" % os.getpid()), [{"sites": sites, "files": files}])


class Report:
    """One run of a runner. While it lasts, no other runner in this process or below it reports."""

    def __init__(self, runner, version):
        self.process = os.getpid()
        self.path = os.path.join(FOLDER, "..", "results", "%f-%d.jsonl" % (REAL["time"](), self.process))
        self.events = []
        append(self.path, [{"event": "begin", "runner": runner, "version": version, "at": REAL["time"]() * 1000}])
        os.environ[NESTED_RUN] = "1"
        if WATCHES_LINES:
            append(os.path.join(FOLDER, "coverage.jsonl"), [{"event": "tests"}])

    def test(self, name, status, file, retried=False):
        event = {"event": "test", "name": name, "status": status, "retried": retried and status == "passed"}
        self.events.append(dict(event, file=file) if file else event)

    def failure(self, file=None):
        self.events.append({"event": "failure", "file": file} if file and os.path.isfile(file) else {"event": "failure"})

    @quietly
    def close(self, is_finished):
        # A test may have forked.
        if os.getpid() != self.process:
            return
        os.environ.pop(NESTED_RUN, None)
        note_packages()
        for stream in (sys.stdout, sys.stderr):
            quietly(lambda: stream.flush())()
        append(self.path, self.events + ([{"event": "end", "at": REAL["time"]() * 1000}] if is_finished else []))

    @quietly
    def discard(self):
        os.environ.pop(NESTED_RUN, None)
        os.remove(self.path)
