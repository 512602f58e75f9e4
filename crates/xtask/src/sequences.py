"""Runs commands through the installed pcs or crmsh on a CIB file, for `cargo xtask sequences`.

Each line of the input is a JSON object with a CIB and commands, and is answered by one with their exit statuses and the
resulting configuration. With --plain, each command is a process of its own. Otherwise the tool is imported once and
forked, and Pacemaker's programs get a schema that allows everything, since loading the real one is most of their work.
A command that leaves an invalid CIB is then run again with the real schema, which is what refuses it.
"""

import functools
import gc
import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from lxml import etree

SCHEMAS = Path("/usr/share/pacemaker")
ANYTHING = """<grammar xmlns="http://relaxng.org/ns/structure/1.0"><start><ref name="any"/></start><define name="any">
<element><anyName/><zeroOrMore><choice><attribute><anyName/></attribute><text/><ref name="any"/></choice></zeroOrMore>
</element></define></grammar>"""

tool, is_plain = sys.argv[1], "--plain" in sys.argv
if tool == "pcs":
    from pcs.app import main
else:
    from crmsh import log

    log.setup_logging()
    from crmsh.main import run as main


def run(command, environment):
    words = shlex.split(command)
    if words[0] == "pcs":
        words[1:1] = ["-f", str(cib)]
    else:
        environment = {**environment, "CIB_file": str(cib)}
    if is_plain or words[0] != tool:
        quiet = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        return subprocess.run(words, env={**os.environ, **environment}, **quiet).returncode
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    status = 1
    try:
        for stream in range(3):
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        # pcs starts its helpers with an environment of its own, and with a hook for signals that makes that slow.
        start = subprocess.Popen.__init__
        subprocess.Popen.__init__ = lambda *plain, env=None, preexec_fn=None, **named: start(
            *plain, env={**(env or os.environ), **environment}, **named
        )
        os.environ.update(environment)
        sys.argv = words
        status = main()
    except SystemExit as end:
        status = end.code
    finally:
        os._exit(int(bool(status)))


@functools.cache
def outcome(before, command):
    for environment in [{}] if is_plain else [{"PCMK_schema_directory": scratch}, {}]:
        cib.write_text(before)
        status = run(command, environment)
        if schema.validate(etree.parse(cib)):
            break
    return cib.read_text(), status


with tempfile.TemporaryDirectory() as scratch:
    cib = Path(scratch, "cib.xml")
    tempfile.tempdir = scratch
    for request in [json.loads(line) for line in sys.stdin]:
        if not cib.exists():
            name = etree.fromstring(request["cib"]).get("validate-with") + ".rng"
            schema = etree.RelaxNG(file=str(SCHEMAS / name))
            Path(scratch, name).write_text(ANYTHING)
            gc.freeze()
        text, statuses = request["cib"], []
        for command in request["commands"]:
            text, status = outcome(text, command)
            statuses.append(status)
        configuration = etree.fromstring(text, etree.XMLParser(remove_blank_text=True)).find("configuration")
        print(json.dumps({"statuses": statuses, "configuration": etree.tostring(configuration).decode()}), flush=True)
