"""Add a judgement to a compliance report."""

from palace.decision.report import Broken, Fault, Report, brief_of
from palace.judging.hearing import Judgement
from palace.judging.verifying import JudgedFinding
from palace.standards.judgement import naming


def _broken(finding: JudgedFinding) -> Broken:
    return {
        **naming(finding.standard, finding.rule),
        "actual": finding.quote,
        "severity": "warning",
        "outcome": "warn",
        "file": finding.file or None,
        "line": finding.line,
        "fix": finding.why,
        "judged": True,
    }


def with_judgement(report: Report, judgement: Judgement) -> Report:
    found = list(map(_broken, judgement.findings))
    heard = set() if judgement.left_out else {asked.rule.id for asked in judgement.heard}
    faults = [Fault(vault="", path="", line=None, message=f"Not judged: {why}") for why in judgement.left_out]
    return report | {
        "complete": report["complete"] and not faults,
        "violations": report["violations"] + found,
        "warnings": report["warnings"] + list(map(brief_of, found)),
        "unchecked": [rule for rule in report["unchecked"] if rule["rule_id"] not in heard],
        "problems": report["problems"] + faults,
    }
