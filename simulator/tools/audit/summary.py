"""An audit's report as text."""

from __future__ import annotations

from engine.errors import plural
from simulator.tools.audit.report import AuditReport


def headline(report: AuditReport) -> str:
    """One sentence: what was found, and how much was looked at."""
    entries = report.entries.values()
    failing = sum(entry.fails for entry in entries)
    accepted = sum(entry.accepted for entry in entries)
    notes = len(entries) - failing - accepted
    parts = [plural(failing, "layout finding") if failing else "No layout findings"]
    parts += [plural(count, noun) for count, noun in ((len(report.errors), "exception"), (notes, "note")) if count]
    if accepted:
        parts.append(f"{accepted} accepted")
    devices = len({variant.profile.name for variant in report.variants})
    return f"{', '.join(parts)}, in {plural(len(report.screens), 'screen')} on {plural(devices, 'device')}."


def as_text(report: AuditReport) -> str:
    """The exceptions, each finding that is not accepted, the screens and the headline."""
    blocks = [f"On {report.where(variants)}:\n{text}" for text, variants in report.errors.items()]
    for entry in report.ordered().values():
        if not entry.accepted:
            finding = entry.finding
            screens = ", ".join(dict.fromkeys(screen for screen, _, _ in entry.places))
            kind = f"note ({finding.kind})" if finding.is_note else finding.kind
            blocks.append(
                f"{kind}: {finding.message}\n  in {screens}, on {report.where([v for _, v, _ in entry.places])}"
            )
    return "\n\n".join([*blocks, f"Screens: {', '.join(report.screens) or 'none'}\n{headline(report)}"])
