# Watches the changed lines. It sets no trace function, which would slow every call and displace coverage.py or a debugger.

import json
import os
import sys

with open(os.path.join(run.FOLDER, "coverage.json"), "rb") as plan:
    FILES = {file["path"]: file for file in json.load(plan)["files"]}

NAMES = {os.path.basename(path) for path in FILES}
LOG = os.path.join(run.FOLDER, "coverage.jsonl")
found = {}


@run.quietly
def record(event, **fields):
    run.append(LOG, [dict(fields, event=event)])


def give_up(file, reason):
    record("unknown", reason=reason, ids=[stretch["id"] for stretch in file["stretches"]])


def bytes_of(path, open=open):
    with open(path, "rb") as file:
        return file.read()


@run.quietly
def search(path):
    real = os.path.realpath(path)
    if real in FILES:
        return FILES[real]
    # The tests may import a copy that was installed from the project.
    ending = os.sep + os.path.join(*real.split(os.sep)[-2:])
    for own, file in FILES.items():
        is_namesake = own.endswith(ending) or ("-packages" + os.sep in ending and own.endswith(os.sep + os.path.basename(real)))
        if is_namesake and bytes_of(own) == bytes_of(real):
            return file
    return None


def file_at(path):
    """The watched file that code of this file name comes from."""
    if path not in found:
        found[path] = search(path) if path.rpartition(os.sep)[2] in NAMES else None
    return found[path]


def pass_on(subprocess):
    """Gives the reporters to a child that has variables of its own. Any other inherits them."""
    construct = subprocess.Popen.__init__

    @run.quietly
    def prepare(named, args):
        words = args.split() if isinstance(args, str) else [os.fsdecode(word) for word in args]
        program = os.path.basename(words[0])
        is_python = program.startswith(("python", "pypy"))
        flags = "".join(word for word in words[1:3] if word.startswith("-") and not word.startswith(("--", "-W", "-X")))
        if program in ("docker", "docker-compose", "podman") or (is_python and set(flags) & set("IES")):
            record("unknown", reason="the tests start %s where it cannot be watched" % program)
        env = named.get("env")
        # A test that gives another program a bare environment may well look at it.
        if env is not None and run.is_nested() and (is_python or "PATH" in env):
            own = {"PYTHONPATH": run.listed_first(run.FOLDER, env.get("PYTHONPATH", "")), run.NESTED_RUN: os.environ[run.NESTED_RUN]}
            named["env"] = dict(env, **own)

    def __init__(self, *args, **named):
        prepare(named, args[0] if args else named.get("args"))
        construct(self, *args, **named)

    __init__.__wrapped__ = construct
    subprocess.Popen.__init__ = __init__


try:
    way = "by_monitoring" if hasattr(sys, "monitoring") else "by_probes"
    run.load(way, files=FILES, file_at=file_at, record=record, give_up=give_up)
except Exception:
    record("unknown", reason="%s could not be watched" % run.PYTHON)
