id: tidy-imports
title: Tidy imports
description: Sorts and groups the imports of a source file, and removes the unused ones.
version: 1.0.0
status: ready
tags: [code, cleanup]
aliases: [tidy]
inputs:
  - name: source
    required: true
    description: The text of the file to tidy.
triggers:
  - the user asks to sort, group or clean up imports
  - a linter reports unused imports
not_for:
  - renaming modules or moving code between them
