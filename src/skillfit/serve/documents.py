"""The documents that make up a stored report. Their names and their JSON keys are part of the store's format."""

REPORT = "report.json"  # what the API answers, less the id and the links
MARKDOWN = "report.md"
OVERVIEW = "overview.json"  # the report with a short row in place of each skill, so that its page is quick
DOCTOR = "doctor.json"  # of several skills: the doctor's record, with its packages


def skill_document(number: int) -> str:
    """One entry of the report's `skills`, counted from 1."""
    return f"skills/{number}.json"
