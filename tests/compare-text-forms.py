"""Compares the scores that whynode gives a CIB with those that it gives the CIB as crmsh or pcs prints it.

Usage: compare-text-forms.py WHYNODE DIRECTORY SUFFIX

DIRECTORY holds each NAME.xml and, printed from it, NAME.SUFFIX.

    CIB_file=NAME.xml crm -D plain configure show > NAME.crm
    pcs -f NAME.xml --corosync_conf corosync.conf config > NAME.pcs

A command list is the output of `pcs -f NAME.xml PART config --output-format=cmd` for the parts resource, stonith, tag,
`constraint --all`, property, `resource defaults` and `resource op defaults`, in one file.
"""

import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

DEFINITION = re.compile(
    r'^(?:(?:primitive|group|clone|ms|bundle) |xml <[^>]*? id="| +(?:Resource|Group|Clone|Bundle): '
    r"|pcs (?:resource|stonith) (?:create .*?-- |group add |bundle create |clone \S+ ))([^\s\";]+)",
    re.MULTILINE,
)


def scores(whynode: str, text: str) -> list[str]:
    command = [whynode, "scores", "-", "--pacemaker=3.0", "-t", "2025-03-12 12:00:00Z"]
    return sorted(subprocess.run(command, input=text, text=True, capture_output=True, check=True).stdout.splitlines())


def forget(configuration: Element, text: str, is_pcs: bool) -> None:
    """Takes from the XML what the text never holds: the order of resources and, for pcs, all but the names of nodes."""
    positions: dict[str, int] = {}
    for definition in DEFINITION.finditer(text):
        positions.setdefault(definition[1], definition.start())
    for resources in configuration.findall("resources"):
        resources[:] = sorted(resources, key=lambda resource: positions.get(resource.attrib["id"], -1))
    for nodes in configuration.findall("nodes") if is_pcs else []:
        nodes[:] = [Element("node", node.attrib) for node in nodes if node.get("type") != "remote"]


def main(whynode: str, directory: str, suffix: str) -> None:
    printed = sorted(Path(directory).glob(f"*.{suffix}"))
    same = same_after = 0
    for path in printed:
        text = path.read_text()
        (configuration,) = ElementTree.parse(path.with_suffix(".xml")).findall("configuration")
        if text.startswith("pcs "):
            nodes = [node for node in configuration.findall("nodes/node") if node.get("type") != "remote"]
            text = f"pcs cluster setup example {' '.join(node.attrib['uname'] for node in nodes)}\n{text}"
        from_text = scores(whynode, text)
        is_same = from_text == scores(whynode, ElementTree.tostring(configuration, "unicode"))
        forget(configuration, text, is_pcs=suffix != "crm")
        is_same_after = from_text == scores(whynode, ElementTree.tostring(configuration, "unicode"))
        same += is_same
        same_after += is_same_after
        if not is_same_after:
            print(f"differs: {path.name}")
    print(f"{len(printed)} printed, {same} with the same scores, {same_after} once the XML holds no more than the text")


if __name__ == "__main__":
    main(*sys.argv[1:])
