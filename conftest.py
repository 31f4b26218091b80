pytest_plugins = ["plotchain.plugin"]
