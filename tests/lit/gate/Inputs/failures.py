"""Prints the message of each failure in a JUnit file, after checking its counts."""

import sys
from xml.etree import ElementTree

suite = ElementTree.parse(sys.argv[1]).getroot()[0]
failures = suite.findall("testcase/failure")
assert len(failures) == int(suite.attrib["failures"])
assert len(suite.findall("testcase")) == int(suite.attrib["tests"])
for failure in failures:
    sys.stdout.buffer.write(failure.attrib["message"].encode() + b"\n")
