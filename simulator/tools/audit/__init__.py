"""The audit of a whole game: its screens on each device and orientation, as findings and a contact sheet."""

from simulator.tools.audit.page import is_audit_page, write_page
from simulator.tools.audit.report import AuditReport
from simulator.tools.audit.run import audit_game

__all__ = ["AuditReport", "audit_game", "is_audit_page", "write_page"]
