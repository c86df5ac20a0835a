"""The language server: findings, quick fixes and hover text for the files that an editor has open."""
