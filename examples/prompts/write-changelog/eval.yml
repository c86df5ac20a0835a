cases:
  - name: leaves-out-internal-work
    inputs_from: cases/small-release.yml
    rubric: The entry names the new export and the crash, and not the renamed test helper.
