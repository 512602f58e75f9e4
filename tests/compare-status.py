"""Compares what whynode says of a CIB with what it says of that CIB's configuration beside `crm_mon` output.

Usage: compare-status.py WHYNODE DIRECTORY

DIRECTORY holds each NAME.xml and, printed from it, NAME.status.

    CIB_file=NAME.xml crm_mon -1ARcfr > NAME.status
"""

import re
import subprocess
import sys
from pathlib import Path

STATUS = re.compile(r"<status.*</status>|<status/>", re.DOTALL)


def scores(whynode: str, text: str, *files: Path) -> list[str]:
    command = [whynode, "scores", "-", *files, "--pacemaker=3.0", "-t", "2025-03-12 12:00:00Z"]
    return sorted(subprocess.run(command, input=text, text=True, capture_output=True, check=False).stdout.splitlines())


def main(whynode: str, directory: str) -> None:
    printed = sorted(Path(directory).glob("*.status"))
    same = 0
    for path in printed:
        cib = path.with_suffix(".xml").read_text()
        whole, from_text = scores(whynode, cib), scores(whynode, STATUS.sub("", cib), path)
        if whole and whole == from_text:
            same += 1
        else:
            print(f"differs: {path.name}")
    print(f"{len(printed)} printed, {same} with the same scores")


if __name__ == "__main__":
    main(*sys.argv[1:])
