# Every Python process of a run imports this first. It waits for a test runner to be imported, and has that report its tests.

import os
import sys


def _run_shadowed():
    """Python imports only the first module of this name, so the one that it would have found is imported here."""
    own = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        sys.modules[__name__] = own
        if getattr(error, "name", __name__) != __name__:
            raise


def _start():
    folder = os.path.dirname(os.path.abspath(__file__))
    try:
        if sys.version_info >= (3, 6):
            import _vouch_reporters

            _vouch_reporters.await_runner()
    except Exception:
        pass
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != folder]
    _run_shadowed()


_start()
