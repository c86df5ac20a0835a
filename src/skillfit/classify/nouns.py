"""The things that an order in words may act on."""

import re

from skillfit.classify.cues import cue

# Files and code
FILE = cue(
    r"(?:files?|folders?|director(?:y|ies))(?! (?:paths?|names?|list|references?|structure|tree|size))|(?:to|on) disk"
    r"|(?:pdf|docx|word|excel|powerpoint|json|html|csv) (?:report|document|workbook|deck)"
)
PROJECT_FILE = cue(
    r"(?:the|a|its) (?:project's )?(?:changelog|readme|dockerfile|makefile|lock ?file|manifest)"
)
OWN_SETTINGS = re.compile(
    r" (?:this |it |the following )?to your (?:\w+ ){0,3}(?:config(?:uration)?|settings)\b"
)
CODE = cue(
    r"code(?! review)|tests?(?! plan| strateg)|components?|functions?|class(?:es)?|modules?|endpoints?|scripts?"
    r"|migrations?|fix(?:es)?|patch|edits|changes|implementation|handlers?|docstrings?|imports?|bugs?|app|project|server"
    r"|sdk|dependency"
)
EDITED = cue(
    r"updates|to (?:the|each|every) [\w /]*(?:files?|documents?|pages?|deck|slides|artifact|project)"
)
WORDING = cue("grammar|spelling|punctuation|wording|tone|text|sentences?")
VERSIONED = cue("versions?|dependenc(?:y|ies)|packages?")
PLAN = cue("plan|tasks|migration|changes")
RUNNABLE = cue(r"tests?|test suite|build|linter|lint|benchmarks?|command|script|server")
WRITING_TOOL = re.compile(r"\b(?:Write|Edit)`? tool")

# Git and data
MADE_IN_GIT = cue("branch|worktree|commit")
REMOVED_IN_GIT = cue("branch(?:es)?|worktrees?|tags?")
MERGED = cue("branch|pr|pull request|main")
DATABASE = cue(
    r"the database|(?:rows?|records?) (?:in|into|to) the [\w`]+ table|(?:database|db) (?:tables?|index\w*)"
)
STORED_DATA = cue("tables?|databases?|records?|buckets?|repository")

# Credentials and the system
SECRET = cue(
    r"(?:api|access|secret|private|ssh)[ _-]?keys?|(?<!design )(?<!color )token|(?<!non-)secrets?"
    r"|passwords?|credentials?|cookies"
)
NEW_SECRET = re.compile(r" an? (?:new )?(?:ssh|gpg|signing|private) key")
KEY_STORE = cue("keychain|keyring")
SECRET_PLACE = cue(
    r"vault|file|config\w*|disk|profile|(?:secrets?|credentials?) (?:manager|store)|repo(?:sitory)? secret"
)
PROFILE = cue(
    r"shell (?:profile|rc|config\w*|startup)|crontab|cron job|(?:systemd|launchd|system) (?:service|unit|agent)"
    r"|sudoers|hosts file"
)
HOME_FOLDER = cue("home (?:directory|folder)$")

# Outside services
SERVICE = cue(
    r"api|endpoint|webhook|mcp|slack|github|gitlab|jira|linear|notion|discord|e-?mail|channel|bucket|s3|the web|online"
    r"|internet|urls?|web_?(?:fetch|search)|web search"
)
IN_A_SERVICE = re.compile(
    r" (?:an?|the|each) (?:[\w-]+ ){1,3}(?:in|to|on|via|through) (?:the )?"
    r"(notion|jira|linear|salesforce|hubspot|confluence|airtable|trello|asana|slack"
    r"|pull request|pr(?! \w)|api(?!\s\w))\b"
)
REMOTE_THING = cue(
    r"pull requests?|prs?|(?:github|gitlab|jira|linear|an|new) issue|issues"
    r"|tickets?|tweet|calendar (?:event|invite)|gist|(?:a|the|github) release"
)
TRACKED = re.compile(r" (?:on |to )?(?:the|each|every) (?:\w+ )?(issue|ticket|pr|pull request)s?\b")
CHAT = re.compile(r"\b(?:on|in|via|by) (slack|discord|teams|github|e-?mail)\b")
