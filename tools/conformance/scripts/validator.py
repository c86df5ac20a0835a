"""Print the skills below the working directory that the reference validator accepts."""

import importlib
import json
import os
from contextlib import suppress
from pathlib import Path

validator = importlib.import_module("skills_ref")  # installed beside the hosts, not in the project
rows = []
for folder, _, _ in os.walk(Path.cwd(), followlinks=True):
    with suppress(Exception):  # it crashes on some files, which is a refusal too
        if not validator.validate(Path(folder)):
            skill = validator.read_properties(Path(folder))
            rows.append([folder, skill.name, skill.description, None])
print(json.dumps(rows))
