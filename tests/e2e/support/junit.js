// Reads a JUnit report with a parser that is not ours, and that refuses what is not XML.
import { assertExit, launch } from "./programs.js";

const SCRIPT = `
import json, sys, xml.etree.ElementTree as xml
suite = xml.parse(sys.argv[1]).find("testsuite")
parts = lambda case: {part.tag: {**part.attrib, "text": part.text} for part in case}
print(json.dumps({**suite.attrib, "cases": [{**case.attrib, **parts(case)} for case in suite]}))`;

export const readJunit = async (path) =>
  JSON.parse(assertExit(await launch("python3", ["-c", SCRIPT, path]).ended, 0).stdout);
