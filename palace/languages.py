"""The words that count as languages. A longer list would narrow existing notes: it is fixed for version 1."""

# language: (other names, file endings, manifests)
_TABLE = {
    "python": ("py", "py pyi", "pyproject.toml setup.py requirements.txt Pipfile"),
    "javascript": ("js", "js jsx mjs cjs", "package.json"),
    "typescript": ("ts", "ts tsx mts cts", "tsconfig.json"),
    "go": ("golang", "go", "go.mod"),
    "rust": ("", "rs", "Cargo.toml"),
    "java": ("", "java", "pom.xml build.gradle"),
    "kotlin": ("", "kt kts", ""),
    "swift": ("", "swift", "Package.swift"),
    "c": ("", "c h", ""),
    "cpp": ("c++", "cpp cc cxx hpp hh", ""),
    "csharp": ("c#", "cs", ""),
    "ruby": ("", "rb rake", "Gemfile"),
    "php": ("", "php", "composer.json"),
    "scala": ("", "scala", "build.sbt"),
    "elixir": ("", "ex exs", "mix.exs"),
    "dart": ("", "dart", "pubspec.yaml"),
    "lua": ("", "lua", ""),
    "shell": ("bash sh", "sh bash", ""),
    "sql": ("", "sql", ""),
    "html": ("", "html htm", ""),
    "css": ("", "css scss", ""),
}

NAMES = {name: language for language, row in _TABLE.items() for name in (language, *row[0].split())}
ENDINGS = {ending: language for language, row in _TABLE.items() for ending in row[1].split()}
MANIFESTS = {name: language for language, row in _TABLE.items() for name in row[2].split()}


def language_of(path: str) -> str | None:
    _, dot, ending = path.rpartition(".")
    return ENDINGS.get(ending.lower()) if dot else None


def globs_of(language: str) -> list[str]:
    return [f"**/*.{ending}" for ending in _TABLE[language][1].split()]
