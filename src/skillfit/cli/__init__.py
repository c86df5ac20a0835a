"""The command line: a module for each command. This layer owns printing and exit codes."""
