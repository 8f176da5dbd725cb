about: requires the standard library's imports before the others
fix: Put the standard library's imports first.
python:
  regex: '^(import|from) (abc|argparse|asyncio|collections|contextlib|dataclasses|datetime|enum|functools|hashlib|inspect|io|itertools|json|logging|math|os|pathlib|random|re|shutil|subprocess|sys|tempfile|threading|time|typing|uuid)\b'
  any: [{kind: import_statement}, {kind: import_from_statement}]
  follows:
    regex: '^(from \.|(import|from) (aiohttp|anthropic|click|django|fastapi|flask|httpx|numpy|openai|pandas|pydantic|pytest|requests|rich|sqlalchemy|torch|typer|yaml)\b)'
go: {kind: import_spec, regex: '"[^."]+"', follows: {kind: import_spec, regex: '"[^/"]+\.'}}
bad: [{path: a.py, text: "import httpx\nimport os"}, {path: a.go, text: "package a\nimport (\n\"a.io/b\"\n\"fmt\"\n)"}]
good: [{path: a.py, text: "import os\n\nimport httpx"}, {path: a.go, text: "package a\nimport (\n\"fmt\"\n\n\"a.io/b\"\n)"}]
