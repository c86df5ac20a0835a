<task>
Write a changelog entry for {{ audience }}, under the headings Added, Changed & Fixed.
Leave out any commit that they would not notice. Keep each line < 100 characters.
</task>

<commits>
{{ commits }}
</commits>
