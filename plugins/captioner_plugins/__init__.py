"""The built-in plugins. They use the same entry points as anyone's."""
