audience: users
commits: |
  Add export to CSV
  Rename a test helper
  Fix a crash on empty input
