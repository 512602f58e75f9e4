#!/usr/bin/env python3
"""Runs the commands of `whynode takeaway` through the real pcs and crmsh, and checks that they have the what-if's effect.

    run-takeaways.py WHYNODE CIB < what-ifs                  on copies of a CIB file
    run-takeaways.py WHYNODE --on 'ssh alder' < what-ifs     on a test cluster, which it changes

Each line of the input is one what-if. On a cluster, the two tools take turns, so each line should undo the one before.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

whynode, on = sys.argv[1], shlex.split(sys.argv[3]) if sys.argv[2] == "--on" else None


def output(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout


def answer(cib, *what_if):
    """On a cluster, where things have settled; on a file, the scores and the plan."""
    if on:
        return sorted(output(whynode, "scores", cib, *what_if, "--then").splitlines())
    plan = json.loads(output(whynode, "plan", cib, *what_if, "--json"))
    actions = [f"{action['verb']} {action['name']} {action['nodes']}" for action in plan["actions"]]
    return sorted(output(whynode, "scores", cib, *what_if).splitlines() + actions)


def run(line, cib):
    words = shlex.split(line, comments=True)
    if not words:
        return ""
    if not on and words[0] == "pcs":
        words[1:1] = ["-f", str(cib)]
    environment = os.environ if on else {**os.environ, "CIB_file": str(cib)}
    done = subprocess.run((on or []) + words, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    return f"    `{line}` failed: {done.stderr.strip()[-200:]}\n" if done.returncode else ""


def state():
    if not on:
        return Path(sys.argv[2]).read_text()
    time.sleep(2)
    output(*on, "crm_resource", "--wait", "--timeout=30s")
    return output(*on, "cibadmin", "--query")


what_ifs, failures = [shlex.split(line) for line in sys.stdin if line.strip()], 0
with tempfile.TemporaryDirectory() as scratch:
    cib = Path(scratch, "cib.xml")
    for tool in ["pcs", "crm"]:
        for what_if in what_ifs:
            cib.write_text(state())
            expected = answer(cib, *what_if)
            commands = json.loads(output(whynode, "takeaway", cib, *what_if, "--json"))["commands"]
            lines = next((each["lines"] for each in commands if each["tool"] == tool), [])
            errors = "".join(run(line, cib) for line in lines)
            if on:
                cib.write_text(state())
            differing = sorted(set(expected) ^ set(answer(cib)))
            failures += bool(errors or differing)
            print("FAIL" if errors or differing else "ok  ", shlex.join(what_if), "=>", "; ".join(lines), flush=True)
            print(errors + "".join(f"    {line}\n" for line in differing[:4]), end="")
sys.exit(failures > 0)
