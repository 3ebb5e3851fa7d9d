# In a scratch copy, leads every editable install from the checkout to the copy. Otherwise the checkout's source is tested.

import json
import os
import sys

CHECKOUT, COPY = json.loads(os.environ["VOUCH_COPY"])


def is_below(folder, path):
    return path.startswith(folder + os.sep)


# An environment, or Python itself, may lie in the checkout.
KEPT = [os.path.realpath(folder) for folder in (sys.prefix, sys.base_prefix, COPY)]
KEPT = [folder for folder in KEPT if is_below(CHECKOUT, folder)]


def moved(path):
    real = os.path.realpath(path) + os.sep
    is_installed = "site-packages" in real.split(os.sep) or any(is_below(folder, real) for folder in KEPT)
    if not os.path.isabs(path) or not is_below(CHECKOUT, real) or is_installed:
        return path
    return os.path.normpath(os.path.join(COPY, os.path.relpath(real, CHECKOUT)))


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
