"""The gate's findings for a terminal, a JUnit reader and a Markdown page."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from xml.etree import ElementTree

from arena.gate.baseline import RecordedMatch
from arena.gate.judge import Finding
from arena.report.markdown import escape
from arena.report.printing import say
from arena.store.records import Row
from arena.support.text import count, printable


def _figures(match: RecordedMatch | Row | None) -> str:
    if match is None or not match.games:
        return "none" if match is None else "unsupported"
    if not match.solved:
        return "none solved"
    failed = f", {match.games - match.solved:,} failed" if match.solved < match.games else ""
    total = f"total {match.total} over {count(match.solved, 'game')}"
    return f"{total}, mean {match.total / match.solved:.4f}, worst {match.worst}{failed}"


def _word(finding: Finding) -> str:
    if finding.problems:
        return "FAIL"
    if finding.old is None:
        return "new"
    return "better" if finding.improved else "ok"


def _details(finding: Finding) -> list[str]:
    lines = [*finding.problems, *finding.notes]
    if finding.old and (finding.problems or finding.improved):
        lines += [f"baseline: {_figures(finding.old)}", f"now:      {_figures(finding.new)}"]
    return lines


def conclusion(findings: Sequence[Finding], update_command: str) -> str:
    matches = count(len(findings), "match", "matches")
    if worse := sum(bool(finding.problems) and not finding.improved for finding in findings):
        return f"{worse} of {matches} got worse. If that is intended: {update_command}"
    if better := sum(bool(finding.problems) for finding in findings):
        return (
            f"{better} of {matches} improved, and --ratchet wants that recorded: {update_command}"
        )
    if any(finding.improved for finding in findings):
        return f"Passed, with improvements. To record them: {update_command}"
    return f"Passed: {matches}, none worse."


def print_findings(findings: Sequence[Finding]) -> None:
    for finding in findings:
        style = "red" if finding.problems else "green" if finding.improved else ""
        unchanged = "" if finding.problems or finding.improved else f": {_figures(finding.new)}"
        say(
            f"{_word(finding):6} {finding.strategy} on {finding.variant}{unchanged}",
            style,
            wrap=False,
        )
        for line in [*_details(finding), *filter(None, [finding.replay])]:
            say(f"       {line}", wrap=False)


def as_plain(finding: Finding) -> dict[str, object]:
    """Return a finding as JSON can hold it, without the packed games."""
    old = finding.old and finding.old.model_dump(exclude={"moves", "decisions"})
    return vars(finding) | {"old": old, "changed": finding.changed and asdict(finding.changed)}


def _xml_text(value: str) -> str:
    return re.sub("[\ufffe\uffff]", "?", printable(value))


def _xml(root: ElementTree.Element) -> str:
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="unicode", xml_declaration=False) + "\n"


def junit_error(why: str) -> str:
    """Return the report of a check that judged nothing."""
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        root, "testsuite", name="arena", tests="1", failures="0", errors="1"
    )
    case = ElementTree.SubElement(suite, "testcase", classname="arena", name="check")
    ElementTree.SubElement(case, "error", message=_xml_text(why)).text = _xml_text(why)
    return _xml(root)


def markdown_error(why: str) -> str:
    return f"## Arena check\n\nNothing was judged. {escape(why)}\n"


def junit(findings: Sequence[Finding]) -> str:
    failures = str(sum(bool(finding.problems) for finding in findings))
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        root, "testsuite", name="arena", tests=str(len(findings)), failures=failures, errors="0"
    )
    for finding in findings:
        case = ElementTree.SubElement(
            suite,
            "testcase",
            classname=_xml_text(finding.variant),
            name=_xml_text(finding.strategy),
        )
        body = "\n".join(map(_xml_text, [*_details(finding), *filter(None, [finding.replay])]))
        if finding.problems:
            ElementTree.SubElement(
                case, "failure", message=_xml_text(finding.problems[0])
            ).text = body
        elif body:
            ElementTree.SubElement(case, "system-out").text = body
    return _xml(root)


def markdown(findings: Sequence[Finding], conclusion: str) -> str:
    lines = ["## Arena check", "", escape(conclusion), ""]
    lines += ["| result | strategy | variant | baseline | now |", "|---|---|---|---|---|"]
    for finding in sorted(findings, key=lambda finding: not finding.problems):
        cells = (
            _word(finding),
            finding.strategy,
            finding.variant,
            _figures(finding.old),
            _figures(finding.new),
        )
        lines.append(f"| {' | '.join(map(escape, cells))} |")
    for finding in findings:
        if finding.problems:
            lines += ["", f"### {escape(finding.strategy)} on {escape(finding.variant)}", ""]
            lines += [f"- {escape(line)}" for line in [*finding.problems, *finding.notes]]
            if finding.replay:
                lines += ["", "To see a game:", "", f"    {printable(finding.replay)}"]
    return "\n".join(lines) + "\n"
