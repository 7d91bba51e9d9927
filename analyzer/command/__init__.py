"""The `analyzer` command. Start at `app.py`, which lists the commands.

Each command is a function in the file of its name, or in that of its group: `solving.py` has solve,
evaluate and errors; `designing.py` has compare, find-pay, liability and check; and `publishing.py`
has report, card and tables. A command's docstring is its text in --help.

The commands share the other files. `parsing.py`, `options.py`, `setting.py`, `changes.py`,
`own_game.py`, `strategies.py` and `paths.py` read what was typed. `output.py` and `returns.py`
print the answers. A command imports the library only when it runs, so that --help is instant.
"""
