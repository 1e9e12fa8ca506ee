from penguin_tui.cli import main

raise SystemExit(main())
