import sys

# `python -m` puts the current folder first on the import path, and it may be a received run.
if not sys.flags.safe_path:
    del sys.path[0]

from pytest_soclab.cli.main import main

sys.exit(main())
