cases:
  - name: drops-an-unused-import
    inputs:
      source: |
        import sys
        import os

        print(os.getcwd())
    assert:
      - not_contains: import sys
triggering:
  should_trigger:
    - Clean up the imports in app.py
  should_not_trigger:
    - Import this CSV file into the database
