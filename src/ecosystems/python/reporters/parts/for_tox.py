# tox and nox choose the variables of the commands that they start, so the reporters are added as each starts.

import subprocess


def watch(_):
    construct = subprocess.Popen.__init__

    def __init__(self, *args, **named):
        env = named.get("env")
        if env is not None and not run.is_nested():
            named["env"] = dict(env, PYTHONPATH=run.listed_first(run.FOLDER, env.get("PYTHONPATH", "")))
        construct(self, *args, **named)

    subprocess.Popen.__init__ = __init__
