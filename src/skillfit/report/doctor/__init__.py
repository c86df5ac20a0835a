"""The doctor's report as terminal text, Markdown, HTML and JSON."""
