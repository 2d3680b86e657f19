"""Prints, as JSON, the results of each test case of the JUnit file in the first argument."""

import json
import sys

from junitparser import JUnitXml

cases = [case for suite in JUnitXml.fromfile(sys.argv[1]) for case in suite]
print(json.dumps([[type(result).__name__ for result in case.result] for case in cases]))
