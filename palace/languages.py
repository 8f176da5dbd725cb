"""The words that count as languages. A longer list would narrow existing notes: it is fixed for version 1."""

# Each language's other names, file endings and manifests.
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

NAMES = {name: language for language, (others, _, _) in _TABLE.items() for name in (language, *others.split())}
ENDINGS = {ending: language for language, (_, endings, _) in _TABLE.items() for ending in endings.split()}
MANIFESTS = {name: language for language, (_, _, manifests) in _TABLE.items() for name in manifests.split()}
# Files with code inside, and its languages. The first one's grammar reads it.
_EMBEDDED: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("vue", "svelte", "astro"), ("typescript", "javascript")),
    "ipynb": ("python",),
}
TEST_FILES = [
    *("tests/", "test/", "__tests__/", "spec/", "e2e/", "testdata/", "conftest.py", "tests.rs"),
    *("test_*", "*_test.*", "*_tests.*", "*.test.*", "*.spec.*", "*_spec.*", "*Test.*", "*Tests.*"),
]


def language_of(path: str) -> str | None:
    _, dot, ending = path.rpartition(".")
    return ENDINGS.get(ending.lower()) if dot else None


def globs_of(language: str) -> list[str]:
    return [f"**/*.{ending}" for ending, owner in ENDINGS.items() if owner == language]


def languages_in_file(path: str) -> tuple[str, ...]:
    """Its own, or those of the code inside it."""
    own = language_of(path)
    return (own,) if own else _EMBEDDED.get(path.rpartition(".")[2], ())
