# Every Python process of a run imports this first. It waits for a test runner to be imported, and has that report its tests.

import os
import sys

_folder = os.path.dirname(os.path.abspath(__file__))


def _run_shadowed():
    """Python imports only the first module of this name, so the one that it would have found is imported here."""
    own = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        sys.modules[__name__] = own
        if getattr(error, "name", __name__) != __name__:
            raise


def _compiled(name):
    """A part has no file name. Otherwise coverage.py would measure it, and later miss its source."""
    with open(os.path.join(_folder, "parts", name + ".py"), "rb") as file:
        return compile(file.read(), "<vouch %s>" % name, "exec")


def _start():
    try:
        if sys.version_info >= (3, 6):
            run = type(sys)("vouch_run")
            run.FOLDER, run.SELF = _folder, run
            exec(_compiled("run"), vars(run))
            exec(_compiled("attach"), {"__name__": "vouch_attach", "run": run})
            if os.environ.get("VOUCH_COPY"):
                exec(_compiled("in_copy"), {"__name__": "vouch_in_copy"})
    except Exception:
        pass
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != _folder]
    _run_shadowed()


_start()
