<task>
Tidy the imports of the file below. Change nothing else.
</task>

<rules>
- Put the standard library first, then other packages, then the project's own modules.
- Sort each group by name.
- Remove an import only if nothing uses it and it has no side effect.
</rules>

<file>
{{ source }}
</file>
