import sys

from pytest_soclab.cli.main import main

sys.exit(main())
