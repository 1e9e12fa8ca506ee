"""The workbench: one workspace, four panes that draw it, and commands that change it."""
