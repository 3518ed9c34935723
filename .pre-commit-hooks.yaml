- id: briefing-check
  name: Check decision records
  description: Find unreadable records, duplicate numbers and broken supersession.
  entry: briefing check
  language: python
  pass_filenames: false
  always_run: true  # deleting a record can break another, and pre-commit passes no deleted files
