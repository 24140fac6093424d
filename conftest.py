pytest_plugins = ["pytest_soclab.plugin", "pytester"]
