from .survey import main

raise SystemExit(main())
