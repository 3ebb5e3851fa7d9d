# In a scratch copy or a worktree, leads every editable install from the clone's other checkouts to this one. Otherwise their source is tested.

import json
import os
import sys

CHECKOUTS = [os.path.realpath(folder) for folder in json.loads(os.environ["VOUCH_COPY"])]
COPY = CHECKOUTS[-1]


def is_below(folder, path):
    return path.startswith(folder + os.sep)


# An environment, or Python itself, may lie in a checkout.
KEPT = [os.path.realpath(folder) for folder in (sys.prefix, sys.base_prefix)]


def moved(path):
    real = os.path.realpath(path) + os.sep
    # One checkout may lie inside another.
    owner = max((folder for folder in CHECKOUTS if is_below(folder, real)), key=len, default=COPY)
    is_installed = "site-packages" in real.split(os.sep) or any(
        is_below(owner, folder) and is_below(folder, real) for folder in KEPT
    )
    if not os.path.isabs(path) or owner == COPY or is_installed:
        return path
    return os.path.normpath(os.path.join(COPY, os.path.relpath(real, owner)))


def move_values(places):
    for name, place in list(places.items()):
        places[name] = moved(place) if isinstance(place, str) else [moved(one) for one in place]


sys.path[:] = [moved(entry) for entry in sys.path]

# Where a folder on the path would expose too much, setuptools and `editables` install a finder.
for name, module in list(sys.modules.items()):
    if name.startswith("__editable__"):
        move_values(getattr(module, "MAPPING", {}))
        move_values(getattr(module, "NAMESPACES", {}))
    elif name == "editables.redirector":
        move_values(module.RedirectingFinder._redirections)
