# Prints what this Python is, and the versions that it has of the packages named as arguments. Python 2 can run it too.
import sys

sys.path = [folder for folder in sys.path if folder]  # A file in the current folder must not stand in for a module.
import json

found = {"executable": sys.executable, "version": list(sys.version_info[:2]), "packages": {}}
if sys.version_info >= (3, 8):
    from importlib import metadata, util

    found["isVirtual"] = sys.prefix != sys.base_prefix
    found["hasPip"] = util.find_spec("pip") is not None
    found["hasEnsurepip"] = util.find_spec("ensurepip") is not None
    for name in sys.argv[1:]:
        try:
            found["packages"][name] = metadata.version(name)
        except metadata.PackageNotFoundError:
            pass
print(json.dumps(found))
