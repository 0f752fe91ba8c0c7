"""A pickle of 0.1 or 0.2 names a module and a class, so no import may take over such a name."""

import importlib

from bingoprob import released


def test_no_old_name_has_a_new_meaning():
    for path, names in released._PATHS.items():
        module = importlib.import_module(f"bingoprob.{path}")
        for name in names.split():
            assert getattr(module, name) == released._look_up(path, name), (path, name)
