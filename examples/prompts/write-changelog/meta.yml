id: write-changelog
title: Write a changelog entry
description: Turns a list of commits into a changelog entry. Use when preparing a release.
version: 0.2.0
status: tested
tags: [release, writing]
aliases: [changelog]
inputs:
  - name: commits
    required: true
    description: The commit subjects, one a line.
  - name: audience
    description: Who will read the entry.
    default: users
